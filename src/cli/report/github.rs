//! `--format github`: the workflow commands that GitHub Actions shows as annotations.

use super::{Rendered, Summary, joined, short};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::counted;
use crate::mir::Printable;
use crate::read::Lines;

/// GitHub shows this many errors of a step, and as many warnings. It drops the rest in silence.
const MAX_ANNOTATIONS: usize = 10;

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

/// Keeps those that GitHub would show, the errors first.
pub fn keep_shown<T>(found: &mut Vec<T>, is_error: impl Fn(&T) -> bool) {
    let (errors, warnings): (Vec<_>, Vec<_>) = found.drain(..).partition(is_error);
    found.extend([errors, warnings].into_iter().flat_map(|alike| alike.into_iter().take(MAX_ANNOTATIONS)));
}

/// The annotations of a whole run, and a count of those that there is no room for.
pub fn document(annotations: &[Rendered], summary: Summary) -> String {
    let mut shown = Vec::from_iter(annotations);
    keep_shown(&mut shown, |annotation| annotation.is_error);
    let mut text = joined(shown, "");
    let rest = [(summary.errors, "more error"), (summary.warnings, "more warning")];
    let rest = rest.into_iter().filter(|&(count, _)| count > MAX_ANNOTATIONS);
    let rest: Vec<_> = rest.map(|(count, noun)| counted(count - MAX_ANNOTATIONS, noun)).collect();
    if !rest.is_empty() {
        let rest = rest.join(" and ");
        text += &format!(
            "::notice title=nyllvm-lsp::{rest} not shown, as GitHub takes {MAX_ANNOTATIONS} of each; `--format json` lists them all\n"
        );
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
