//! The answers to an editor's questions, in byte spans of the file. No protocol types appear here.
//!
//! A function whose text is half typed has no reliable spans, so only completion looks inside it.

mod completion;
mod cursor;
mod dot;
mod graph;
mod hover;
mod inlay_hints;
mod ir;
mod markup;
mod navigation;
mod outline;
mod phi;
mod rename;
mod view;

pub use completion::{Completion, CompletionKind, completions};
pub use dot::dot;
pub use graph::Graph;
pub use hover::hover;
pub use inlay_hints::{HintKind, kind_hints, predecessor_hints, run_hints};
pub use markup::Format;
pub use navigation::{Reference, calls, definitions, functions_at, highlights, references};
pub use outline::{Symbol, outline};
pub use phi::Status as PhiStatus;
pub use rename::{prepare_rename, rename};
pub use view::{Level, ViewKind, mir_view, view};

use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::engine::FunctionEntry;
use crate::mir::Span;

/// A function as it is written, and its place in the file.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub span: Span,
    pub analysis: &'a Analysis,
    /// Whether the text has changed since it could last be read, so that only `span` is right.
    pub is_stale: bool,
}

impl<'a> Placed<'a> {
    pub fn of(entry: &'a FunctionEntry) -> Self {
        Self { span: entry.span, analysis: &entry.unit.written.analysis, is_stale: entry.is_stale }
    }

    /// Where a part of the function is in the file. In a stale function that is its start.
    fn in_file(self, span: Span) -> Span {
        if self.is_stale { self.span.opening() } else { span.shifted(self.span.start) }
    }

    /// Those of a file's diagnostics, which are in file order, that lie in this function.
    fn faults(self, diagnostics: &[Diagnostic]) -> &[Diagnostic] {
        let before = |offset| diagnostics.partition_point(|diagnostic| diagnostic.span.start < offset);
        &diagnostics[before(self.span.start)..before(self.span.end)]
    }
}
