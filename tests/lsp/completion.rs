//! Completion, mostly in text that is not valid JSON.

use serde_json::{Value, json};

use crate::client::Client;
use crate::samples::{LOOP, VALID};

/// Opens `text`, types `new` in place of `old`, and completes at the `|` in `new`.
fn complete_with(mut client: Client, text: &str, old: &str, new: &str) -> Vec<Value> {
    let mut document = client.open("a.mir.json", text);
    client.diagnostics(&document);
    let caret = document.find(old) + new.find('|').unwrap();
    client.replace(&mut document, old, &new.replace('|', ""));
    let params = json!({"textDocument": document.id(), "position": document.position(caret)});
    let mut items = client.request("textDocument/completion", params).as_array().cloned().unwrap_or_default();
    for item in &mut items {
        item["replaces"] = document.slice(&item["textEdit"]["range"]).into();
    }
    items
}

fn labels(text: &str, old: &str, new: &str) -> Vec<String> {
    let items = complete_with(Client::start(), text, old, new);
    items.iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn only_the_values_available_at_the_caret_are_offered() {
    assert_eq!(labels(VALID, r#""ret", "value": 5"#, r#""ret", "value": |"#), ["5", "0"]);
    assert_eq!(labels(LOOP, r#""rhs": 3"#, r#""rhs": |"#), ["5", "4", "3", "2", "1", "0"]);
    assert_eq!(labels(LOOP, r#""src": 1}"#, r#""src": |"#), ["1", "0"]);
    assert_eq!(labels(LOOP, r#""args": [7]"#, r#""args": [7, |"#), ["7"]);
}

#[test]
fn a_value_typed_since_the_text_was_last_valid_is_offered() {
    let typed = r#"{"op": "copy", "dst": 70, "src": 6}, {"op": "ret", "value": |"#;
    assert_eq!(labels(VALID, r#"{"op": "ret", "value": 6"#, typed), ["70", "6"]);
}

#[test]
fn a_phi_input_gets_the_values_on_its_edge_and_the_real_predecessors() {
    assert_eq!(labels(VALID, "[4, 12]", "[|, 12]"), ["4", "0"]);
    assert_eq!(labels(VALID, "[4, 12]", "[|]"), ["3", "4", "0"]);
    assert_eq!(labels(VALID, "[4, 12]", "[4, |]"), ["11", "12"]);
    assert_eq!(labels(VALID, "[4, 12]", r#"{"value": |, "block": 12}"#), ["4", "0"]);
    assert_eq!(labels(VALID, r#""incoming": [[3, 11], [4, 12]]"#, r#""inputs": [[11, |]]"#), ["3", "0"]);
}

#[test]
fn blocks_callees_operators_and_fresh_ids_are_offered() {
    assert_eq!(labels(VALID, r#""then": 11"#, r#""then": 1|"#), ["10", "11", "12", "13"]);
    assert_eq!(labels(VALID, r#""pick/1"}"#, r#""pi|}"#), ["main", "pick/1", "spare"]);
    assert_eq!(labels(LOOP, r#""<""#, r#""|""#), ["==", "!=", "<", "<=", ">", ">="]);
    assert_eq!(labels(LOOP, r#""dst": 8"#, r#""dst": |"#), ["9"]);
    assert_eq!(labels(VALID, "777", "7|"), [""; 0]);
}

#[test]
fn the_missing_fields_are_offered_even_before_the_op() {
    let items = complete_with(
        Client::start(),
        VALID,
        r#"{"op": "jump", "target": 13}"#,
        r#"{"cond": 3, "|, "op": "branch"}"#,
    );
    let texts: Vec<_> = items.iter().map(|item| &item["textEdit"]["newText"]).collect();
    assert_eq!(texts, [r#""then": "#, r#""else": "#]);
    assert_eq!(labels(VALID, r#"{"op": "ret", "value": 6}"#, "{|}"), ["op"]);
}

#[test]
fn an_op_brings_its_fields_only_to_a_client_with_snippets() {
    let jump = |client, typed| {
        let items = complete_with(client, VALID, r#"{"op": "jump", "target": 13}"#, typed);
        let item = items.into_iter().find(|item| item["label"] == "jump").unwrap();
        json!([item["replaces"], item["filterText"], item["textEdit"]["newText"], item["insertTextFormat"]])
    };
    assert_eq!(jump(Client::start(), r#"{"op": "ju|}"#), json!(["\"ju", "\"jump\"", "\"jump\"", null]));
    let capabilities = json!({"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}}});
    let capable = Client::start_with(json!({"capabilities": capabilities}));
    assert_eq!(
        jump(capable, r#"{"op": "j|u"}"#),
        json!(["\"ju\"", "\"jump\"", r#""jump", "target": $1"#, 2])
    );
}

#[test]
fn a_file_that_has_never_been_valid_still_completes() {
    let text = r#"{"functions": [{"blocks": [{"id": 0, "instructions": [{"op": "copy", "dst": 4}, ?"#;
    assert_eq!(labels(text, "?", r#"{"op": "ret", "value": |"#), ["4"]);
    assert!(labels(text, "?", r#"{"op": "|"#).contains(&"phi".to_owned()));
}
