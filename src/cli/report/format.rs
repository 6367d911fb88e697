//! The formats of a report.

use crate::diagnostic::Note;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With source excerpts and evidence
    #[default]
    Human,
    /// One line each
    Short,
    /// One JSON document
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub(super) format: Format,
    pub(super) has_color: bool,
}

/// A diagnostic in some format.
#[derive(Clone)]
pub(super) struct Rendered {
    pub is_error: bool,
    pub text: String,
}

impl Format {
    /// Whether it is for people, who may be told more on standard error. The others are one document each.
    pub fn is_prose(self) -> bool {
        matches!(self, Format::Human | Format::Short)
    }
}

/// A note, and what is listed beneath it.
pub(super) fn lines_of(note: &Note) -> impl Iterator<Item = String> {
    [note.to_string()].into_iter().chain(note.listing.iter().map(|line| format!("    {line}")))
}

pub(super) fn joined<'a>(rendered: impl IntoIterator<Item = &'a Rendered>, separator: &str) -> String {
    Vec::from_iter(rendered.into_iter().map(|rendered| rendered.text.as_str())).join(separator)
}
