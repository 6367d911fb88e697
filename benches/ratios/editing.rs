//! The server's latency and memory, as an editor sees them.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::peer::Peer;
use crate::process::{ROUNDS, median};
use crate::{generate, memory_row, row};

pub fn measure(file: &Path, jq: Duration) {
    let text = std::fs::read_to_string(file).unwrap();
    let openings = (0..ROUNDS).map(|_| Editor::start().time_to_open(&text));
    row("Opening to first diagnostics", median(openings), "`jq empty`", jq);

    let mut editor = Editor::start();
    let mut large = editor.open("large", &text);
    let mut edits = Vec::new();
    for round in 0..3 * large.targets.len() {
        edits.push(editor.edit_and_wait(&mut large, round));
    }
    let edit = percentile_95(edits);
    row("Edit to diagnostics, 95th percentile", edit, "`jq empty`", jq);

    let mut edits_alone = Vec::new();
    for function in functions(&text) {
        let mut alone = editor.open("alone", &format!("{{\"functions\": [\n{function}]}}"));
        edits_alone.extend((0..3 * alone.targets.len()).map(|round| editor.edit_and_wait(&mut alone, round)));
        editor.notify("textDocument/didClose", json!({"textDocument": {"uri": alone.uri}}));
    }
    row(
        "Edit to diagnostics, 95th percentile",
        edit,
        "each function in a file of its own",
        percentile_95(edits_alone),
    );

    let count = large.targets.len();
    let hovers = (0..count).map(|target| editor.hover(&large, target)).collect();
    row("Hover, 95th percentile", percentile_95(hovers), "`jq empty`", jq);
    let busy_hover = |target| {
        editor.edit(&mut large, target + count / 2);
        let time = editor.hover(&large, target);
        editor.wait_for_version(&large);
        time
    };
    row(
        "Hover during a recompile, 95th percentile",
        percentile_95((0..count).map(busy_hover).collect()),
        "`jq empty`",
        jq,
    );

    let mut memory_after = |edits: usize| {
        for round in 0..edits {
            editor.edit_and_wait(&mut large, round);
        }
        editor.server.resident_bytes()
    };
    let (early, late) = (memory_after(1_000), memory_after(9_000));
    memory_row("Server memory after 10,000 edits", late, "after 1,000", early);
}

/// The menu at a PHI that has a fault in each of its inputs.
pub fn measure_code_action() {
    let [small, large] = [1_000, 10_000].map(|count| {
        let text = generate::stale_inputs(count);
        let mut editor = Editor::start();
        let document = editor.open("stale", &text);
        let line = text.lines().position(|line| line.contains("\"phi\"")).unwrap();
        let place = json!({"line": line, "character": text.lines().nth(line).unwrap().find("phi")});
        let range = json!({"start": place, "end": place});
        let params =
            json!({"textDocument": {"uri": document.uri}, "range": range, "context": {"diagnostics": []}});
        let start = Instant::now();
        let reply = editor.request("textDocument/codeAction", params);
        assert!(reply["result"][0].is_object(), "{reply}");
        start.elapsed()
    });
    row("Code actions, 10000 stale inputs", large, "1000 stale inputs", small);
}

fn percentile_95(mut samples: Vec<Duration>) -> Duration {
    samples.sort();
    samples[samples.len() * 95 / 100]
}

/// The text of each function, as a slice of `text`.
fn functions(text: &str) -> Vec<&str> {
    #[derive(Deserialize)]
    struct Module<'a> {
        #[serde(borrow)]
        functions: Vec<&'a RawValue>,
    }
    serde_json::from_str::<Module<'_>>(text).unwrap().functions.into_iter().map(RawValue::get).collect()
}

/// A line and a byte column.
type Position = (usize, usize);

/// In one function: an integer constant to rewrite, with its width, and a block id to hover over.
struct Target {
    constant: Position,
    width: usize,
    block_id: Position,
}

