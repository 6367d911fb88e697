//! Verdicts in words. A diagnostic's spans in the MIR count from the start of the compiled function.

mod cause;
mod miscompiled;
mod not_proved;
mod replay;

pub use miscompiled::miscompiled;
pub use not_proved::not_proved;

use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, FileId, FileSpan};
use crate::mir::{Site, Span};
use crate::places::Pairing;

/// A pair of functions, and how to speak of them.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The reference's position in its module.
    pub position: usize,
    pub reference: &'a Analysis,
    pub compiled: &'a Analysis,
    /// Where the reference is written, if it is a source.
    pub source: Option<Written<'a>>,
    /// What sentences call the reference, such as `its source`.
    pub reference_name: &'a str,
    /// The command that runs both programs side by side.
    pub command: &'a str,
}

#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub file: FileId,
    /// The whole file.
    pub text: &'a str,
    /// Where the function starts in it.
    pub origin: u32,
}

impl Subject<'_> {
    /// The reference's name, or an instruction of it, in its source.
    fn in_source(&self, site: Option<Site>) -> Option<FileSpan> {
        let (source, function) = (self.source.as_ref()?, &self.reference.function);
        let inst =
            site.and_then(|site| function.blocks.get(site.block.index())?.insts.get(site.position as usize));
        let span = inst.map_or(function.name.span, |inst| inst.span).shifted(source.origin);
        // A statement with a body is marked by its first line.
        let line = source.text.get(span.range())?.lines().next().unwrap_or_default().trim_end();
        Some(source.file.at(Span { end: span.start + line.len() as u32, ..span }))
    }

    /// The reference's instruction for one of the compiled function's.
    fn partner(&self, site: Site) -> Option<Site> {
        Some(Pairing::new(&self.compiled.function, &self.reference.function).partner(site)?.site)
    }

    /// Moves a diagnostic to an instruction of the reference, or to its name, if that has a source.
    fn placed(&self, found: Diagnostic, site: Option<Site>, label: String) -> Diagnostic {
        match self.in_source(site) {
            Some(at) => found.moved_to(at, label),
            None => found,
        }
    }

    fn text_of(&self, site: Site) -> Option<&str> {
        self.source.as_ref()?.text.get(self.in_source(Some(site))?.span.range())
    }
}
