//! The one driver of the pipeline: it makes a checked module from what was read, and from the last one.
//!
//! A file on the command line merely follows an empty module.

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::entry::FunctionEntry;
use super::module::CheckedModule;
use super::unit::{Mode, Unit};
use crate::analysis::{Analysis, ModuleIndex, Signature, Targets};
use crate::check::Verified;
use crate::mir::Function;
use crate::read::{ReadFunction, ReadModule};

/// What only a variable says about a module. Hakorune's VM reads it too.
static TOLERATES_NULL: LazyLock<bool> = LazyLock::new(|| {
    std::env::var("NYASH_VM_TOLERATE_VOID").is_ok_and(|value| matches!(&*value, "1" | "true" | "on" | "yes"))
});

/// A function of the next module, before it is checked.
pub(super) enum Slot {
    Kept(FunctionEntry),
    Read(ReadFunction, Arc<Signature>),
}

impl CheckedModule {
    pub fn new(read: ReadModule, mode: Mode) -> Self {
        Self::default().followed_by_module(read, mode)
    }

    /// Checks `read`, keeping what is known of the functions that have not changed.
    pub fn followed_by_module(&self, mut read: ReadModule, mode: Mode) -> Self {
        if *TOLERATES_NULL {
            Arc::make_mut(&mut read.declarations).tolerates_null = true;
        }
        let slot = |read: ReadFunction| match self.function_named(&read.function.name.node) {
            Some(old) if *old.function() == read.function && *old.faults == *read.faults => {
                Slot::Kept(FunctionEntry { span: read.span, is_stale: false, ..old.clone() })
            }
            _ => Slot::read(read),
        };
        let slots = std::mem::take(&mut read.functions).into_par_iter().map(slot).collect();
        self.followed_by(read, slots, mode)
    }

    pub(super) fn followed_by(&self, root: ReadModule, slots: Vec<Slot>, mode: Mode) -> Self {
        let signatures = slots.iter().map(Slot::signature);
        let is_same_index = root.declarations == self.index.declarations
            && signatures.clone().eq(self.functions.iter().map(|entry| &entry.signature));
        let index = if is_same_index {
            self.index.clone()
        } else {
            ModuleIndex::new(signatures.cloned(), Arc::clone(&root.declarations))
        };
        // A repair may make lookups of its own, so only a valid function's targets tell the whole story.
        let finds_the_same = |valid: Verified<'_>| {
            let Analysis { function, defs, targets, .. } = valid.analysis();
            *targets == Targets::new(function, defs, &index)
        };
        let holds = |entry: &FunctionEntry| {
            mode == self.mode && (is_same_index || entry.unit.written.verified().is_some_and(finds_the_same))
        };
        let check = |function: &Arc<Function>| Arc::new(Unit::new(Arc::clone(function), &index, mode));
        let entry = |slot| match slot {
            Slot::Kept(entry) if holds(&entry) => entry,
            Slot::Kept(entry) => {
                let (verdict, ir) = Default::default();
                FunctionEntry { unit: check(entry.function()), verdict, ir, ..entry }
            }
            Slot::Read(ReadFunction { span, function, faults }, signature) => {
                let (unit, faults, (verdict, ir)) = (check(&function), faults.into(), Default::default());
                FunctionEntry { span, unit, is_stale: false, faults, signature, verdict, ir }
            }
        };
        // Waking other threads would cost more than the usual edit, which is to one function.
        let read_count = slots.iter().filter(|slot| matches!(slot, Slot::Read(..))).count();
        let mut functions: Vec<_> = if is_same_index && mode == self.mode && read_count <= 1 {
            slots.into_iter().map(entry).collect()
        } else {
            slots.into_par_iter().map(entry).collect()
        };
        if !self.functions.is_empty() {
            self.share_compiled(&mut functions);
        }
        Self { root, index, functions, mode }
    }

    /// Gives each function what was compiled under its key, if this module has it.
    fn share_compiled(&self, functions: &mut [FunctionEntry]) {
        let cache: FxHashMap<_, _> = self.functions.iter().map(|entry| (entry.unit.key(), entry)).collect();
        for entry in functions {
            if let Some(twin) = cache.get(&entry.unit.key()) {
                entry.share_results_of(twin);
            }
        }
    }
}

impl Slot {
    pub fn read(read: ReadFunction) -> Self {
        let signature = Arc::new(Signature::of(&read.function));
        Slot::Read(read, signature)
    }

    fn signature(&self) -> &Arc<Signature> {
        match self {
            Slot::Kept(FunctionEntry { signature, .. }) | Slot::Read(_, signature) => signature,
        }
    }
}
