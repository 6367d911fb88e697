//! What each value really is, seen through copies and through PHIs that have only one value to give.
//!
//! A copy or PHI that has a fault is left as it is, so that the fault stays in sight.

use super::{Analysis, Wiring};
use crate::mir::{Constant, Op, Site, ValueId};

/// Each sweep sees through the PHIs of one more loop of a nest. Stopping early only leaves some in.
const MAX_SWEEPS: usize = 8;

pub struct Sources<'a> {
    pub analysis: &'a Analysis,
    /// By the value's number, a value that it always equals.
    links: Vec<Option<ValueId>>,
}

impl<'a> Sources<'a> {
    /// This is the minimisation of Aycock and Horspool ("Simple Generation of Static Single-Assignment Form", 2000).
    pub fn new(analysis: &'a Analysis) -> Self {
        let mut sources = Self { analysis, links: vec![None; analysis.defs.count()] };
        let blocks = analysis.cfg.reverse_postorder().iter();
        let insts = blocks.flat_map(|&block| analysis.function.insts_in(block));
        let mut open: Vec<_> = insts
            .filter(|(_, inst)| matches!(inst.op, Op::Copy { .. } | Op::Phi { .. }))
            .map(|(site, _)| site)
            .collect();
        for _ in 0..MAX_SWEEPS {
            let before = open.len();
            open.retain(|&site| sources.link(site).is_none());
            if open.len() == before {
                break;
            }
        }
        sources
    }

    /// The value that `value` always equals, and that is neither a copy nor such a PHI.
    pub fn of(&self, mut value: ValueId) -> ValueId {
        while let Some(source) = self.analysis.defs.number(value).and_then(|number| self.links[number]) {
            value = source;
        }
        value
    }

    /// The instruction that computes the source of `value`, if just one does.
    pub fn definition(&self, value: ValueId) -> Option<(Site, &'a Op)> {
        self.analysis.definition(self.of(value))
    }

    pub fn constant(&self, value: ValueId) -> Option<&'a Constant> {
        if let (_, Op::Const(constant)) = self.definition(value)? { Some(constant) } else { None }
    }

    /// Whether two values have one source, or are equal constants.
    pub fn are_same(&self, a: ValueId, b: ValueId) -> bool {
        self.of(a) == self.of(b) || self.constant(a).is_some_and(|a| self.constant(b) == Some(a))
    }

    /// The PHIs of loop headers that do not just pass one value on.
    pub fn variables(&self) -> impl Iterator<Item = (Site, ValueId)> {
        let Analysis { function, loops, .. } = self.analysis;
        let phis = loops
            .headers()
            .iter()
            .flat_map(|&header| function.insts_in(header).take_while(|(_, inst)| inst.op.is_phi()));
        phis.filter_map(|(site, inst)| Some((site, inst.dst?.id)))
            .filter(|&(_, value)| self.of(value) == value)
    }

    fn link(&mut self, site: Site) -> Option<()> {
        let Analysis { function, defs, .. } = self.analysis;
        let dst = function[site].dst?.id;
        let source = if let Op::Copy { src } = function[site].op {
            self.analysis.is_available_at(src.id, site).then(|| self.of(src.id))?
        } else {
            self.only_input(site, dst)?
        };
        let has_no_rivals =
            defs.redefinitions.is_empty() || !defs.is_redefined(dst) && !defs.is_redefined(source);
        if has_no_rivals && source != dst {
            self.links[defs.number(dst)?] = Some(source);
        }
        Some(())
    }

    fn only_input(&self, phi: Site, dst: ValueId) -> Option<ValueId> {
        let Analysis { function, cfg, .. } = self.analysis;
        let Op::Phi { inputs, .. } = &function[phi].op else { return None };
        let taken = inputs.iter().map(|input| (cfg.position(input.block.id), input.value.id));
        let taken = taken.filter(|(from, _)| from.is_none_or(|from| cfg.is_reachable(from)));
        let mut others = taken.clone().map(|(_, value)| self.of(value)).filter(|&value| value != dst);
        let first = others.next()?;
        if !others.all(|other| self.are_same(first, other)) {
            return None;
        }
        // Inputs are mostly written in the order of the predecessors, which spares working out the wiring.
        let mut edges = cfg.predecessors(phi.block).iter();
        let is_plainly_sound = taken.into_iter().all(|(from, value)| {
            edges
                .next()
                .is_some_and(|&edge| Some(edge) == from && self.analysis.is_available_after(value, edge))
        }) && edges.next().is_none();
        let is_sound = is_plainly_sound || Wiring::new(self.analysis, phi).is_sound(self.analysis);
        (is_sound && phi.block != cfg.entry).then_some(first)
    }
}
