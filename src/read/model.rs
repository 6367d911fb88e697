//! What the readers give, whichever syntax they read.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::conversions;
use crate::diagnostic::{Code, Diagnostic, FileId};
use crate::mir::{BlockId, Declarations, Function, Name, Span};
use crate::reference::{Reference, Translated};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    Json,
    /// What `hakorune --dump-mir` prints.
    Dump,
    /// What `hakorune --emit-ast-json` writes, or a source that was translated.
    Tree,
}

impl Syntax {
    /// Why repairs and renames cannot change text of this syntax, if they cannot.
    pub fn why_not_editable(self) -> Option<&'static str> {
        match self {
            Syntax::Json => None,
            Syntax::Tree => Some("a syntax tree cannot be edited; change its source"),
            Syntax::Dump => {
                Some("a dump cannot be edited; `nyllvm-lsp FILE --emit json` writes it as JSON, which can")
            }
        }
    }
}

/// A function and its place in the file.
#[derive(Clone, Debug)]
pub struct ReadFunction {
    /// The function's text, in the file. All other spans count from its start.
    pub span: Span,
    pub function: Arc<Function>,
    pub faults: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default)]
pub struct ReadModule {
    pub syntax: Syntax,
    pub functions: Vec<ReadFunction>,
    /// For a source that was translated, the file of each function.
    pub files: Arc<[FileId]>,
    pub declarations: Arc<Declarations>,
    /// The entry block of each function, as `cfg` records it.
    pub recorded_entries: Arc<FxHashMap<Name, BlockId>>,
    /// Whether one of its functions [`uses_handles`](super::uses_handles).
    pub uses_handles: bool,
    /// Faults outside any function, with spans of the file.
    pub faults: Vec<Diagnostic>,
    /// Whether a function has `blocks` of instructions, which is what tells MIR from other JSON.
    pub is_mir: bool,
}

impl ReadModule {
    /// The functions are in the reference's order, and each has its span in its own file.
    pub fn of_reference(reference: &Reference) -> Self {
        let read = |translated: &Translated| ReadFunction {
            span: translated.at.span,
            function: Arc::clone(&translated.function),
            faults: Vec::new(),
        };
        let (functions, declarations) =
            (reference.functions.iter().map(read).collect(), Arc::clone(&reference.declarations));
        let files = reference.functions.iter().map(|translated| translated.at.file).collect();
        let mut module = Self { syntax: Syntax::Tree, functions, files, declarations, ..Self::default() };
        module.settle_handles();
        module
    }

    pub fn failed(fault: Diagnostic) -> Self {
        Self { faults: vec![fault], ..Self::default() }
    }

    /// Whether the text is not JSON, so that nothing of it could be read.
    pub fn is_unparsed(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault.code, Code::JsonSyntax | Code::LimitExceeded))
    }

    /// Marks the comparisons of all its functions, if one of those uses handles.
    pub fn settle_handles(&mut self) {
        self.uses_handles = self.functions.iter().any(|read| conversions::uses_handles(&read.function));
        if self.uses_handles {
            self.functions
                .iter_mut()
                .for_each(|read| conversions::order_objects_as_handles(&mut read.function));
        }
    }

    /// Tells a function which entry block `cfg` records for it.
    pub fn record_entry(&self, read: &mut ReadFunction) {
        Arc::make_mut(&mut read.function).recorded_entry =
            self.recorded_entries.get(&read.function.name.node).copied();
    }
}
