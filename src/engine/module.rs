//! A whole file, checked from scratch.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Mode, Unit};
use crate::analysis::{ModuleIndex, Signature};
use crate::check;
use crate::diagnostic::Diagnostic;
use crate::lower::Program;
use crate::read::ReadModule;

pub struct CheckedModule {
    pub read: ReadModule,
    pub index: ModuleIndex,
    /// One for each function of `read`.
    pub units: Vec<Unit>,
}

impl CheckedModule {
    pub fn new(read: ReadModule, mode: Mode) -> Self {
        let signatures = read.functions.iter().map(|read| Arc::new(Signature::of(&read.function)));
        let index = ModuleIndex::new(signatures, Arc::clone(&read.declarations));
        let units = read
            .functions
            .par_iter()
            .map(|read| Unit::new(Arc::clone(&read.function), &index, mode))
            .collect();
        Self { read, index, units }
    }

    /// What the reader and the checks found, in file order, with spans of the file.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics_with(|_| None)
    }

    /// The same, after every function without errors has been lowered and verified.
    pub fn compiled_diagnostics(&self) -> Vec<Diagnostic> {
        let internal_errors: Vec<_> = self.units.par_iter().with_max_len(1).map(Unit::compile).collect();
        self.diagnostics_with(|position| internal_errors[position].as_ref())
    }

    fn diagnostics_with<'a>(&'a self, extra: impl Fn(usize) -> Option<&'a Diagnostic>) -> Vec<Diagnostic> {
        let mut all = self.read.faults.clone();
        let functions: Vec<_> =
            self.read.functions.iter().map(|read| (read.span.start, &*read.function)).collect();
        all.extend(check::duplicate_functions(&functions, &self.index));
        for (position, (read, unit)) in self.read.functions.iter().zip(&self.units).enumerate() {
            let found = read.faults.iter().chain(unit.diagnostics()).chain(extra(position));
            all.extend(found.map(|diagnostic| diagnostic.clone().shifted(read.span.start)));
        }
        all.sort_by_key(|diagnostic| diagnostic.span);
        all
    }

    /// The module as something that can be compiled, unless it has errors.
    pub fn program(&self) -> Option<Program<'_>> {
        let names = self.read.functions.iter().map(|read| &read.function.name.node);
        let has_duplicates =
            names.enumerate().any(|(position, name)| self.index.position(name) != Some(position));
        let functions = self.units.iter().map(Unit::verified).collect::<Option<_>>()?;
        (self.read.faults.is_empty() && !has_duplicates).then_some(Program { functions, index: &self.index })
    }
}
