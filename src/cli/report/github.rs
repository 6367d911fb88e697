//! `--format github`: the workflow commands that GitHub Actions shows as annotations.

use super::format::{Rendered, joined, lines_of};
use super::short;
use super::summary::Summary;
use super::texts::Sheets;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::counted;
use crate::mir::Printable;

/// GitHub shows this many errors of a step, and as many warnings. It drops the rest in silence.
const MAX_ANNOTATIONS: usize = 10;

pub fn render(sheets: &Sheets<'_>, diagnostic: &Diagnostic) -> String {
    let (file, (start, end)) = (sheets.name(diagnostic.file), sheets.ends(diagnostic.file, diagnostic.span));
    // GitHub takes columns only within one line.
    let columns = match start.line == end.line {
        true => format!(",col={},endColumn={}", start.column, end.column),
        false => String::new(),
    };
    // The job's log shows the message alone, so that repeats the place.
    let mut message = short::render(sheets, diagnostic);
    for related in &diagnostic.related {
        let line = sheets.ends(related.file, related.span).0.line;
        let place = if related.file == diagnostic.file {
            format!("line {line}")
        } else {
            format!("{}:{line}", Printable(sheets.name(related.file)))
        };
        message += &format!("{place}: {}\n", Printable(&related.message));
    }
    let notes = diagnostic.notes.iter().flat_map(lines_of);
    message.extend(notes.map(|line| format!("{}\n", Printable(&line))));
    format!(
        "::{} file={},line={},endLine={}{columns},title=nyllvm-lsp ({})::{}\n",
        if diagnostic.is_error() { "error" } else { "warning" },
        escape_property(&Printable(file.trim_start_matches("./")).to_string()),
        start.line,
        end.line,
        diagnostic.code,
        escape_message(message.trim_end()),
    )
}

/// The annotations of a whole run, its failures and errors first, and a count of those that there is no room for.
pub fn document(annotations: &[Rendered], summary: &Summary, failures: &[String]) -> String {
    let shown = |is_error| annotations.iter().filter(move |it| it.is_error == is_error).take(MAX_ANNOTATIONS);
    let failure = |message: &String| {
        format!("::error title=nyllvm-lsp::{}\n", escape_message(&Printable(message).to_string()))
    };
    let mut text =
        String::from_iter(failures.first().map(failure)) + &joined(shown(true).chain(shown(false)), "");
    let rest = [(summary.errors, "more error"), (summary.warnings, "more warning")];
    let rest = rest.into_iter().filter(|&(count, _)| count > MAX_ANNOTATIONS);
    let rest: Vec<_> = rest.map(|(count, noun)| counted(count - MAX_ANNOTATIONS, noun)).collect();
    if !rest.is_empty() {
        let rest = rest.join(" and ");
        text += &format!(
            "::notice title=nyllvm-lsp::{rest} not shown, as GitHub takes {MAX_ANNOTATIONS} of each; `--format json` lists them all\n"
        );
    }
    for remark in summary.proofs().into_iter().chain(summary.omissions()) {
        text += &format!("::notice title=nyllvm-lsp::{}\n", escape_message(&remark));
    }
    text
}

/// A carriage return needs no escape, because `Printable` has replaced it.
fn escape_message(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
