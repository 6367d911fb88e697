//! `--format sarif`: SARIF 2.1.0, which code scanning services read.

use std::hash::Hasher;
use std::path::Path;

use fnv::FnvHasher;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::json::printable;
use super::{Rendered, joined};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::mir::{Name, Span};
use crate::read::Lines;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// GitHub refuses a whole log whose run has over 25,000 results.
const MAX_RESULTS: usize = 24_999;

/// Names each result of a file in a way that outlives a recompile, which changes every id and line.
#[derive(Default)]
pub struct Fingerprints(FxHashMap<(Option<Name>, Code), usize>);

impl Fingerprints {
    /// A hash of the file, the function and the code, and then the result's number among those alike.
    fn next(&mut self, uri: &str, diagnostic: &Diagnostic) -> String {
        let function = &diagnostic.place.function;
        let mut hasher = FnvHasher::default();
        hasher.write(
            [uri, function.as_deref().unwrap_or_default(), diagnostic.code.name()].join("\0").as_bytes(),
        );
        let count = self.0.entry((function.clone(), diagnostic.code)).or_default();
        *count += 1;
        format!("{:016x}:{count}", hasher.finish())
    }
}

pub fn render(
    file: &str,
    lines: &Lines<'_>,
    diagnostic: &Diagnostic,
    fingerprints: &mut Fingerprints,
) -> String {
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
        json!({"id": id, "physicalLocation": physical(related.span), "message": message(&unlinked(&related.message))})
    });
    // A related location is shown only where the message links to it.
    let links = diagnostic.related.iter().enumerate().map(|(id, related)| {
        format!("[{}]({id})", related.message.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]"))
    });
    let notes = diagnostic.notes.iter().map(|note| unlinked(&note.to_string()));
    let paragraphs: Vec<_> =
        std::iter::once(unlinked(&diagnostic.message)).chain(links).chain(notes).collect();
    printable(&json!({
        "ruleId": diagnostic.code.name(),
        "level": level(diagnostic.severity),
        "message": message(&paragraphs.join("\n")),
        "locations": [location],
        // GitHub reads no other key.
        "partialFingerprints": {"primaryLocationLineHash": fingerprints.next(&uri, diagnostic)},
        "relatedLocations": related.collect::<Vec<_>>(),
    }))
}

pub fn document(results: &[Rendered]) -> String {
    let tool = json!({"driver": {
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Code::ALL.iter().copied().map(rule).collect::<Vec<_>>(),
    }});
    let mut results = Vec::from_iter(results);
    let mut invocations = String::new();
    if results.len() > MAX_RESULTS {
        results.sort_by_key(|result| !result.is_error);
        let text = format!(
            "{} more not shown; `--format json` lists them all",
            results.split_off(MAX_RESULTS).len()
        );
        let notifications = json!([{"level": "warning", "message": message(&text)}]);
        let invocation = json!({"executionSuccessful": true, "toolExecutionNotifications": notifications});
        invocations = format!(r#""invocations":[{invocation}],"#);
    }
    let results = joined(results, ",\n");
    let run =
        format!(r#"{{"tool":{tool},"columnKind":"unicodeCodePoints",{invocations}"results":[{results}]}}"#);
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

/// Text from a file must not become a link.
fn unlinked(text: &str) -> String {
    text.replace("](", "] (")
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
