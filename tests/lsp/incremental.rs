//! What an edit recompiles, and what survives half-typed text.

use serde_json::{Value, json};

use crate::client::{Client, codes};
use crate::document::Document;
use crate::samples::{VALID, faulty};

fn opened(text: &str) -> (Client, Document) {
    let mut client = Client::start();
    let document = client.open("a.json", text);
    let status = client.status(&document);
    assert_eq!(status["recompiled"], json!(["main", "pick/1", "spare"]));
    assert_eq!((&status["functions"], &status["mode"]), (&json!(3), &json!("strict")));
    (client, document)
}

#[track_caller]
fn recompiled_by(old: &str, new: &str) -> Value {
    let (mut client, mut document) = opened(VALID);
    client.replace(&mut document, old, new);
    client.status(&document)["recompiled"].take()
}

#[test]
fn an_edit_recompiles_exactly_its_function() {
    assert_eq!(recompiled_by("100", "101"), json!(["pick/1"]));
}

#[test]
fn so_does_an_edit_that_is_sent_as_the_whole_text() {
    let (mut client, mut document) = opened(VALID);
    client.change(&mut document, json!([{"text": VALID.replace("777", "778")}]));
    assert_eq!(client.status(&document)["recompiled"], json!(["spare"]));
}

#[test]
fn a_new_signature_recompiles_the_callers_too() {
    assert_eq!(recompiled_by(r#""params": [0]"#, r#""params": [0, 9]"#), json!(["main", "pick/1"]));
    assert_eq!(
        recompiled_by(r#""pick/1", "params""#, r#""choose/1", "params""#),
        json!(["main", "choose/1"])
    );
}

#[test]
fn a_new_function_recompiles_only_itself() {
    let new = r#"{"name": "new", "blocks": [{"id": 0, "instructions": [{"op": "ret"}]}]}, {"name": "spare""#;
    assert_eq!(recompiled_by(r#"{"name": "spare""#, new), json!(["new"]));
}

#[test]
fn moving_text_or_renumbering_blocks_recompiles_nothing() {
    assert_eq!(recompiled_by("{", "\n\n{"), json!([]));
    assert_eq!(recompiled_by(r#""id": 11,"#, "\"id\":\n11,"), json!([]));
    let renumbered =
        ["11", "12", "13"].iter().fold(VALID.to_owned(), |text, id| text.replace(id, &format!("5{id}")));
    assert_eq!(recompiled_by(VALID, &renumbered), json!([]));

    let mut reordered: Value = serde_json::from_str(VALID).unwrap();
    reordered["functions"].as_array_mut().unwrap().reverse();
    assert_eq!(recompiled_by(VALID, &reordered.to_string()), json!([]));
}

#[test]
fn a_half_typed_function_leaves_the_others_their_diagnostics_and_hovers() {
    let (mut client, mut document) = opened(&faulty());
    for half_typed in ["41,\n\"", "41}}]}]}", "{[\n"] {
        let start = document.find("41");
        client.edit(&mut document, start..start + 2, half_typed);
        let found = client.diagnostics(&document);
        assert_eq!(codes(&found), ["json-syntax", "not-dominated"], "{half_typed}");
        assert_eq!(document.offset(&found[1]["range"]["start"]), document.find(r#""ret", "value": |3"#));
        let hover = client.request("textDocument/hover", document.at(r#""id": |20"#));
        assert!(hover["contents"]["value"].as_str().unwrap().contains("777"), "{hover}");

        client.edit(&mut document, start..start + half_typed.len(), "41");
        assert_eq!(codes(&client.diagnostics(&document)), ["not-dominated"]);
        assert_eq!(client.status(&document)["recompiled"], json!([]));
    }
}

#[test]
fn a_file_that_is_broken_when_opened_gets_one_error() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", &faulty().replace("41", "4 1"));
    assert_eq!(codes(&client.diagnostics(&document)), ["json-syntax"]);
}
