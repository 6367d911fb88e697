//! A whole file, checked from scratch.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Mode, Unit};
use crate::analysis::{ModuleIndex, Signature};
use crate::check;
use crate::diagnostic::Diagnostic;
use crate::lower::Program;
use crate::mir::Function;
use crate::read::ReadModule;
use crate::repair::Subject;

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

    pub(super) fn diagnostics_with<'a>(
        &'a self,
        extra: impl Fn(usize) -> Option<&'a Diagnostic>,
    ) -> Vec<Diagnostic> {
        let functions: Vec<_> =
            self.read.functions.iter().map(|read| (read.span.start, &*read.function)).collect();
        let found =
            self.read.functions.iter().zip(&self.units).enumerate().flat_map(|(position, (read, unit))| {
                let found = read.faults.iter().chain(unit.diagnostics()).chain(extra(position));
                found.map(|diagnostic| diagnostic.clone().shifted(read.span.start))
            });
        in_file_order(self.read.faults.iter().cloned(), &functions, &self.index, found)
    }

    /// Each function as it is written, for repairs of the text.
    pub fn subjects(&self) -> Vec<Subject<'_>> {
        let functions = self.read.functions.iter().zip(&self.units);
        functions.map(|(read, unit)| Subject { span: read.span, written: &unit.written }).collect()
    }

    /// The module as something that can be compiled, unless it has errors.
    pub fn program(&self) -> Option<Program<'_>> {
        program(&self.read.faults, self.units.iter(), &self.index)
    }
}

/// A module's diagnostics: the `faults` outside its functions, their clashes, and what was `found` in them.
///
/// Each function comes with the offset at which it starts.
pub(super) fn in_file_order(
    faults: impl Iterator<Item = Diagnostic>,
    functions: &[(u32, &Function)],
    index: &ModuleIndex,
    found: impl Iterator<Item = Diagnostic>,
) -> Vec<Diagnostic> {
    let mut all: Vec<_> = faults.chain(check::duplicate_functions(functions, index)).chain(found).collect();
    all.sort_by_key(|diagnostic| diagnostic.span);
    all
}

pub(super) fn program<'a>(
    faults: &[Diagnostic],
    units: impl Iterator<Item = &'a Unit> + Clone,
    index: &'a ModuleIndex,
) -> Option<Program<'a>> {
    let names = units.clone().map(|unit| &unit.written.analysis.function.name.node);
    let has_duplicates = names.enumerate().any(|(position, name)| index.position(name) != Some(position));
    let functions = units.map(Unit::verified).collect::<Option<_>>()?;
    (faults.is_empty() && !has_duplicates).then_some(Program { functions, index })
}
