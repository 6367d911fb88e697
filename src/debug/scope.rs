//! The variables at an instruction, and which of its function's values holds each.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Point;
use super::atlas::Atlas;
use crate::analysis::Analysis;
use crate::mir::{Constant, Name, Op, Site, ValueId};
use crate::places::{Bond, FunctionPlaces};
use crate::run::interpret::{FrameView, Value};

/// In the order of their declarations.
#[derive(Default)]
pub struct Scope(pub IndexMap<Name, Holder>);

pub enum Holder {
    Value(ValueId),
    /// The compiler defines a constant only where it is read.
    Constant(Constant),
    /// The MIR will not read the variable again, and has not kept it up to date.
    Gone,
}

impl Scope {
    pub fn at(atlas: &Atlas<'_>, (function, site): Point) -> Self {
        let compiled = atlas.functions[function];
        let in_source = || {
            let (paired, unit) = (atlas.paired(function)?, &atlas.subject.origin.as_ref()?.unit);
            let reference = unit.checked_reference().function_named(&paired.reference.name.node)?;
            let sides = Sides { compiled, reference: &reference.unit.written.analysis, paired };
            Some(sides.scope(site, paired.pairing.partner(site)?.site))
        };
        in_source().unwrap_or_else(|| Self::named_in(compiled, site))
    }

    /// For a function that has the names itself.
    pub fn named_in(analysis: &Analysis, site: Site) -> Self {
        Self(versions(analysis, site).into_iter().map(|(name, value)| (name, Holder::Value(value))).collect())
    }

    pub fn value(&self, name: &str, frame: FrameView<'_, '_>) -> Option<Value> {
        match self.0.get(name)? {
            Holder::Value(id) => frame.value(*id).cloned(),
            Holder::Constant(constant) => Some(constant.into()),
            Holder::Gone => None,
        }
    }
}

/// The values that every path to `site` has defined, the latest first.
pub fn values_before(analysis: &Analysis, site: Site) -> Vec<ValueId> {
    let Analysis { function, dominators, .. } = analysis;
    let Some(block) = function.blocks.get(site.block.index()) else { return Vec::new() };
    let phis = block.insts.iter().take_while(|inst| inst.op.is_phi()).count();
    let own = &block.insts[..phis.max(site.position as usize).min(block.insts.len())];
    let earlier = dominators.chain(site.block).skip(1).map(|block| &function[block].insts[..]);
    function.values_after([own].into_iter().chain(earlier)).collect()
}

fn versions(analysis: &Analysis, site: Site) -> IndexMap<Name, ValueId> {
    let named = |value| Some((analysis.function.variables.get(&value)?.clone(), value));
    values_before(analysis, site).into_iter().rev().filter_map(named).collect()
}

struct Sides<'a> {
    compiled: &'a Analysis,
    reference: &'a Analysis,
    paired: &'a FunctionPlaces,
}

impl Sides<'_> {
    /// The reference tells what each variable should be, and the pairing which of the MIR's values that is.
    ///
    /// Where the MIR has no such value, it is miswired or the variable is dead. What it goes on to read tells which.
    fn scope(&self, site: Site, partner: Site) -> Scope {
        let (available, read_later) = (values_before(self.compiled, site), self.origins_read_from(site));
        let holder = |name: &Name, version: ValueId| {
            if let Some(Op::Const(constant)) =
                self.reference.defs.origin_op(&self.reference.function, version)
            {
                return Holder::Constant(constant.clone());
            }
            let wanted = self.reference.defs.origin(version);
            let same = available.iter().find(|&&value| self.counterpart(value) == Some(wanted));
            let in_its_place = || {
                let latest = available.iter().find(|&&value| self.paired.variable(value) == Some(name));
                latest.filter(|&&value| read_later.contains(&self.compiled.defs.origin(value)))
            };
            same.or_else(in_its_place).map_or(Holder::Gone, |&value| Holder::Value(value))
        };
        let versions = versions(self.reference, partner).into_iter();
        Scope(versions.map(|(name, version)| (name.clone(), holder(&name, version))).collect())
    }

    fn counterpart(&self, value: ValueId) -> Option<ValueId> {
        let (ours, theirs) = (&self.compiled.function, &self.reference.function);
        let Some(site) = self.compiled.defs.get(value)?.site() else {
            let mut params = ours.params.iter().rev().zip(theirs.params.iter().rev());
            return params.find(|(ours, _)| ours.id == value).map(|(_, theirs)| theirs.id);
        };
        let partner = self.paired.pairing.partner(site).filter(|partner| partner.bond == Bond::Same)?;
        Some(self.reference.defs.origin(theirs[partner.site].dst?.id))
    }

    fn origins_read_from(&self, site: Site) -> FxHashSet<ValueId> {
        let Analysis { function, cfg, defs, .. } = self.compiled;
        let (mut read, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![site]);
        while let Some(Site { block, position }) = pending.pop() {
            for (_, inst) in function.insts_in(block).skip(position as usize) {
                inst.op.for_each_use(|used| _ = read.insert(defs.origin(used.id)));
            }
            let next = cfg.successors(block).iter().filter(|&&next| seen.insert(next));
            pending.extend(next.map(|&block| Site { block, position: 0 }));
        }
        read
    }
}
