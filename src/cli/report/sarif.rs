//! `--format sarif`: SARIF 2.1.0, which code scanning services read.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::printable;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::mir::Span;
use crate::read::Lines;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn render(file: &str, lines: &Lines<'_>, diagnostic: &Diagnostic) -> String {
    let uri = uri(file);
    let physical = |span: Span| {
        let (start, end) = (lines.position(span.start), lines.position(span.end));
        json!({
            "artifactLocation": {"uri": uri},
            "region": {
                "startLine": start.line, "startColumn": start.column,
                "endLine": end.line, "endColumn": end.column,
            },
        })
    };
    let mut location = json!({"physicalLocation": physical(diagnostic.span)});
    if let Some(name) = &diagnostic.place.function {
        location["logicalLocations"] = json!([{"name": name.as_str(), "kind": "function"}]);
    }
    let related = diagnostic.related.iter().enumerate().map(|(id, related)| {
        json!({"id": id, "physicalLocation": physical(related.span), "message": message(&related.message)})
    });
    let paragraphs: Vec<_> = std::iter::once(diagnostic.message.clone())
        .chain(diagnostic.notes.iter().map(ToString::to_string))
        .collect();
    printable(&json!({
        "ruleId": diagnostic.code.name(),
        "level": level(diagnostic.severity),
        "message": message(&paragraphs.join("\n")),
        "locations": [location],
        "relatedLocations": related.collect::<Vec<_>>(),
    }))
}

pub fn document(results: &[String]) -> String {
    let tool = json!({"driver": {
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Code::ALL.iter().copied().map(rule).collect::<Vec<_>>(),
    }});
    let results = results.join(",\n");
    let run = format!(r#"{{"tool":{tool},"columnKind":"unicodeCodePoints","results":[{results}]}}"#);
    format!(r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{run}]}}"#) + "\n"
}

fn rule(code: Code) -> Value {
    // Viewers print help as it is, so the braces of its examples are not doubled.
    json!({
        "id": code.name(),
        "shortDescription": {"text": code.summary()},
        "fullDescription": {"text": code.summary()},
        "help": {"text": code.explanation(), "markdown": code.explanation()},
        "defaultConfiguration": {"level": level(code.default_severity())},
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "note",
    }
}

/// In SARIF a single brace belongs to a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

/// A relative path stays relative, so that a service can find it in the repository.
fn uri(file: &str) -> String {
    let scheme = if Path::new(file).is_absolute() { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(file.trim_start_matches("./"), ESCAPED_IN_PATH))
}