/// The targets in a file laid out as the compiler does it, one token to a line.
fn targets(text: &str) -> Vec<Target> {
    let line_starts: Vec<usize> =
        std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let position = |rest: &str| {
        let offset = rest.as_ptr().addr() - text.as_ptr().addr();
        let line = line_starts.partition_point(|&start| start <= offset) - 1;
        (line, offset - line_starts[line])
    };
    let target = |function: &str| {
        let mut constants = function.split("\"type\": \"i64\",").skip(1);
        let digits = constants.find_map(|rest| rest.trim_start().strip_prefix("\"value\": "))?;
        let width = digits.find(|c: char| !c.is_ascii_digit() && c != '-')?;
        Some(Target {
            constant: position(digits),
            width,
            block_id: position(function.split_once("\"id\": ")?.1),
        })
    };
    functions(text).into_iter().filter_map(target).collect()
}

struct Document {
    uri: String,
    version: u64,
    targets: Vec<Target>,
}

struct Editor {
    server: Peer,
    /// The last version for which diagnostics have come.
    published: u64,
    /// Versions and request ids both come from this, so each is unique.
    counter: u64,
}

impl Editor {
    fn start() -> Self {
        let mut editor = Self { server: Peer::start("--stdio"), published: 0, counter: 0 };
        let code_action = json!({"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}});
        let capabilities =
            json!({"general": {"positionEncodings": ["utf-8"]}, "textDocument": {"codeAction": code_action}});
        editor.request("initialize", json!({"capabilities": capabilities}));
        editor.notify("initialized", json!({}));
        editor
    }

    fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    fn notify(&mut self, method: &str, params: Value) -> Instant {
        self.server.notify(method, params)
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.next_number();
        self.server.send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        std::iter::repeat_with(|| self.receive())
            .find(|reply| reply["id"] == id && reply["method"].is_null())
            .unwrap()
    }

    fn receive(&mut self) -> Value {
        let message = self.server.receive();
        if message["method"] == "textDocument/publishDiagnostics" {
            self.published = message["params"]["version"].as_u64().unwrap_or(self.published);
        }
        message
    }

    fn wait_for_version(&mut self, document: &Document) {
        while self.published != document.version {
            self.receive();
        }
    }

    fn open(&mut self, name: &str, text: &str) -> Document {
        let document = Document {
            uri: format!("file:///{name}.mir.json"),
            version: self.next_number(),
            targets: targets(text),
        };
        let item =
            json!({"uri": document.uri, "languageId": "json", "version": document.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
        self.wait_for_version(&document);
        document
    }

    /// Leaves out the time that it takes us to write the message.
    fn time_to_open(&mut self, text: &str) -> Duration {
        let item = json!({"uri": "file:///first.mir.json", "languageId": "json", "version": 1, "text": text});
        let start = self.notify("textDocument/didOpen", json!({"textDocument": item}));
        while self.published == 0 {
            self.receive();
        }
        start.elapsed()
    }

    /// Gives a constant a value that it has never had, so that no cache can answer.
    fn edit(&mut self, document: &mut Document, round: usize) {
        document.version = self.next_number();
        let count = document.targets.len();
        let Target { constant: (line, column), width, .. } = &mut document.targets[round % count];
        let text = (1_000_000 + document.version).to_string();
        let range = json!({"start": {"line": line, "character": column}, "end": {"line": line, "character": *column + *width}});
        *width = text.len();
        let identifier = json!({"uri": document.uri, "version": document.version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": identifier, "contentChanges": [{"range": range, "text": text}]}),
        );
    }

    fn edit_and_wait(&mut self, document: &mut Document, round: usize) -> Duration {
        let start = Instant::now();
        self.edit(document, round);
        self.wait_for_version(document);
        start.elapsed()
    }

    fn hover(&mut self, document: &Document, target: usize) -> Duration {
        let (line, character) = document.targets[target].block_id;
        let params = json!({"textDocument": {"uri": document.uri}, "position": {"line": line, "character": character}});
        let start = Instant::now();
        let reply = self.request("textDocument/hover", params);
        assert!(reply["result"].is_object(), "{reply}");
        start.elapsed()
    }
}
