//! `--format human`, rendered by codespan-reporting.

use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Config};

use super::excerpt::{Excerpt, Excerpts};
use super::format::lines_of;
use super::short;
use super::texts::Sheets;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Diagnostic, Note, Severity};
use crate::mir::Printable;

pub fn render(sheets: &Sheets<'_>, diagnostic: &Diagnostic, has_color: bool) -> String {
    let diagnostic = &sheets.texts.for_person(diagnostic);
    let shown = |text: &str| Printable(text).to_string();
    let related = diagnostic.related.iter().filter(|related| !related.is_edge);
    let marks = related.map(|related| (related.file, related.span, LabelStyle::Secondary, &related.message));
    let primary = (diagnostic.file, diagnostic.span, LabelStyle::Primary, &diagnostic.label);
    let mut marks = Vec::from_iter([primary].into_iter().chain(marks));
    // The file of the fault comes first, and the MIR after the sources.
    marks.sort_by_key(|&(file, ..)| (file != diagnostic.file, file.is_none(), file));
    let (mut excerpts, mut labels) = (Excerpts(Vec::new()), Vec::new());
    for (id, marks) in marks.chunk_by(|a, b| a.0 == b.0).enumerate() {
        let (file, spans) = (marks[0].0, Vec::from_iter(marks.iter().map(|&(_, span, ..)| span)));
        let (excerpt, ranges) = Excerpt::new(shown(sheets.name(file)), sheets.lines(file), &spans);
        excerpts.0.push(excerpt);
        let label = |(&(.., style, message), range): (&(_, _, _, &String), _)| {
            Label::new(style, id, range).with_message(shown(message))
        };
        labels.extend(marks.iter().zip(ranges).map(label));
    }
    let function =
        diagnostic.place.function.iter().map(|name| format!("in function `{}`", abridged(Printable(name))));
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning | Severity::Hint => codespan::Severity::Warning,
    };
    let report = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code.name())
        .with_message(shown(&diagnostic.message))
        .with_labels(labels)
        .with_notes_iter(function.chain(diagnostic.notes.iter().map(with_listing)));
    let mut buffer = if has_color { Buffer::ansi() } else { Buffer::no_color() };
    match term::emit_to_write_style(&mut buffer, &Config::default(), &excerpts, &report) {
        Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
        Err(_) => short::render(sheets, diagnostic),
    }
}

fn with_listing(note: &Note) -> String {
    Vec::from_iter(lines_of(note).map(|line| Printable(&line).to_string())).join("\n")
}
