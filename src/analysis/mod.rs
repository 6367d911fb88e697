//! Facts about a function: control flow, dominance, definitions, call targets and value kinds.
//!
//! Every analysis accepts a broken function, since the checks are built on them.

mod adjacency;
pub mod builtins;
mod cfg;
mod conversion;
mod defs;
mod dispatch;
mod dominators;
pub mod endless;
mod fold;
mod frontiers;
mod index;
mod infer;
mod kind;
mod loops;
mod program;
pub mod scalar;
mod signature;
mod sources;
mod stores;
mod targets;
pub mod transfer;
mod updates;
mod wiring;

pub use cfg::Cfg;
pub use conversion::Conversion;
pub use defs::{Def, Defs};
pub use dispatch::Dispatch;
pub use dominators::Dominators;
pub use fold::{Fold, Folded};
pub use frontiers::Frontiers;
pub use index::{ENTRY_NAMES, ModuleIndex};
pub use infer::ValueKinds;
pub use kind::{Kind, NativeClass};
pub use loops::Loops;
pub use program::{FunctionKinds, Root, infer_program};
pub use signature::{EntryArgument, Signature};
pub use sources::Sources;
pub use targets::{NewObject, Target, Targets, Type};
pub use wiring::Wiring;

use std::sync::Arc;

use crate::mir::{BlockIdx, Function, Op, Site, ValueId};

/// A function with everything that is known about it.
#[derive(Debug)]
pub struct Analysis {
    pub function: Arc<Function>,
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
    pub defs: Defs,
    pub targets: Targets,
    /// The kinds that follow from this function alone, knowing callees only by signature.
    pub kinds: ValueKinds,
}

impl Analysis {
    pub fn new(function: Arc<Function>, index: &ModuleIndex) -> Self {
        let cfg = Cfg::new(&function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let defs = Defs::new(&function, &cfg);
        let targets = Targets::new(&function, &defs, index);
        let mut analysis =
            Self { function, cfg, dominators, loops, defs, targets, kinds: ValueKinds::default() };
        analysis.kinds = infer::infer_alone(&analysis);
        analysis
    }

    /// The instruction that defines `value`, if it is the only definition.
    pub fn definition(&self, value: ValueId) -> Option<(Site, &Op)> {
        let site = self.defs.get(value)?.site()?;
        let has_rival = !self.defs.redefinitions.is_empty() && self.defs.is_redefined(value);
        (!has_rival).then(|| (site, &self.function[site].op))
    }

    /// The branch that ends `block`: its place, its condition, and the blocks for true and for false.
    pub fn branch(&self, block: BlockIdx) -> Option<(Site, ValueId, [BlockIdx; 2])> {
        let (site, inst) = self.function.insts_in(block).next_back()?;
        let Op::Branch { cond, then_block, else_block } = inst.op else { return None };
        Some((site, cond.id, [self.cfg.position(then_block.id)?, self.cfg.position(else_block.id)?]))
    }

    /// Whether every path to the instruction at `site` has passed the definition of `value`.
    pub fn is_available_at(&self, value: ValueId, site: Site) -> bool {
        match self.defs.get(value) {
            None => false,
            Some(Def::Param(_)) => true,
            Some(Def::Inst(def)) if def.block == site.block => def.position < site.position,
            Some(Def::Inst(def)) => self.dominators.dominates(def.block, site.block),
        }
    }

    /// The same for the edges that leave `block`, which is where a PHI reads its input.
    pub fn is_available_after(&self, value: ValueId, block: BlockIdx) -> bool {
        self.is_available_at(value, Site { block, position: u32::MAX })
    }

    /// Whether a PHI may take `value` from `block`. Of several definitions, any may be the one that is meant.
    pub fn fits_edge(&self, value: ValueId, block: BlockIdx) -> bool {
        self.is_available_after(value, block) || self.defs.is_redefined(value)
    }

    /// The values that can be read on the edges that leave `block`, the latest definition first.
    pub fn values_available_after(&self, block: BlockIdx) -> impl Iterator<Item = ValueId> {
        self.function.values_after(self.dominators.chain(block).map(|block| &self.function[block].insts[..]))
    }
}
