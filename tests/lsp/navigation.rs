//! Definitions, references, highlights and the outline.

use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;
use crate::samples::{LOOP, VALID};

const METHODS: &str = r#"{"functions": [
  {"name": "Cat.speak/0", "params": [0], "blocks": [{"id": 0, "instructions": [{"op": "ret"}]}]},
  {"name": "Dog.speak/0", "params": [0], "blocks": [{"id": 1, "instructions": [{"op": "ret"}]}]},
  {"name": "main", "params": [0], "blocks": [{"id": 2, "instructions": [
    {"op": "newbox", "dst": 1, "type": "Dog"},
    {"op": "boxcall", "box": 1, "method": "speak"},
    {"op": "boxcall", "box": 0, "method": "speak"},
    {"op": "const", "dst": 2, "value": "Cat.speak/0"},
    {"op": "call", "func": 2, "args": [1]},
    {"op": "ret"}]}]}]}"#;

/// Each result as `line: text`, with lines that count from 1.
fn places(document: &Document, results: &Value) -> Vec<String> {
    let place = |result: &Value| {
        format!(
            "{}: {}",
            result["range"]["start"]["line"].as_u64().unwrap() + 1,
            document.slice(&result["range"])
        )
    };
    results.as_array().map_or(Vec::new(), |results| results.iter().map(place).collect())
}

fn ask(method: &str, text: &str, place: &str) -> Vec<String> {
    let mut client = Client::start();
    let document = client.open("a.mir.json", text);
    let mut params = document.at(place);
    params["context"] = json!({"includeDeclaration": false});
    places(&document, &client.request(&format!("textDocument/{method}"), params))
}

#[test]
fn values_blocks_and_callees_lead_to_their_definitions() {
    assert_eq!(ask("definition", LOOP, "[|6, 3]"), ["13: 6"]);
    assert_eq!(ask("definition", LOOP, "[6, |3]"), ["12: 3"]);
    assert_eq!(ask("definition", LOOP, r#""rhs": |0"#), ["2: 0"]);
    assert_eq!(ask("definition", LOOP, r#""func": "|step"#), [r#"2: "step/1""#]);
    assert_eq!(ask("definition", LOOP, "print"), [""; 0]);
}

#[test]
fn a_method_leads_to_each_class_that_the_receiver_can_have() {
    let (cat, dog) = (r#"2: "Cat.speak/0""#, r#"3: "Dog.speak/0""#);
    assert_eq!(ask("definition", METHODS, r#""box": 1, "method": "|speak"#), [dog]);
    assert_eq!(ask("definition", METHODS, r#""box": 0, "method": "|speak"#), [cat, dog]);
    assert_eq!(ask("definition", METHODS, r#""|call""#), [cat]);
}

#[test]
fn references_keep_values_and_blocks_apart() {
    assert_eq!(ask("references", LOOP, r#""dst": |4"#), ["10: 4", "13: 4", "16: 4"]);
    assert_eq!(ask("references", LOOP, r#""id": |4"#), ["11: 4"]);
    assert_eq!(ask("references", LOOP, r#""id": |3"#), ["9: 3", "11: 3"]);
    assert_eq!(ask("references", METHODS, "Cat.speak"), [r#"7: "speak""#, "9: 2"]);
}

#[test]
fn highlights_tell_the_definition_from_the_uses() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", LOOP);
    let found = client.request("textDocument/documentHighlight", document.at(r#""args": [|6]"#));
    assert_eq!(places(&document, &found), ["9: 6", "13: 6", "14: 6"]);
    assert_eq!([&found[0]["kind"], &found[1]["kind"], &found[2]["kind"]], [2, 3, 2]);
}

#[test]
fn the_outline_has_blocks_inside_functions() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", LOOP);
    let symbols = client.request("textDocument/documentSymbol", json!({"textDocument": document.id()}));
    assert_eq!(
        [&symbols[0]["name"], &symbols[1]["name"], &symbols[0]["detail"]],
        ["step/1", "main", "4 blocks"]
    );
    let header = &symbols[0]["children"][1];
    assert_eq!([&header["name"], &header["detail"]], ["bb2", "branch v5, bb3, bb4"]);
    assert_eq!(document.slice(&header["selectionRange"]), "2");
    assert!(document.slice(&header["range"]).ends_with(r#""else": 4}]}"#));
}

#[test]
fn a_client_without_hierarchy_gets_a_flat_outline() {
    let mut client = Client::start_with(json!({"capabilities": {}}));
    let document = client.open("a.mir.json", LOOP);
    let symbols = client.request("textDocument/documentSymbol", json!({"textDocument": document.id()}));
    assert_eq!(symbols.as_array().unwrap().len(), 7);
    assert_eq!([&symbols[6]["name"], &symbols[6]["containerName"]], ["bb5", "main"]);
    assert_eq!(symbols[6]["location"]["uri"], document.uri);
    assert_eq!(client.initialized["capabilities"]["renameProvider"], true);
}

#[test]
fn what_the_cfg_section_names_has_a_hover_and_a_definition() {
    let cfg =
        r#"{"cfg": {"functions": [{"blocks": [{"id": 10, "successors": [11, 12]}], "name": "pick/1"}]},"#;
    let mut client = Client::start();
    let document = client.open("a.json", &VALID.replacen('{', cfg, 1));
    for (at, token, words, definition) in [
        ("[11, |12]", "12", "**bb12**", r#""id": |12"#),
        (r#""id": |10, "s"#, "10", "entry", r#""id": |10, "i"#),
        (r#""|pick/1"}]"#, r#""pick/1""#, "pick/1", r#"|"pick/1", "params""#),
    ] {
        let hover = client.request("textDocument/hover", document.at(at));
        assert!(hover["contents"]["value"].as_str().unwrap().contains(words), "{hover}");
        assert_eq!(document.slice(&hover["range"]), token);
        let found = client.request("textDocument/definition", document.at(at));
        assert_eq!(document.offset(&found[0]["range"]["start"]), document.find(definition));
    }
}
