//! Diagnostics in the protocol's terms.

use ropey::Rope;
use tower_lsp::ls_types as lsp;

use super::abilities::Abilities;
use super::positions::Positions;
use crate::compiler::SourceMap;
use crate::diagnostic::{Code, Diagnostic, Severity, flood};

/// Editors slow down under a flood, and nobody reads that far.
const MAX_DIAGNOSTICS: usize = 500;

const SOURCE: &str = "nyllvm";

/// The source that some MIR was compiled from.
pub struct Origin {
    pub uri: lsp::Uri,
    pub text: Rope,
    pub map: SourceMap,
    /// Why the compiler wrote no JSON, in its own words.
    pub refusal: Vec<String>,
}

/// Converts the diagnostics of one file.
pub struct Converter<'a> {
    pub uri: &'a lsp::Uri,
    pub positions: Positions<'a>,
    abilities: Abilities,
    /// If there is one, diagnostics are put on it, and linked to their places in the file.
    origin: Option<&'a Origin>,
}

impl<'a> Converter<'a> {
    pub fn new(uri: &'a lsp::Uri, text: &'a Rope, abilities: Abilities) -> Self {
        Self { uri, positions: Positions::new(text, abilities.encoding), abilities, origin: None }
    }

    pub fn onto(self, origin: Option<&'a Origin>) -> Self {
        Self { origin, ..self }
    }

    /// Where a diagnostic is to be shown.
    pub fn location(&self, diagnostic: &Diagnostic) -> lsp::Location {
        match self.origin {
            Some(Origin { uri, text, map, .. }) => {
                let range = Positions::new(text, self.abilities.encoding).range(map.place(diagnostic).span);
                lsp::Location::new(uri.clone(), range)
            }
            None => lsp::Location::new(self.uri.clone(), self.positions.range(diagnostic.span)),
        }
    }

    /// What is to be published. Those that are `known` are mere information, and get the room that is left.
    pub fn convert_all(&self, new: Vec<Diagnostic>, known: Vec<Diagnostic>) -> Vec<lsp::Diagnostic> {
        let mut all = self.convert_at_most(MAX_DIAGNOSTICS, new);
        for found in self.convert_at_most(MAX_DIAGNOSTICS.saturating_sub(all.len()), known) {
            let (severity, message) =
                (Some(lsp::DiagnosticSeverity::INFORMATION), format!("known: {}", found.message));
            all.push(lsp::Diagnostic { severity, message, ..found });
        }
        all
    }

    /// Of a flood it keeps the most severe, and counts the rest.
    fn convert_at_most(&self, limit: usize, mut shown: Vec<Diagnostic>) -> Vec<lsp::Diagnostic> {
        // Fading a line of the source would say that the line is dead, which one block cannot tell.
        shown.retain(|found| {
            self.origin.is_none() || found.code != Code::UnreachableBlock || found.is_error()
        });
        let hidden = flood::cap(&mut shown, limit);
        let summary = (!hidden.is_empty()).then(|| self.summary(&hidden));
        shown.iter().map(|diagnostic| self.convert(diagnostic)).chain(summary).collect()
    }

    pub fn convert(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let mut lines = vec![diagnostic.message.clone()];
        lines.extend(Some(diagnostic.label.clone()).filter(|label| !label.is_empty()));
        let mut related_information = Vec::new();
        lines.extend(self.origin.map(|origin| format!("note: {}", origin.map.place(diagnostic).wording)));
        let in_mir = self.origin.map(|_| (diagnostic.span, "in the MIR"));
        for (span, message) in
            in_mir.into_iter().chain(diagnostic.related.iter().map(|it| (it.span, &*it.message)))
        {
            let (range, message) = (self.positions.range(span), message.to_owned());
            if self.abilities.related_information {
                let location = lsp::Location::new(self.uri.clone(), range);
                related_information.push(lsp::DiagnosticRelatedInformation { location, message });
            } else if self.origin.is_some() {
                lines.push(format!("{}:{}: {message}", self.uri.path(), range.start.line + 1));
            } else {
                lines.push(format!("line {}: {message}", range.start.line + 1));
            }
        }
        // A listing of the blocks on a path only repeats the links to its edges.
        let is_linked = diagnostic.related.iter().any(|related| related.is_edge);
        for note in &diagnostic.notes {
            lines.push(note.to_string());
            if !is_linked {
                lines.extend(note.listing.iter().map(|line| format!("  {line}")));
            }
        }
        let is_faded = diagnostic.code == Code::UnreachableBlock && self.abilities.faded_diagnostics;
        lsp::Diagnostic {
            range: self.location(diagnostic).range,
            severity: Some(severity(diagnostic.severity)),
            code: Some(lsp::NumberOrString::String(diagnostic.code.name().to_owned())),
            source: Some(SOURCE.to_owned()),
            message: lines.join("\n"),
            related_information: Some(related_information).filter(|related| !related.is_empty()),
            tags: is_faded.then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
            ..lsp::Diagnostic::default()
        }
    }

    /// Stands at the first of the diagnostics that are left out.
    fn summary(&self, hidden: &[Diagnostic]) -> lsp::Diagnostic {
        let errors = hidden.iter().filter(|diagnostic| diagnostic.is_error()).count();
        lsp::Diagnostic {
            range: self.location(&hidden[0]).range,
            severity: Some(severity(hidden[0].severity)),
            source: Some(SOURCE.to_owned()),
            message: format!("diagnostics not shown: {} (errors among them: {errors})", hidden.len()),
            ..lsp::Diagnostic::default()
        }
    }
}

/// Stands in for the diagnostics of a file that could not be checked.
pub fn failure(message: String) -> lsp::Diagnostic {
    let (severity, source) = (Some(lsp::DiagnosticSeverity::ERROR), Some(SOURCE.to_owned()));
    lsp::Diagnostic { severity, source, message, ..lsp::Diagnostic::default() }
}

fn severity(severity: Severity) -> lsp::DiagnosticSeverity {
    match severity {
        Severity::Error => lsp::DiagnosticSeverity::ERROR,
        Severity::Warning => lsp::DiagnosticSeverity::WARNING,
        Severity::Hint => lsp::DiagnosticSeverity::HINT,
    }
}
