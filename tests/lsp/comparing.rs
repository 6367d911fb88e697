//! Folded views, and the differences between programs.

use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;
use crate::samples::{LOOP, TREE, VALID, WELL_WIRED, badly_wired};

fn diff(client: &mut Client, name: &str, against: Option<&str>) -> Result<Value, Value> {
    let against = against.map(|name| client.uri(name));
    client.try_request("nyllvm/diff", json!({"textDocument": {"uri": client.uri(name)}, "against": against}))
}

fn has(text: &Value, part: &str) -> bool {
    text.as_str().unwrap().contains(part)
}

#[test]
fn the_compact_view_and_the_graph_fold() {
    let mut client = Client::start();
    let id = client.open("a.json", LOOP).id();
    for fold in [false, true] {
        let view = client.request("nyllvm/view", json!({"textDocument": id, "kind": "mir", "fold": fold}));
        assert_eq!(has(&view["text"], "v6 = v4 + 1"), fold, "{}", view["text"]);
        let cfg = client.request("nyllvm/cfg", json!({"textDocument": id, "function": "step", "fold": fold}));
        assert_eq!(cfg["blocks"][0]["instructions"].as_array().unwrap().len(), if fold { 1 } else { 4 });
        assert_eq!(cfg["edges"][0]["phiInputs"][0]["text"] == "1", fold);
    }
}

#[test]
fn a_diff_against_a_file_shows_only_what_changed() {
    let mut client = Client::start();
    client.write("old.json", VALID);
    client.open("new.json", &VALID.replace("777", "778").replace("13", "31"));
    let found = diff(&mut client, "new.json", Some("old.json")).unwrap();
    assert_eq!(found["functions"], json!([{"name": "spare", "change": "changed", "proved": false}]));
    assert!(["777", "778", "old.json"].iter().all(|part| has(&found["text"], part)), "{found}");

    client.write("old.json", &VALID[..200]);
    assert!(has(
        &diff(&mut client, "new.json", Some("old.json")).unwrap_err()["message"],
        "old.json cannot be compared"
    ));
}

#[test]
fn the_previous_version_is_what_the_file_held_before_its_last_rewrite() {
    let mut client = Client::start();
    for value in 777..780 {
        client.write("a.json", &VALID.replace("777", &value.to_string()));
        client.expect_on_disk("a.json", &[]);
        match diff(&mut client, "a.json", None) {
            Ok(found) => assert!(has(&found["text"], &(value - 1).to_string()), "{found}"),
            Err(refusal) => {
                assert!(value == 777 && has(&refusal["message"], "no earlier version"), "{refusal}")
            }
        }
    }
}

fn compare(client: &mut Client, name: &str) -> Result<Value, Value> {
    client.try_request("nyllvm/compare", json!({"textDocument": {"uri": client.uri(name)}}))
}

fn differs(diagnostics: &[Value]) -> bool {
    diagnostics.iter().any(|found| found["code"] == "runs-differ")
}

#[test]
fn a_difference_from_the_source_is_shown_on_the_mir_and_its_graph_until_the_mir_changes() {
    let mut client = Client::start_with(json!({"rootUri": null}));
    client.write("a.mir", &badly_wired());
    assert_eq!(compare(&mut client, "a.mir").unwrap_err()["data"], json!({"needsSource": true}));
    client.write("a.ast.json", TREE);
    let found = compare(&mut client, "a.mir").unwrap();
    assert_eq!((&found["verdict"], &found["function"]), (&json!("different"), &json!("main")));
    assert!(
        has(&found["message"], "`last` should be 1") && has(&found["diagnostic"]["message"], "help: v8"),
        "{found}"
    );
    client
        .notification("textDocument/publishDiagnostics", |it| differs(it["diagnostics"].as_array().unwrap()));

    let mut document = client.open("a.mir", &badly_wired());
    assert!(differs(&client.diagnostics(&document)));
    assert_eq!(document.offset(&found["diagnostic"]["range"]["start"]), document.find("[|%3, bb3]"));
    let cfg = client.request("nyllvm/cfg", json!({"textDocument": document.id(), "function": "main"}));
    let fault =
        cfg["faults"].as_array().unwrap().iter().find(|fault| fault["code"] == "runs-differ").unwrap();
    assert_eq!(fault["edge"], json!({"from": 3, "to": 1}));
    client.request(
        "workspace/executeCommand",
        json!({"command": "nyllvm.emitObject", "arguments": [document.uri]}),
    );

    client.change(&mut document, json!([{"text": WELL_WIRED}]));
    assert!(!differs(&client.diagnostics(&document)));
    assert_eq!(compare(&mut client, "a.mir").unwrap()["verdict"], "same");
}

#[test]
fn a_difference_is_shown_in_a_buffer_with_no_file_too_and_goes_when_the_source_changes() {
    let mut client = Client::start_with(json!({"rootUri": null}));
    client.write("elsewhere.ast.json", TREE);
    let pasted = Document { uri: "untitled:Untitled-1".to_owned(), text: badly_wired(), version: 1 };
    let item = json!({"uri": pasted.uri, "languageId": "hakorune-mir", "version": 1, "text": pasted.text});
    client.notify("textDocument/didOpen", json!({"textDocument": item}));
    assert!(!differs(&client.diagnostics(&pasted)));
    let source = client.uri("elsewhere.ast.json");
    client.request("nyllvm/compare", json!({"textDocument": pasted.id(), "source": source}));
    assert!(differs(&client.diagnostics(&pasted)));
    client.write("elsewhere.ast.json", &TREE.replace("last", "other"));
    assert!(!differs(&client.diagnostics(&pasted)));
}

#[test]
fn what_cannot_be_compared_is_no_difference() {
    let mut client = Client::start();
    client.write("a.mir", WELL_WIRED);
    client.write("a.ast.json", &TREE.replace("Continue", "Unsupported"));
    let found = compare(&mut client, "a.mir").unwrap();
    assert_eq!((&found["verdict"], &found["diagnostic"]), (&json!("unknown"), &Value::Null), "{found}");
}
