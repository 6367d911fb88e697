//! Diagnostics in the protocol's terms.

use ropey::Rope;
use tower_lsp::ls_types as lsp;

use super::abilities::Abilities;
use super::positions::Positions;
use crate::diagnostic::{Code, Diagnostic, Severity, flood};

/// Editors slow down under a flood, and nobody reads that far.
const MAX_DIAGNOSTICS: usize = 500;

const SOURCE: &str = "nyllvm";

/// Converts the diagnostics of one file.
pub struct Converter<'a> {
    pub uri: &'a lsp::Uri,
    pub positions: Positions<'a>,
    abilities: Abilities,
}

impl<'a> Converter<'a> {
    pub fn new(uri: &'a lsp::Uri, text: &'a Rope, abilities: Abilities) -> Self {
        Self { uri, positions: Positions::new(text, abilities.encoding), abilities }
    }

    /// What is to be published. Of a flood it keeps the most severe, and counts the rest.
    pub fn convert_all(&self, diagnostics: &[Diagnostic]) -> Vec<lsp::Diagnostic> {
        let mut shown = diagnostics.to_vec();
        let hidden = flood::cap(&mut shown, MAX_DIAGNOSTICS);
        let summary = (!hidden.is_empty()).then(|| self.summary(&hidden));
        shown.iter().map(|diagnostic| self.convert(diagnostic)).chain(summary).collect()
    }

    pub fn convert(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let mut lines = vec![diagnostic.message.clone()];
        lines.extend(Some(diagnostic.label.clone()).filter(|label| !label.is_empty()));
        let mut related_information = Vec::new();
        for related in &diagnostic.related {
            let range = self.positions.range(related.span);
            if self.abilities.related_information {
                let location = lsp::Location::new(self.uri.clone(), range);
                related_information
                    .push(lsp::DiagnosticRelatedInformation { location, message: related.message.clone() });
            } else {
                lines.push(format!("line {}: {}", range.start.line + 1, related.message));
            }
        }
        lines.extend(diagnostic.notes.iter().map(ToString::to_string));
        let is_faded = diagnostic.code == Code::UnreachableBlock && self.abilities.faded_diagnostics;
        lsp::Diagnostic {
            range: self.positions.range(diagnostic.span),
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
            range: self.positions.range(hidden[0].span),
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
