//! Facts about a function: control flow, dominance, definitions, call targets and value kinds.
//!
//! Every analysis accepts a broken function, since the checks are built on them.

mod adjacency;
pub mod builtins;
mod cfg;
mod defs;
mod dispatch;
mod dominators;
mod index;
mod infer;
mod kind;
mod program;
mod signature;
mod targets;
pub mod transfer;

pub use cfg::Cfg;
pub use defs::{Def, Defs};
pub use dispatch::Dispatch;
pub use dominators::Dominators;
pub use index::{ENTRY_NAMES, ModuleIndex};
pub use infer::ValueKinds;
pub use kind::{Kind, NativeClass};
pub use program::{FunctionKinds, Root, infer_program};
pub use signature::{EntryArgument, Signature};
pub use targets::{NewObject, Target, Targets, Type};

use std::sync::Arc;

use crate::mir::{BlockIdx, Function, Site, ValueId};

/// A function with everything that is known about it.
#[derive(Debug)]
pub struct Analysis {
    pub function: Arc<Function>,
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub defs: Defs,
    pub targets: Targets,
    /// The kinds that follow from this function alone, knowing callees only by signature.
    pub kinds: ValueKinds,
}

impl Analysis {
    pub fn new(function: Arc<Function>, index: &ModuleIndex) -> Self {
        let cfg = Cfg::new(&function);
        let dominators = Dominators::new(&cfg);
        let defs = Defs::new(&function, &cfg);
        let targets = Targets::new(&function, &defs, index);
        let mut analysis = Self { function, cfg, dominators, defs, targets, kinds: ValueKinds::default() };
        analysis.kinds = infer::infer_alone(&analysis);
        analysis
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
