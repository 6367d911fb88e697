//! `--format sarif`: SARIF 2.1.0, which code scanning services read.

use std::hash::Hasher;
use std::path::{Component, Path, PathBuf};

use fnv::FnvHasher;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::format::{Rendered, joined, lines_of};
use super::json::printable;
use super::summary::Summary;
use super::texts::Sheets;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::engine::discover::real_path;
use crate::mir::Span;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// GitHub refuses a whole log whose run has over 25,000 results.
const MAX_RESULTS: usize = 24_999;

/// Names each result of a file in a way that outlives a recompile, which changes every id and line.
#[derive(Default)]
pub struct Fingerprints(FxHashMap<u64, usize>);

impl Fingerprints {
    /// A hash of the file, the function, the code and the subject, and then the result's number among those alike.
    fn next(&mut self, uri: &str, diagnostic: &Diagnostic) -> String {
        let function = diagnostic.place.function.as_deref().unwrap_or_default();
        let parts = [uri, function, diagnostic.code.name()].into_iter().chain(diagnostic.subject.as_deref());
        let mut hasher = FnvHasher::default();
        hasher.write(Vec::from_iter(parts).join("\0").as_bytes());
        let count = self.0.entry(hasher.finish()).or_default();
        *count += 1;
        format!("{:016x}:{count}", hasher.finish())
    }
}

pub fn render(sheets: &Sheets<'_>, diagnostic: &Diagnostic, fingerprints: &mut Fingerprints) -> String {
    let uri = |file| uri(sheets.name(file));
    let physical = |file, span: Span| {
        let (start, end) = sheets.ends(file, span);
        json!({
            "artifactLocation": {"uri": uri(file)},
            "region": {
                "startLine": start.line, "startColumn": start.column,
                "endLine": end.line, "endColumn": end.column,
            },
        })
    };
    let mut location = json!({"physicalLocation": physical(diagnostic.file, diagnostic.span)});
    if let Some(name) = &diagnostic.place.function {
        location["logicalLocations"] = json!([{"name": name.as_str(), "kind": "function"}]);
    }
    let related = diagnostic.related.iter().enumerate().map(|(id, related)| {
        json!({"id": id, "physicalLocation": physical(related.file, related.span), "message": message(&unlinked(&related.message))})
    });
    // A related location is shown only where the message links to it.
    let links = diagnostic.related.iter().enumerate().map(|(id, related)| {
        format!("[{}]({id})", related.message.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]"))
    });
    let notes = diagnostic.notes.iter().flat_map(lines_of).map(|line| unlinked(&line));
    let paragraphs: Vec<_> =
        std::iter::once(unlinked(&diagnostic.message)).chain(links).chain(notes).collect();
    printable(&json!({
        "ruleId": diagnostic.code.name(),
        "level": level(diagnostic.severity),
        "message": message(&paragraphs.join("\n")),
        "locations": [location],
        // GitHub reads no other key.
        "partialFingerprints": {"primaryLocationLineHash": fingerprints.next(&uri(diagnostic.file), diagnostic)},
        "relatedLocations": related.collect::<Vec<_>>(),
    }))
}

pub fn document(results: &[Rendered], summary: &Summary, failures: &[String]) -> String {
    let tool = json!({"driver": {
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Code::ALL.iter().copied().map(rule).collect::<Vec<_>>(),
    }});
    let mut results = Vec::from_iter(results);
    let mut overflow = None;
    if results.len() > MAX_RESULTS {
        results.sort_by_key(|result| !result.is_error);
        overflow = Some(format!(
            "{} more not shown; `--format json` lists them all",
            results.split_off(MAX_RESULTS).len()
        ));
    }
    let remarks = [("warning", overflow), ("warning", summary.omissions()), ("note", summary.proofs())];
    let remarks = remarks.iter().filter_map(|(level, text)| Some((*level, text.as_ref()?)));
    let notifications = (failures.iter().map(|text| ("error", text)).chain(remarks))
        .map(|(level, text)| json!({"level": level, "message": message(&unlinked(text))}));
    let invocation = printable(&json!({
        "executionSuccessful": summary.complete,
        "toolExecutionNotifications": Vec::from_iter(notifications),
    }));
    let results = joined(results, ",\n");
    let run = format!(
        r#"{{"tool":{tool},"columnKind":"unicodeCodePoints","invocations":[{invocation}],"results":[{results}]}}"#
    );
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

/// A relative path stays relative, so that a service can find it in the repository. SARIF forbids `..`.
fn uri(file: &str) -> String {
    let mut path = Path::new(file).to_owned();
    if path.components().any(|part| part == Component::ParentDir) {
        let here = real_path(Path::new("."));
        let real = real_path(&here.join(&path));
        path = if path.is_relative() { real.strip_prefix(here).unwrap_or(&real).to_owned() } else { real };
    }
    let path = PathBuf::from_iter(path.components().filter(|&part| part != Component::CurDir));
    let scheme = if path.is_absolute() { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(&path.to_string_lossy(), ESCAPED_IN_PATH))
}
