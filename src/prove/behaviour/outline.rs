//! What is worked out about a function once, however often it is walked.

use rustc_hash::FxHashSet;

use super::private::PrivateFields;
use crate::analysis::builtins::BuiltinCall;
use crate::analysis::{Analysis, Dispatch, Sources, Target};
use crate::mir::{BlockIdx, Kinds, Op, Site};
use crate::prove::callees::{Callees, Impact, of_builtins};
use crate::prove::obstacle::{Obstacle, Side};

pub struct Outline<'a> {
    pub side: Side,
    pub analysis: &'a Analysis,
    pub sources: Sources<'a>,
    pub(super) private: PrivateFields,
    /// The headers of the loops in which the heap may change.
    pub(super) changing_heap: FxHashSet<BlockIdx>,
    /// The functions that the reference calls. Seeing through any other could let two proofs rest on each other.
    pub(super) known_callees: FxHashSet<usize>,
    /// The calls that repeat their receiver, although the reference has none that is spelt so, and that mean
    /// something else only to a box. They are taken as built in, and the proof must show that no box gets them.
    pub(super) idle_repeats: FxHashSet<Site>,
}

impl<'a> Outline<'a> {
    pub fn new(side: Side, analyses: [&'a Analysis; 2], callees: &Callees<'_>) -> Result<Self, Obstacle> {
        let analysis = analyses[side as usize];
        let known_callees = callees.reference.called_by(analyses[0]).collect();
        let Analysis { function, cfg, dominators, loops, .. } = analysis;
        let sources = Sources::new(analysis);
        let private = PrivateFields::new(&sources);
        let idle_repeats = idle_repeats(analysis, analyses[0]);
        let mut changing_heap = FxHashSet::default();
        for (site, inst) in cfg.reverse_postorder().iter().flat_map(|&block| function.insts_in(block)) {
            if let Some(op) = inst.op.unsupported() {
                return Err(Obstacle::Unsupported(side, site, op));
            }
            let enters_midway = |&to: &BlockIdx| {
                cfg.rank(to) <= cfg.rank(site.block) && !dominators.dominates(to, site.block)
            };
            if inst.ends_block() && cfg.successors(site.block).iter().any(enters_midway) {
                return Err(Obstacle::Unsupported(side, site, "loop with several entries"));
            }
            let mut around = loops.innermost(site.block);
            let is_private = matches!(inst.op, Op::FieldSet { .. }) && private.slot(site).is_some();
            let impact = || match analysis.targets.get(site) {
                Some(Target::Method { dispatch, .. }) if idle_repeats.contains(&site) => {
                    of_builtins(dispatch)
                }
                _ => Some(callees.of_instruction(analysis, site)),
            };
            if around.is_some() && !is_private && impact() == Some(Impact::Heap) {
                while let Some(header) = around
                    && changing_heap.insert(header)
                {
                    around = loops.parent(header);
                }
            }
        }
        Ok(Self { side, analysis, sources, private, changing_heap, known_callees, idle_repeats })
    }
}

fn idle_repeats(analysis: &Analysis, reference: &Analysis) -> FxHashSet<Site> {
    let spelt: FxHashSet<_> = repeats(reference).map(|(_, it)| (&it.name, it.arity)).collect();
    let is_idle = |dispatch: &Dispatch| {
        let is_for_no_box = |call: &BuiltinCall| !call.builtin.receiver().set.may_be(Kinds::BOX);
        !dispatch.builtins.is_empty()
            && dispatch.builtins.iter().all(|call| call.drops_repeat && is_for_no_box(call))
            && dispatch.overrides.values().all(|method| !method.drops_repeat)
            && !spelt.contains(&(&dispatch.name, dispatch.arity))
    };
    repeats(analysis).filter(|(_, dispatch)| is_idle(dispatch)).map(|(site, _)| site).collect()
}

fn repeats(analysis: &Analysis) -> impl Iterator<Item = (Site, &Dispatch)> {
    analysis.targets.iter().filter_map(|(site, target)| {
        let Target::Method { dispatch, .. } = target else { return None };
        dispatch.repeats_receiver.then_some((site, &**dispatch))
    })
}
