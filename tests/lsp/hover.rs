//! Hovers, on valid functions and on broken ones.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;
use crate::samples::{LOOP, VALID, faulty};

#[track_caller]
fn hover_in(client: &mut Client, document: &Document, place: &str) -> String {
    let hover = client.request("textDocument/hover", document.at(place));
    hover["contents"]["value"].as_str().unwrap_or_else(|| panic!("no hover at `{place}`")).to_owned()
}

#[track_caller]
fn hover(text: &str, place: &str) -> String {
    let mut client = Client::start();
    let document = client.open("a.mir.json", text);
    hover_in(&mut client, &document, place)
}

#[test]
fn a_block_shows_its_neighbours_and_its_ir() {
    let text = hover(LOOP, r#"{"|id": 2"#);
    assert_snapshot!(text);
    assert_eq!(hover(LOOP, r#""id": |2"#), text);
    assert_eq!(hover(LOOP, r#""target": |2"#), text);
}

#[test]
fn an_instruction_shows_only_its_own_ir() {
    assert_snapshot!(hover(LOOP, "binop"));
}

#[test]
fn a_value_shows_its_kind_and_its_origin() {
    assert_snapshot!(hover(LOOP, r#""rhs": |3"#));
    assert!(hover(LOOP, r#""rhs": |0"#).contains("**v0** is parameter 1"));
    assert!(hover(LOOP, r#""dst": |6"#).contains("`+` gives that for v4 (integer) and v3 (integer)"));
}

#[test]
fn a_value_says_why_it_is_not_available() {
    let text = hover(&faulty(), r#""ret", "value": |3"#);
    assert!(text.contains("the path bb10 → bb12 → bb13 avoids the definition"), "{text}");
}

#[test]
fn a_function_shows_its_signature_and_size_also_at_a_call() {
    let text = hover(LOOP, r#""|name": "step/1""#);
    assert_snapshot!(text);
    assert!(hover(LOOP, r#""func": "|step/1""#).contains(&text));
}

#[test]
fn a_phi_has_a_row_for_each_predecessor_and_each_spare_input() {
    assert_snapshot!(hover(&VALID.replace("[[3, 11], [4, 12]]", "[[3, 11], [4, 10]]"), "phi"));
    let crossed = hover(&VALID.replace("[[3, 11], [4, 12]]", "[[4, 11], [3, 12]]"), "phi");
    assert_eq!(crossed.matches("**unavailable**").count(), 2, "{crossed}");
}

#[test]
fn a_broken_function_shows_its_repair_and_what_was_made_up() {
    assert_snapshot!(hover(&faulty(), r#""id": |13"#));
    let arm = hover(&faulty(), r#""id": |12"#);
    assert!(arm.contains("freeze i64 0  ; synthesized: a zero in place of v3"), "{arm}");
    // The zero now comes first in this block, so positions would give the wrong line.
    let constant = hover(&faulty(), r#""|const", "dst": 4"#);
    assert!(constant.ends_with("```llvm\n%v4 = freeze i64 200\n```"), "{constant}");
}

#[test]
fn a_fault_with_no_repair_is_named() {
    let text = hover(&VALID.replace(r#""else": 12"#, r#""else": 99"#), r#""id": |11"#);
    assert!(text.contains("**No IR**, since there is no repair for `unknown-block` in bb10"), "{text}");
    let text = hover(&VALID.replace("branch", "brunch"), r#""id": |11"#);
    assert!(text.contains("`unknown-op` in bb10"), "{text}");
}

#[test]
fn strings_from_the_mir_stay_text() {
    let hostile = json!("```\n| [x](command:evil) <img src=x> |");
    let constant = format!(r#"{{"type": "string", "value": {hostile}}}"#);
    let text = VALID
        .replace(r#"{"type": "i64", "value": 100}"#, &constant)
        .replace(r#""pick/1""#, &hostile.to_string());
    assert_snapshot!(hover(&text, r#""dst": |5"#));
    let block = hover(&text, r#""id": |11"#);
    assert!(block.starts_with("**bb11** of ```` ```\\n| [x](command:evil) <img src=x> | ````:"), "{block}");
}

#[test]
fn a_client_without_markdown_gets_plain_text() {
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["plaintext"]}}});
    let mut client = Client::start_with(json!({"capabilities": capabilities}));
    let document = client.open("a.mir.json", LOOP);
    assert_eq!(client.request("textDocument/hover", document.at("phi"))["contents"]["kind"], "plaintext");
    assert_snapshot!(hover_in(&mut client, &document, "phi"));
}

#[test]
fn renumbered_blocks_are_shown_with_their_new_ids() {
    let mut client = Client::start();
    let mut document = client.open("a.mir.json", LOOP);
    assert!(hover_in(&mut client, &document, "branch").contains("label %bb4"));
    client.replace(&mut document, r#""else": 4"#, r#""else": 40"#);
    client.replace(&mut document, r#""id": 4"#, r#""id": 40"#);
    assert!(hover_in(&mut client, &document, "branch").contains("label %bb40"));
}

#[test]
fn a_half_typed_function_hides_only_itself() {
    let mut client = Client::start();
    let mut document = client.open("a.mir.json", LOOP);
    client.diagnostics(&document);
    client.replace(&mut document, r#""src": 1}"#, r#""src": "#);
    assert_eq!(client.request("textDocument/hover", document.at("binop")), Value::Null);
    assert!(hover_in(&mut client, &document, r#""id": |5"#).contains("%v7 = freeze i64 9"));
}

#[test]
fn the_range_is_the_token_in_a_one_line_file_with_wide_characters() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", &VALID.replace("main", "箱😀").replace('\n', ""));
    let hover = client.request("textDocument/hover", document.at(r#""then": 1|1"#));
    assert_eq!(document.slice(&hover["range"]), "11");
}

#[test]
fn instructions_in_a_while_and_under_terminator_are_found() {
    let text = r#"{"functions": [{"name": "f", "params": [0], "blocks": {"bb7": {
        "terminator": {"op": "ret", "value": 0},
        "instructions": [{"body": [{"op": "copy", "dst": 1, "src": 0}], "cond": 0, "op": "while"}, {"op": "nop"}]}}}]}"#;
    assert!(hover(text, "ret").contains("ret v0"));
    assert!(hover(text, "copy").contains("v1 = v0"));
    assert!(hover(text, "while").contains("branch v0, bb9, bb10"));
    assert!(hover(text, "nop").ends_with("This produces no IR."));
    assert!(hover(text, "bb7").contains("bb8:"));
}

#[test]
fn other_json_and_the_space_between_functions_get_nothing() {
    let mut client = Client::start();
    let other = client.open("package.json", r#"{"id": 1}"#);
    assert_eq!(client.request("textDocument/hover", other.at("id")), Value::Null);
    let document = client.open("a.mir.json", VALID);
    assert_eq!(client.request("textDocument/hover", document.at("functions")), Value::Null);
    let beyond = json!({"textDocument": document.id(), "position": {"line": 9999, "character": 9999}});
    assert_eq!(client.request("textDocument/hover", beyond), Value::Null);
}

#[test]
fn a_phi_says_what_each_input_really_is() {
    let text = r#"{"functions": [{"params": [0], "blocks": [
        {"id": 0, "instructions": [{"op": "const", "dst": 1, "value": 7}, {"op": "copy", "dst": 2, "src": 1},
                                   {"op": "jump", "target": 1}]},
        {"id": 1, "instructions": [{"op": "phi", "dst": 3, "incoming": [[2, 0], [4, 1]]},
                                   {"op": "copy", "dst": 4, "src": 3}, {"op": "jump", "target": 1}]}]}]}"#;
    let shown = hover(text, "\"phi");
    assert!(
        shown.contains("Really") && shown.contains("bb0: `v1 = 7`") && shown.contains("v3 itself"),
        "{shown}"
    );
}
