//! The answers to an editor's questions, in byte spans of the file. No protocol types appear here.
//!
//! A function whose text is half typed has no reliable spans, so only completion looks inside it.

mod cfg_section;
mod completion;
mod cursor;
mod diff;
mod dot;
mod fold;
mod graph;
mod hover;
mod inlay_hints;
mod ir;
mod markup;
mod navigation;
mod outline;
mod phi;
mod rename;
mod source_outline;
mod statements;
mod view;

pub use completion::{Completion, CompletionKind, completions};
pub use diff::{Change, Diff};
pub use dot::dot;
pub use graph::Graph;
pub use hover::{Hover, hover, hover_in_source};
pub use inlay_hints::{HintKind, kind_hints, predecessor_hints, run_hints};
pub use markup::Format;
pub use navigation::{Reference, calls, definitions, functions_at, highlights, references};
pub use outline::{Symbol, outline};
pub use phi::Status as PhiStatus;
pub use rename::{prepare_rename, rename};
pub use source_outline::{Item, ItemKind, source_outline};
pub use statements::{Counterparts, Declared, declared};
pub use view::{Level, Listing, ViewKind, Wanted, mir_view, view};

use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::FunctionEntry;
use crate::mir::Span;
use fold::Reading;

/// A function as it is written, and its place in the file.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub span: Span,
    pub analysis: &'a Analysis,
    /// Whether the text has changed since it could last be read, so that only `span` is right.
    pub is_stale: bool,
    /// Whether its compact view and its graph are to be [folded](fold).
    is_folded: bool,
}

impl<'a> Placed<'a> {
    pub fn of(entry: &'a FunctionEntry) -> Self {
        Self {
            span: entry.span,
            analysis: &entry.unit.written.analysis,
            is_stale: entry.is_stale,
            is_folded: false,
        }
    }

    pub fn folded_if(self, is_folded: bool) -> Self {
        Self { is_folded, ..self }
    }

    /// Its instructions as they are to be shown. `faults` are its own, with spans of the file.
    fn reading(self, faults: &[Diagnostic]) -> Reading<'a> {
        let marked = faults.iter().filter(|fault| fault.severity > Severity::Hint && !self.is_stale);
        Reading::new(
            self.analysis,
            self.is_folded,
            marked.map(|fault| fault.span.relative_to(self.span.start)),
        )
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
