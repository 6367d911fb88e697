//! `--format json`.

use serde_json::json;

use super::Summary;
use super::lines::Lines;
use crate::diagnostic::Diagnostic;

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
        "notes": diagnostic.notes,
    });
    object.to_string()
}

pub fn document(diagnostics: &[String], summary: Summary) -> String {
    format!("{{\"diagnostics\":[{}],\"summary\":{}}}\n", diagnostics.join(",\n"), json!(summary))
}
