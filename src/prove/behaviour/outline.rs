//! What is worked out about a function once, however often it is walked.

use rustc_hash::FxHashSet;

use super::private::PrivateFields;
use crate::analysis::{Analysis, Sources};
use crate::mir::{BlockIdx, Op};
use crate::prove::callees::{Callees, Impact};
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
}

impl<'a> Outline<'a> {
    pub fn new(side: Side, analyses: [&'a Analysis; 2], callees: &Callees<'_>) -> Result<Self, Obstacle> {
        let analysis = analyses[side as usize];
        let known_callees = callees.reference.called_by(analyses[0]).collect();
        let Analysis { function, cfg, dominators, loops, .. } = analysis;
        let sources = Sources::new(analysis);
        let private = PrivateFields::new(&sources);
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
            if around.is_some() && !is_private && callees.of_instruction(analysis, site) == Impact::Heap {
                while let Some(header) = around
                    && changing_heap.insert(header)
                {
                    around = loops.parent(header);
                }
            }
        }
        Ok(Self { side, analysis, sources, private, changing_heap, known_callees })
    }
}
