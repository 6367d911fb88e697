//! A checked file, and all that can be asked of it. The command line and the server see only this.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::entry::FunctionEntry;
use super::unit::Mode;
use crate::analysis::ModuleIndex;
use crate::check;
use crate::diagnostic::Diagnostic;
use crate::lower::Program;
use crate::mir::Name;
use crate::read::ReadModule;
use crate::repair::Subject;
use crate::write::{self, NamedLines, Written};

#[derive(Debug, Default)]
pub struct CheckedModule {
    /// The module without its functions: declarations, and the faults of the file as a whole.
    pub root: ReadModule,
    pub index: ModuleIndex,
    /// In file order.
    pub functions: Vec<FunctionEntry>,
    pub mode: Mode,
}

impl CheckedModule {
    pub fn function_at(&self, offset: u32) -> Option<&FunctionEntry> {
        let position = self.functions.partition_point(|entry| entry.span.end <= offset);
        self.functions.get(position).filter(|entry| entry.span.start <= offset)
    }

    /// The first function with exactly this name.
    pub fn function_named(&self, name: &str) -> Option<&FunctionEntry> {
        self.functions.get(self.index.position(name)?)
    }

    /// Gives a diagnostic of the function at `position` the spans of its file.
    pub fn in_file(&self, position: usize, found: Diagnostic) -> Diagnostic {
        let mut found = found.shifted(self.functions[position].span.start);
        let files = found.related.iter_mut().map(|related| &mut related.file).chain([&mut found.file]);
        files.for_each(|file| *file = file.or(self.root.files.get(position).copied()));
        found
    }

    /// In file order, with spans of the file. LLVM's complaints are among them after `compile`.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let functions: Vec<_> =
            self.functions.iter().map(|entry| (entry.span.start, &**entry.function())).collect();
        let mut all = self.root.faults.clone();
        all.extend(check::duplicate_functions(&functions, &self.index));
        all.extend(self.functions.iter().flat_map(FunctionEntry::diagnostics));
        all.sort_by_key(|diagnostic| diagnostic.span);
        all
    }

    /// The same, after every function without errors has been lowered and verified.
    pub fn compiled_diagnostics(&self) -> Vec<Diagnostic> {
        self.compile(|| true);
        self.diagnostics()
    }

    /// Lowers and verifies the functions that are not in the cache, while `is_wanted`, and names them.
    pub fn compile(&self, is_wanted: impl Fn() -> bool + Sync) -> Vec<Name> {
        let new: Vec<_> = self.functions.iter().filter(|entry| entry.verdict.get().is_none()).collect();
        let compile = |entry: &FunctionEntry| {
            if is_wanted() {
                entry.verdict.get_or_init(|| entry.unit.compile());
            }
        };
        // The largest go first, so that no thread is left with one when the others are done.
        let mut queue = new.clone();
        queue.sort_by_key(|entry| Reverse(entry.unit.written.analysis.defs.count()));
        match queue[..] {
            [only] => compile(only),
            _ => queue.into_iter().par_bridge().for_each(compile),
        }
        let compiled = new.iter().filter(|entry| entry.verdict.get().is_some());
        compiled.map(|entry| entry.function().name.node.clone()).collect()
    }

    /// Each function as it is written, for repairs of the text. A half-typed one cannot be repaired.
    pub fn subjects(&self) -> Vec<Subject<'_>> {
        self.functions.iter().filter(|entry| !entry.is_stale).map(FunctionEntry::subject).collect()
    }

    /// Some of its functions as JSON, after any repairs that the mode makes. `text` is what was read.
    pub fn to_json<'a>(&self, functions: impl IntoIterator<Item = &'a FunctionEntry>, text: &str) -> String {
        self.to_json_with_places(functions, text, &[])
    }

    /// The same, with the variables and spans of a translated source.
    pub fn to_json_with_places<'a>(
        &self,
        functions: impl IntoIterator<Item = &'a FunctionEntry>,
        text: &str,
        files: &'a [NamedLines<'a>],
    ) -> String {
        let written = |entry: &'a FunctionEntry| {
            let file =
                || files.get(self.root.files.get(self.index.position(&entry.function().name.node)?)?.index());
            let source = file().map(|file| (file, entry.span.start));
            let function = entry.unit.verified().map_or(entry.function(), |valid| &valid.analysis().function);
            Written { function, text: text.get(entry.span.range()).unwrap_or_default(), source }
        };
        write::module(&functions.into_iter().map(written).collect::<Vec<_>>(), &self.root.declarations)
    }

    /// The module as something that can be compiled, unless it has errors.
    pub fn program(&self) -> Option<Program<'_>> {
        let names = self.functions.iter().map(|entry| &entry.function().name.node);
        let has_duplicates =
            names.enumerate().any(|(position, name)| self.index.position(name) != Some(position));
        let functions = self.functions.iter().map(|entry| entry.unit.verified()).collect::<Option<_>>()?;
        (self.root.faults.is_empty() && !has_duplicates).then_some(Program { functions, index: &self.index })
    }
}
