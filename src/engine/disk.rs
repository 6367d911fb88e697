//! A file that is checked again whenever it changes on disk. Only hashes are kept in between.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::entry::CacheKey;
use super::{CheckedModule, Mode, discover};
use crate::diagnostic::Diagnostic;
use crate::mir::Name;
use crate::read::{ReadModule, Source};

#[derive(Debug, Default)]
pub struct DiskFile {
    /// The functions of the last version that LLVM had no complaint about.
    compiled: FxHashSet<CacheKey>,
    was_mir: bool,
}

#[derive(Debug, Default)]
pub struct Findings {
    /// In file order, with spans of the file.
    pub diagnostics: Vec<Diagnostic>,
    pub functions: usize,
    pub recompiled: Vec<Name>,
}

impl DiskFile {
    /// Whether there is reason to take the file for MIR, when its content cannot tell.
    pub fn is_taken_for_mir(&self, path: &Path) -> bool {
        self.was_mir || discover::is_named_as_mir(path)
    }

    /// Reads the file, unless it is some other JSON. MIR that is caught half written is still MIR.
    pub fn read_if_mir(&mut self, path: &Path, source: &Source) -> Option<ReadModule> {
        let broken = || self.was_mir.then(|| discover::read_source(source)).filter(ReadModule::is_unparsed);
        let read = discover::read_if_mir(path, source).or_else(broken);
        self.was_mir = read.is_some();
        read
    }

    /// Checks every function, and compiles those that differ from the last version's.
    pub fn check(&mut self, read: ReadModule, mode: Mode) -> Findings {
        let module = CheckedModule::new(read, mode);
        let compile = module.units.par_iter().with_max_len(1).map(|unit| {
            let key = CacheKey::of(unit, mode);
            (key, if self.compiled.contains(&key) { None } else { unit.compile() })
        });
        let (keys, complaints): (Vec<_>, Vec<_>) = compile.unzip();
        let new = module.read.functions.iter().zip(&keys).filter(|(_, key)| !self.compiled.contains(key));
        let recompiled = new.map(|(read, _)| read.function.name.node.clone()).collect();
        if !module.read.is_unparsed() {
            let sound = keys.iter().zip(&complaints).filter(|(_, complaint)| complaint.is_none());
            self.compiled = sound.map(|(&key, _)| key).collect();
        }
        let diagnostics = module.diagnostics_with(|position| complaints[position].as_ref());
        Findings { diagnostics, functions: module.units.len(), recompiled }
    }
}
