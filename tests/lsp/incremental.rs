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

fn send_whole(client: &mut Client, document: &mut Document, text: String) {
    client.change(document, json!([{"text": text}]));
    document.text = text;
}

/// Checks that the one fault of `faulty()` is in its place beside a syntax error, and that `blocks` have hovers.
#[track_caller]
fn assert_survivors(client: &mut Client, document: &Document, blocks: &[u32]) {
    let found = client.diagnostics(document);
    assert_eq!(codes(&found), ["json-syntax", "not-dominated"]);
    assert_eq!(document.offset(&found[1]["range"]["start"]), document.find(r#""ret", "value": |3"#));
    for block in blocks {
        let hover = client.request("textDocument/hover", document.at(&format!(r#""id": |{block},"#)));
        assert!(hover["contents"]["value"].as_str().unwrap().contains(&format!("bb{block}")), "{hover}");
    }
}

#[test]
fn a_half_typed_function_sent_as_the_whole_text_spares_the_one_after_it() {
    let (mut client, mut document) = opened(&faulty());
    let next = r#"{"name": "pick/1", "params""#;
    for half_typed in [r#"{"name": "n", "blo"#, r#"{"name": "n", "blocks": ["#, r#"{"name": "p"#] {
        let text = faulty().replace(next, &format!("{half_typed}\n{next}"));
        send_whole(&mut client, &mut document, text);
        let found = client.diagnostics(&document);
        let fault = found.iter().find(|found| found["code"] == "not-dominated").expect(half_typed);
        assert_eq!(document.offset(&fault["range"]["start"]), document.find(r#""ret", "value": |3"#));
        assert!(!client.request("textDocument/hover", document.at(r#""id": |11"#)).is_null());
    }
    send_whole(&mut client, &mut document, faulty());
    assert_eq!(codes(&client.diagnostics(&document)), ["not-dominated"]);
}

#[test]
fn one_change_that_breaks_a_function_and_edits_another_spares_all_but_the_broken_one() {
    let (mut client, mut document) = opened(&faulty());
    send_whole(&mut client, &mut document, faulty().replace("41", "4 1").replace("777", "7788"));
    assert_survivors(&mut client, &document, &[11, 20]);
    let hover = client.request("textDocument/hover", document.at(r#""id": |20"#));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("7788"), "{hover}");
}

#[test]
fn an_untouched_function_is_found_among_many_changed_ones() {
    let filler =
        |n| format!(r#"{{"name": "old{n}", "blocks": [{{"id": 9, "instructions": [{{"op": "ret"}}]}}]}},"#);
    let next = r#"{"name": "pick/1", "params""#;
    let text = faulty().replace(next, &((0..40).map(filler).collect::<String>() + next));
    let mut client = Client::start();
    let mut document = client.open("a.json", &text);
    assert_eq!(codes(&client.diagnostics(&document)), ["not-dominated"]);
    let text = text.replace("41", "4 1").replace("old", "newer").replace("777", "778");
    send_whole(&mut client, &mut document, text);
    assert_survivors(&mut client, &document, &[11, 20]);
}

#[test]
fn a_file_that_is_broken_when_opened_gets_one_error() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", &faulty().replace("41", "4 1"));
    assert_eq!(codes(&client.diagnostics(&document)), ["json-syntax"]);
}
