//! Everything that is known about one version of an open document.

use std::sync::Arc;

use rayon::prelude::*;
use ropey::Rope;

use super::{FunctionEntry, Mode, module};
use crate::analysis::ModuleIndex;
use crate::diagnostic::Diagnostic;
use crate::lower::Program;
use crate::mir::Name;
use crate::read::ReadModule;

#[derive(Debug)]
pub struct Snapshot {
    pub text: Rope,
    pub index: Arc<ModuleIndex>,
    /// In file order.
    pub functions: Vec<FunctionEntry>,
    pub mode: Mode,
    /// The module without its functions: declarations, and the faults of the file as a whole.
    pub(super) root: ReadModule,
    /// Whether the text around the functions was read without fault, and has not been edited since.
    pub(super) is_root_sound: bool,
}

impl Snapshot {
    pub fn function_at(&self, offset: u32) -> Option<&FunctionEntry> {
        let position = self.functions.partition_point(|entry| entry.span.end <= offset);
        self.functions.get(position).filter(|entry| entry.span.start <= offset)
    }

    /// The first function with exactly this name.
    pub fn function_named(&self, name: &str) -> Option<&FunctionEntry> {
        self.functions.get(self.index.position(name)?)
    }

    /// In file order, with spans of the file. LLVM's complaints are among them after `compile`.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let functions: Vec<_> =
            self.functions.iter().map(|entry| (entry.span.start, &**entry.function())).collect();
        let found = self.functions.iter().flat_map(FunctionEntry::diagnostics);
        module::in_file_order(self.root.faults.iter().cloned(), &functions, &self.index, found)
    }

    /// The module as something that can be compiled, unless it has errors.
    pub fn program(&self) -> Option<Program<'_>> {
        module::program(&self.root.faults, self.functions.iter().map(|entry| &*entry.unit), &self.index)
    }

    /// Lowers and verifies the functions that are not in the cache, while `is_wanted`, and names them.
    pub fn compile(&self, is_wanted: impl Fn() -> bool + Sync) -> Vec<Name> {
        let is_new = |entry: &&FunctionEntry| entry.compiled.verdict.get().is_none();
        let new: Vec<_> = self.functions.iter().filter(is_new).collect();
        let compiled = new.into_par_iter().with_max_len(1).filter(|_| is_wanted()).map(|entry| {
            entry.compiled.verdict.get_or_init(|| entry.unit.compile());
            entry.function().name.node.clone()
        });
        compiled.collect()
    }
}
