//! A file that is checked again whenever it changes on disk. Only hashes are kept in between.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::discover::Claim;
use super::module::CheckedModule;
use super::unit::{CacheKey, Mode};
use crate::mir::Name;
use crate::read::{ReadModule, Source};

#[derive(Debug, Default)]
pub struct DiskFile {
    /// The functions of the last version that LLVM had no complaint about.
    compiled: FxHashSet<CacheKey>,
    was_mir: bool,
}

impl DiskFile {
    pub fn claim(&self, path: &Path) -> Claim {
        Claim::of(path).max(if self.was_mir { Claim::WasMir } else { Claim::Nothing })
    }

    /// Reads the file, unless it is not ours.
    pub fn read_if_mir(&mut self, path: &Path, source: &Source) -> Option<ReadModule> {
        let read = self.claim(path).read_source(source);
        self.was_mir = read.is_some();
        read
    }

    /// Checks every function, and compiles and names those that differ from the last version's.
    pub fn check(&mut self, read: ReadModule, mode: Mode) -> (CheckedModule, Vec<Name>) {
        let module = CheckedModule::new(read, mode);
        let known = module.functions.par_iter().filter(|entry| self.compiled.contains(&entry.unit.key()));
        known.for_each(|entry| _ = entry.verdict.set(None));
        let recompiled = module.compile(|| true);
        if !module.root.is_unparsed() {
            let sound = module.functions.iter().filter(|entry| entry.verdict.get() == Some(&None));
            self.compiled = sound.map(|entry| entry.unit.key()).collect();
        }
        (module, recompiled)
    }
}
