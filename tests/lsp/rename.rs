//! Renaming values and blocks.

use serde_json::json;

use crate::client::Client;

/// `V` and `B` stand for each mention of one value and of one block. Both are 7, like some bystanders.
const TEMPLATE: &str = r#"{"functions": [
  {"name": "f", "params": [0], "blocks": [
    {"id": 1, "instructions": [{"op": "phi", "dst": 2, "incoming": [[V, B]]}, {"op": "jump", "target": B}],
     "terminator": {"op": "jump", "target": B}},
    {"id": B, "instructions": [
      {"op": "const", "dst": 3, "value": {"type": "i64", "value": 7}},
      {"op": "binop", "dst": V, "operation": "+", "lhs": 3, "rhs": 0},
      {"op": "jump", "target": 1}]}],
   "metadata": {"value_types": {"V": "i64"}, "exact_numeric_binary_op_routes": [{"dst": V, "declared_type": "u8"}]}},
  {"name": "g", "params": [7], "blocks": [{"id": 7, "instructions": [{"op": "ret", "value": 7}]}]}],
 "cfg": {"functions": [
  {"name": "f", "entry_block": B, "blocks": [{"id": 1, "successors": [B]}, {"id": B, "successors": [1]}]},
  {"name": "g", "entry_block": 7, "blocks": [{"id": 7, "successors": []}]}]}}"#;

fn module(value: u32, block: u32) -> String {
    TEMPLATE.replace('V', &value.to_string()).replace('B', &block.to_string())
}

/// The text after the rename, or the reason for refusing it.
fn rename(text: &str, place: &str, name: &str) -> Result<String, String> {
    let mut client = Client::start();
    let document = client.open("a.mir.json", text);
    let mut params = document.at(place);
    params["newName"] = name.into();
    let edit =
        client.try_request("textDocument/rename", params).map_err(|error| error["message"].to_string())?;
    let mut text = text.to_owned();
    for edit in edit["changes"][&document.uri].as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|end| document.offset(&edit["range"][end]));
        text.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    Ok(text)
}

#[test]
fn a_value_takes_its_metadata_along() {
    assert_eq!(rename(&module(7, 7), "[[|7", "v50"), Ok(module(50, 7)));
}

#[test]
fn a_block_takes_the_modules_cfg_along() {
    assert_eq!(rename(&module(7, 7), r#""target": |7"#, "bb60"), Ok(module(7, 60)));
}

#[test]
fn a_block_that_is_a_key_keeps_its_prefix() {
    let text = r#"{"functions": [{"blocks": {"bb3": {"instructions": [{"op": "jump", "target": 3}]}}}]}"#;
    assert_eq!(rename(text, "bb3", "12"), Ok(text.replace('3', "12")));
}

#[test]
fn what_would_change_the_meaning_is_refused() {
    let implied = r#"{"functions": [{"name": "f/2", "blocks": [{"id": 0, "instructions": [
        {"op": "copy", "dst": 0, "src": 1}, {"op": "ret", "value": 0}]}]}]}"#;
    let cases = [
        (module(7, 7), "[[|7", "3", "v3 is already in use"),
        (module(7, 7), r#""target": |7"#, "1", "bb1 is already in use"),
        (module(7, 7), "[[|7", "sum", "`sum` is not an id"),
        (module(7, 7), "binop", "9", "only the id of a value or of a block"),
        (module(7, 7).replace("binop", "bnop"), "[[|7", "9", "cannot be read"),
        (implied.to_owned(), r#""src": |1"#, "9", "whose id is implied"),
        (implied.to_owned(), r#""dst": |0"#, "9", "which values are the parameters"),
    ];
    for (text, place, name, words) in cases {
        let refusal = rename(&text, place, name).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_capable_client_gets_the_range_first_and_a_versioned_edit() {
    let capabilities = json!({"workspace": {"workspaceEdit": {"documentChanges": true}}});
    let mut client = Client::start_with(json!({"capabilities": capabilities}));
    let document = client.open("a.mir.json", &module(123, 7));
    let mut params = document.at("1|23");
    assert_eq!(document.slice(&client.request("textDocument/prepareRename", params.clone())), "123");
    params["newName"] = "9".into();
    let edit = client.request("textDocument/rename", params);
    assert_eq!(edit["documentChanges"][0]["textDocument"], json!({"uri": document.uri, "version": 1}));
}
