//! `--format json`.

use serde_json::{Value, json};

use super::{Rendered, Summary, joined};
use crate::diagnostic::Diagnostic;
use crate::read::Lines;

pub fn render(file: &str, lines: &Lines<'_>, diagnostic: &Diagnostic) -> String {
    let related = diagnostic.related.iter().map(|related| {
        json!({
            "message": related.message,
            "start": lines.position(related.span.start),
            "end": lines.position(related.span.end),
        })
    });
    let place = &diagnostic.place;
    let object = json!({
        "file": file,
        "code": diagnostic.code.name(),
        "severity": diagnostic.severity.name(),
        "message": diagnostic.message,
        "function": place.function.as_deref(),
        "block": place.block.map(|block| block.0),
        "index": place.index,
        "value": place.value.map(|value| value.0),
        "start": lines.position(diagnostic.span.start),
        "end": lines.position(diagnostic.span.end),
        "related": related.collect::<Vec<_>>(),
        "path": diagnostic.path.iter().map(|block| block.0).collect::<Vec<_>>(),
        "notes": Vec::from_iter(diagnostic.notes.iter().map(ToString::to_string)),
    });
    printable(&object)
}

/// JSON text in which DEL and the C1 controls are escaped too, so that it cannot drive a terminal.
pub fn printable(value: &Value) -> String {
    let mut text = String::new();
    for c in value.to_string().chars() {
        match c.is_control() {
            true => text += &format!("\\u{:04x}", u32::from(c)),
            false => text.push(c),
        }
    }
    text
}

pub(super) fn document(diagnostics: &[Rendered], summary: Summary) -> String {
    format!("{{\"diagnostics\":[{}],\"summary\":{}}}\n", joined(diagnostics, ",\n"), json!(summary))
}
