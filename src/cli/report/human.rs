//! `--format human`, rendered by codespan-reporting.

use codespan_reporting::diagnostic::{self as codespan, Label};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Config};

use super::excerpt::Excerpt;
use super::short;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Diagnostic, Note, Severity};
use crate::mir::Printable;
use crate::read::Lines;

pub fn render(file: &str, lines: &Lines<'_>, diagnostic: &Diagnostic, has_color: bool) -> String {
    let shown = |text: &str| Printable(text).to_string();
    let related = diagnostic.related.iter().filter(|related| !related.is_edge);
    let spans: Vec<_> =
        std::iter::once(diagnostic.span).chain(related.clone().map(|related| related.span)).collect();
    let (excerpt, ranges) = Excerpt::new(shown(file), lines, &spans);
    let primary = Label::primary((), ranges[0].clone()).with_message(shown(&diagnostic.label));
    let secondary = related
        .zip(&ranges[1..])
        .map(|(related, range)| Label::secondary((), range.clone()).with_message(shown(&related.message)));
    let function =
        diagnostic.place.function.iter().map(|name| format!("in function `{}`", abridged(Printable(name))));
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning | Severity::Hint => codespan::Severity::Warning,
    };
    let report = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code.name())
        .with_message(shown(&diagnostic.message))
        .with_labels_iter(std::iter::once(primary).chain(secondary))
        .with_notes_iter(function.chain(diagnostic.notes.iter().map(with_listing)));
    let mut buffer = if has_color { Buffer::ansi() } else { Buffer::no_color() };
    match term::emit_to_write_style(&mut buffer, &Config::default(), &excerpt, &report) {
        Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
        Err(_) => short::render(file, lines, diagnostic),
    }
}

fn with_listing(note: &Note) -> String {
    let listing = note.listing.iter().map(|line| format!("\n    {}", Printable(line)));
    Printable(&note.to_string()).to_string() + &listing.collect::<String>()
}
