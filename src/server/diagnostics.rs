//! Diagnostics in the protocol's terms.

use ropey::Rope;
use serde_json::json;
use tower_lsp::ls_types as lsp;

use super::abilities::Abilities;
use super::positions::Positions;
use super::protocol::Finding;
use super::source_files::SourceFiles;
use crate::diagnostic::{Code, Diagnostic, FileId, Related, Severity, flood};
use crate::engine::{CheckedModule, FunctionEntry};
use crate::mir::Span;

/// Editors slow down under a flood, and nobody reads that far.
const MAX_DIAGNOSTICS: usize = 500;

const SOURCE: &str = "nyllvm";

/// Converts the diagnostics of one text of MIR.
pub struct Converter<'a> {
    pub uri: &'a lsp::Uri,
    pub positions: Positions<'a>,
    abilities: Abilities,
    /// Those of its source, if a place may lie there.
    pub files: Option<&'a SourceFiles>,
}

/// A diagnostic, and the source file that it is to be shown on, if not on the MIR.
pub type Filed = (Option<FileId>, lsp::Diagnostic);

impl<'a> Converter<'a> {
    pub fn new(uri: &'a lsp::Uri, text: &'a Rope, abilities: Abilities) -> Self {
        Self { uri, positions: Positions::new(text, abilities.encoding), abilities, files: None }
    }

    pub fn with(self, files: Option<&'a SourceFiles>) -> Self {
        Self { files, ..self }
    }

    pub fn location(&self, file: Option<FileId>, span: Span) -> lsp::Location {
        match file.zip(self.files) {
            Some((file, files)) => files.location(file.at(span), self.abilities.encoding),
            None => lsp::Location::new(self.uri.clone(), self.positions.range(span)),
        }
    }

    /// What is to be published. Those that are `known` are mere information, and get the room that is left.
    pub fn convert_all(&self, new: Vec<Diagnostic>, known: Vec<Diagnostic>) -> Vec<Filed> {
        let mut all = self.convert_at_most(MAX_DIAGNOSTICS, new);
        for (file, found) in self.convert_at_most(MAX_DIAGNOSTICS.saturating_sub(all.len()), known) {
            let (severity, message) =
                (Some(lsp::DiagnosticSeverity::INFORMATION), format!("known: {}", found.message));
            all.push((file, lsp::Diagnostic { severity, message, ..found }));
        }
        all
    }

    /// Of a flood it keeps the most severe, and counts the rest.
    fn convert_at_most(&self, limit: usize, mut shown: Vec<Diagnostic>) -> Vec<Filed> {
        // Fading a line of the source would say that the line is dead, which one block cannot tell.
        shown
            .retain(|found| found.file.is_none() || found.code != Code::UnreachableBlock || found.is_error());
        let hidden = flood::cap(&mut shown, limit);
        let summary = hidden.first().map(|first| (first.file, self.summary(&hidden)));
        shown.iter().map(|found| (found.file, self.convert(found))).chain(summary).collect()
    }

    pub fn convert(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let mut lines = vec![diagnostic.message.clone()];
        lines.extend(Some(diagnostic.label.clone()).filter(|label| !label.is_empty()));
        let mut related_information = Vec::new();
        for related in &diagnostic.related {
            let (location, message) = (self.location(related.file, related.span), related.message.clone());
            let line = location.range.start.line + 1;
            if self.abilities.related_information {
                related_information.push(lsp::DiagnosticRelatedInformation { location, message });
            } else if related.file == diagnostic.file {
                lines.push(format!("line {line}: {message}"));
            } else {
                lines.push(format!("{}:{line}: {message}", location.uri.path()));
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
            range: self.location(diagnostic.file, diagnostic.span).range,
            severity: Some(severity(diagnostic.severity)),
            code: Some(lsp::NumberOrString::String(diagnostic.code.name().to_owned())),
            source: Some(SOURCE.to_owned()),
            message: lines.join("\n"),
            related_information: Some(related_information).filter(|related| !related.is_empty()),
            data: self.subject_of_reduction(diagnostic).map(|subject| json!(subject)),
            tags: is_faded.then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
            ..lsp::Diagnostic::default()
        }
    }

    /// Nothing unless it is a fault of the compiler's, in a source.
    fn subject_of_reduction(&self, found: &Diagnostic) -> Option<Finding> {
        let is_own = matches!(found.code, Code::SourceSyntax | Code::ImportFailed | Code::MissingFunction);
        let files =
            self.files.filter(|_| found.file.is_some() && found.code.default_severity() == Severity::Error);
        let function = found.place.function.as_ref().map(ToString::to_string);
        files.filter(|_| !is_own).map(|files| Finding { source: files.uri(files.main()).clone(), function })
    }

    /// Stands at the first of the diagnostics that are left out.
    fn summary(&self, hidden: &[Diagnostic]) -> lsp::Diagnostic {
        let errors = hidden.iter().filter(|diagnostic| diagnostic.is_error()).count();
        lsp::Diagnostic {
            range: self.location(hidden[0].file, hidden[0].span).range,
            severity: Some(severity(hidden[0].severity)),
            source: Some(SOURCE.to_owned()),
            message: format!("diagnostics not shown: {} (errors among them: {errors})", hidden.len()),
            ..lsp::Diagnostic::default()
        }
    }
}

/// Turns a diagnostic that lies in the source round: it lies in `module`, and leads back to the source.
pub fn in_mir(mut found: Diagnostic, module: &CheckedModule) -> Diagnostic {
    let Some(file) = found.file.take() else { return found };
    let message = match std::mem::take(&mut found.label) {
        label if label.is_empty() => "in the source".to_owned(),
        label => format!("in the source, {label}"),
    };
    let source = Related { file: Some(file), span: found.span, message, is_edge: false };
    if let Some(first) = found.related.iter().position(|related| related.file.is_none() && !related.is_edge) {
        let Related { span, message, .. } = found.related.remove(first);
        found.label = message.trim_start_matches("in the MIR").trim_start_matches([',', ' ']).to_owned();
        found.span = span;
    } else {
        let function = found.place.function.as_ref().and_then(|name| module.function_named(name));
        found.span = function.map(FunctionEntry::name_span).unwrap_or_default();
    }
    found.related.insert(0, source);
    found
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
