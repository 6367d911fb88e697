//! `--format github`: the workflow commands that GitHub Actions shows as annotations.

use super::short;
use crate::diagnostic::Diagnostic;
use crate::mir::Printable;
use crate::read::Lines;

pub fn render(file: &str, lines: &Lines<'_>, diagnostic: &Diagnostic) -> String {
    let (start, end) = (lines.position(diagnostic.span.start), lines.position(diagnostic.span.end));
    // GitHub takes columns only within one line.
    let columns = match start.line == end.line {
        true => format!(",col={},endColumn={}", start.column, end.column),
        false => String::new(),
    };
    // The job's log shows the message alone, so that repeats the place.
    let mut message = short::render(file, lines, diagnostic);
    for related in &diagnostic.related {
        message +=
            &format!("line {}: {}\n", lines.position(related.span.start).line, Printable(&related.message));
    }
    message.extend(diagnostic.notes.iter().map(|note| format!("{}\n", Printable(&note.to_string()))));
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

pub fn notice(message: &str) -> String {
    format!("::notice::{}\n", escape_message(message))
}

/// A carriage return needs no escape, because `Printable` has replaced it.
fn escape_message(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
