//! `--format json`.

use serde_json::{Value, json};

use super::format::{Rendered, joined, lines_of};
use super::summary::Summary;
use super::texts::Sheets;
use super::verdicts::Row;
use crate::diagnostic::Diagnostic;

pub(super) fn render(sheets: &Sheets<'_>, diagnostic: &Diagnostic) -> String {
    let related = diagnostic.related.iter().map(|related| {
        let (start, end) = sheets.ends(related.file, related.span);
        json!({"message": related.message, "file": sheets.name(related.file), "start": start, "end": end})
    });
    let (start, end) = sheets.ends(diagnostic.file, diagnostic.span);
    let place = &diagnostic.place;
    let mut object = json!({
        "file": sheets.name(diagnostic.file),
        "code": diagnostic.code.name(),
        "severity": diagnostic.severity.name(),
        "message": diagnostic.message,
        "function": place.function.as_deref(),
        "subject": diagnostic.subject.as_deref(),
        "block": place.block.map(|block| block.0),
        "index": place.index,
        "value": place.value.map(|value| value.0),
        "start": start,
        "end": end,
        "related": related.collect::<Vec<_>>(),
        "path": diagnostic.path.iter().map(|block| block.0).collect::<Vec<_>>(),
        "notes": Vec::from_iter(diagnostic.notes.iter().map(|note| Vec::from_iter(lines_of(note)).join("\n"))),
    });
    if let Some(witness) = &diagnostic.witness {
        object["witness"] = (**witness).clone();
    }
    if let Some(route) = &diagnostic.route {
        object["route"] = route.as_str().into();
    }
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

pub(super) fn document(diagnostics: &[Rendered], verdicts: &[Row], summary: &Summary) -> String {
    let diagnostics = joined(diagnostics, ",\n");
    let verdicts = Vec::from_iter(verdicts.iter().map(|row| printable(&json!(row)))).join(",\n");
    format!(
        "{{\"diagnostics\":[{diagnostics}],\"validation\":[{verdicts}],\"summary\":{}}}\n",
        json!(summary)
    )
}
