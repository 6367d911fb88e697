//! Inlay hints and code lenses.

use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;
use crate::samples::{LOOP, VALID};

/// Each hint between two places, after the key and the number that it follows.
fn hints(client: &mut Client, document: &Document, from: &str, to: &str) -> Vec<String> {
    let range = json!({"start": document.at(from)["position"], "end": document.at(to)["position"]});
    let hints =
        client.request("textDocument/inlayHint", json!({"textDocument": document.id(), "range": range}));
    let shown = |hint: &Value| {
        let before = &document.text[..document.offset(&hint["position"])];
        format!("{} {}", before.rsplit(['{', ',']).next().unwrap().trim(), hint["label"].as_str().unwrap())
    };
    hints.as_array().unwrap().iter().map(shown).collect()
}

#[test]
fn hints_give_predecessors_and_known_kinds_within_the_range() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", LOOP);
    let expected =
        [r#""dst": 3 : integer"#, r#""id": 2 ← bb1, bb3"#, r#""dst": 4 : integer"#, r#""dst": 5 : bool"#];
    assert_eq!(hints(&mut client, &document, r#""src": 1"#, "branch"), expected);
    assert_eq!(hints(&mut client, &document, "main", r#""value": 8"#), [r#""id": 5 entry"#]);
}

#[test]
fn settings_turn_off_hints_and_lenses() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", LOOP);
    let settings = json!({"nyllvm": {"inlayHints": {"kinds": false}, "codeLens": false}});
    client.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    assert_eq!(hints(&mut client, &document, r#""src": 1"#, "branch"), [r#""id": 2 ← bb1, bb3"#]);
    assert_eq!(client.request("textDocument/codeLens", json!({"textDocument": document.id()})), json!([]));
}

#[test]
fn every_lens_runs() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", LOOP);
    let lenses = client.request("textDocument/codeLens", json!({"textDocument": document.id()}));
    let commands: Vec<_> = lenses.as_array().unwrap().iter().map(|lens| &lens["command"]).collect();
    let titles: Vec<_> = commands.iter().map(|command| command["title"].as_str().unwrap()).collect();
    assert_eq!(titles[..7], ["MIR", "IR", "Optimized", "Assembly", "Graph", "Emit object", "MIR"]);
    for command in &commands[..6] {
        let result = client.request("workspace/executeCommand", (*command).clone());
        assert_ne!(std::fs::read(result["path"].as_str().unwrap()).unwrap().len(), 0);
    }
    client.request("shutdown", Value::Null);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(0));
}

#[test]
fn functions_that_share_a_line_get_only_the_lenses_of_the_module() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", &VALID.replace('\n', ""));
    let lenses = client.request("textDocument/codeLens", json!({"textDocument": document.id()}));
    let commands: Vec<_> = lenses.as_array().unwrap().iter().map(|lens| &lens["command"]).collect();
    let titles: Vec<_> = commands.iter().map(|command| &command["title"]).collect();
    assert_eq!(titles, ["MIR", "IR", "Emit object"]);
    for command in &commands[..2] {
        let result = client.request("workspace/executeCommand", (*command).clone());
        let view = std::fs::read_to_string(result["path"].as_str().unwrap()).unwrap();
        assert!(view.contains("pick/1") && view.contains("spare"), "{view}");
    }

    let mixed = client.open(
        "b.mir.json",
        &VALID.replace('\n', "").replace(r#"{"name": "spare""#, "\n{\"name\": \"spare\""),
    );
    let lenses = client.request("textDocument/codeLens", json!({"textDocument": mixed.id()}));
    let lines: Vec<_> =
        lenses.as_array().unwrap().iter().map(|lens| &lens["range"]["start"]["line"]).collect();
    assert_eq!(lines, [0, 0, 0, 1, 1, 1, 1, 1]);
    client.request("shutdown", Value::Null);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(0));
}

#[test]
fn lenses_name_a_function_whose_name_comes_last() {
    let mut client = Client::start();
    let text =
        r#"{"functions": [{"blocks": [{"id": 0, "instructions": [{"op": "ret"}]}], "name": "late/0"}]}"#;
    let document = client.open("a.json", text);
    let lenses = client.request("textDocument/codeLens", json!({"textDocument": document.id()}));
    assert_eq!(lenses[0]["command"]["title"], "late/0");
}
