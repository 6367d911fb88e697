//! Quick fixes: each is applied as an editor would apply it.

use serde_json::{Value, json};

use crate::client::{Client, codes};
use crate::common::faulty;
use crate::document::Document;

fn actions(client: &mut Client, document: &Document, range: &Value, only: Value) -> Vec<Value> {
    let params =
        json!({"textDocument": document.id(), "range": range, "context": {"diagnostics": [], "only": only}});
    client.request("textDocument/codeAction", params).as_array().unwrap().clone()
}

fn titles(actions: &[Value]) -> Vec<&str> {
    actions.iter().map(|action| action["title"].as_str().unwrap()).collect()
}

fn cursor(document: &Document, needle: &str) -> Value {
    let position = document.position(document.find(needle));
    json!({"start": position, "end": position})
}

fn apply(client: &mut Client, document: &mut Document, action: &Value) {
    for edit in action["edit"]["changes"][&document.uri].as_array().unwrap().iter().rev() {
        let bytes = document.offset(&edit["range"]["start"])..document.offset(&edit["range"]["end"]);
        client.edit(document, bytes, edit["newText"].as_str().unwrap());
    }
}

/// Applies each choice for the first fault to a fresh copy, sees the fault go, and lists the choices.
fn try_each_fix(client: &mut Client, code: &str, text: &str) -> String {
    let mut listing = format!("{code}\n");
    for choice in 0.. {
        let mut document = client.open(&format!("{code}-{}-{choice}.mir.json", text.len()), text);
        let fault = client.diagnostics(&document).into_iter().find(|fault| fault["code"] == code).unwrap();
        let actions = actions(client, &document, &fault["range"], json!(["quickfix"]));
        let Some(action) = actions.iter().filter(|action| action["diagnostics"][0] == fault).nth(choice)
        else {
            assert!(choice > 0, "{code} has no quick fix");
            break;
        };
        apply(client, &mut document, action);
        let left = client.diagnostics(&document);
        assert!(!codes(&left).contains(&code), "{action}: {left:?}");
        assert!(choice > 0 || left.iter().all(|fault| fault["severity"] != 1), "{action}: {left:?}");
        let mark = if action["isPreferred"] == true { " (preferred)" } else { "" };
        listing += &format!("  {}{mark}\n", action["title"].as_str().unwrap());
    }
    listing
}

#[test]
fn each_quick_fix_removes_its_diagnostic() {
    let codes = "unknown-op duplicate-def missing-terminator after-terminator undefined-value use-before-def \
        not-dominated phi-incoming-not-dominated phi-missing-incoming phi-not-predecessor phi-duplicate-incoming \
        phi-empty phi-in-entry phi-not-first";
    let client = &mut Client::start();
    let mut listing: String =
        codes.split(' ').map(|code| try_each_fix(client, code, &faulty(code))).collect();
    let crossed = faulty("phi-missing-incoming")
        .replace(r#""else": 2"#, r#""else": 3"#)
        .replace("[[1, 1]]", "[[3, 1], [1, 3]]")
        .replace(r#"{"id": 2,"#, r#"{"id": 3, "instructions": [{"op": "copy", "dst": 3, "src": 0}, {"op": "jump", "target": 2}]}, {"id": 2,"#);
    listing += &try_each_fix(client, "phi-incoming-not-dominated", &crossed);
    insta::assert_snapshot!(listing);
}

const THREE_FAULTS: &str = r#"{"note": "箱🙂", "functions": [{"name": "main", "blocks": [{"id": 0, "instructions": [{"op": "copy", "dst": 2, "src": 1}, {"op": "const", "dst": 1, "value": 4},
  {"op": "binop", "dst": 3, "operation": "+", "lhs": 2, "rhs": 8},
  {"op": "ret", "value": 9}
]}]}]}"#;

#[test]
fn the_cursor_may_be_anywhere_in_the_instruction() {
    let client = &mut Client::start();
    let mut document = client.open("a.mir.json", THREE_FAULTS);
    assert_eq!(actions(client, &document, &cursor(&document, "const"), Value::Null), [] as [Value; 0]);
    let offered = actions(client, &document, &cursor(&document, "binop"), Value::Null);
    let whole = "Repair 3 faults in `main`, as `--lenient` would";
    assert_eq!(titles(&offered), ["Use 0 for v8", whole, "Make all safe repairs in this file"]);
    apply(client, &mut document, &offered[1]);
    assert_eq!(client.diagnostics(&document), [] as [Value; 0]);
}

#[test]
fn fix_all_makes_only_the_safe_repairs_even_when_lenient() {
    let client = &mut Client::start_with(json!({"initializationOptions": {"mode": "lenient"}}));
    let mut document = client.open("a.mir.json", THREE_FAULTS);
    let warning = client.diagnostics(&document).remove(1);
    assert_eq!(warning["severity"], 2);
    assert!(warning["message"].as_str().unwrap().contains("v8 is a synthesized zero"), "{warning}");
    assert_eq!(
        actions(client, &document, &warning["range"], Value::Null)[0]["diagnostics"],
        json!([warning])
    );

    let offered = actions(client, &document, &cursor(&document, "note"), json!(["source.fixAll"]));
    assert_eq!((offered.len(), &offered[0]["kind"]), (1, &json!("source.fixAll.nyllvm")));
    apply(client, &mut document, &offered[0]);
    assert_eq!(codes(&client.diagnostics(&document)), ["undefined-value"; 2]);
}

#[test]
fn an_edit_names_its_version_if_the_client_can_check_that() {
    let mut capabilities = crate::client::capabilities();
    capabilities["workspace"] = json!({"workspaceEdit": {"documentChanges": true}});
    let client = &mut Client::start_with(json!({"capabilities": capabilities}));
    let document = client.open("a.mir.json", THREE_FAULTS);
    let offered = actions(client, &document, &cursor(&document, "binop"), Value::Null);
    assert_eq!(
        offered[0]["edit"]["documentChanges"][0]["textDocument"],
        json!({"uri": document.uri, "version": 1})
    );
}

#[test]
fn a_half_typed_function_has_no_fixes() {
    let client = &mut Client::start();
    let mut document = client.open("a.mir.json", THREE_FAULTS);
    client.diagnostics(&document);
    client.replace(&mut document, r#""lhs": 2,"#, r#""lhs": ,"#);
    assert_eq!(
        actions(client, &document, &cursor(&document, "ret"), json!(["quickfix", "source"])),
        [] as [Value; 0]
    );
}

#[test]
fn a_phi_with_many_stale_inputs_gets_a_short_menu() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", &stale_inputs(50));
    let found = actions(&mut client, &document, &cursor(&document, "\"phi"), Value::Null);
    let titles = titles(&found);
    assert_eq!(titles[0], "Take v0 from bb1 instead of bb0");
    assert!(
        titles.len() <= 5 && titles.iter().any(|title| title.starts_with("Repair 50 faults")),
        "{titles:?}"
    );
}

/// One PHI whose inputs each name the block before their predecessor.
fn stale_inputs(count: usize) -> String {
    let block = |id: usize, inst: Value| json!({"id": id, "instructions": [inst]});
    let merge = 2 * count + 1;
    let step = |n: usize| {
        let branch = json!({"op": "branch", "cond": 0, "then": 2 * n + 1, "else": 2 * n + 2});
        [block(2 * n, branch), block(2 * n + 1, json!({"op": "jump", "target": merge}))]
    };
    let phi = json!({"op": "phi", "dst": 1, "incoming": Vec::from_iter((0..count).map(|n| [0, 2 * n]))});
    let ends =
        [block(2 * count, json!({"op": "ret"})), json!({"id": merge, "instructions": [phi, {"op": "ret"}]})];
    let blocks: Vec<_> = (0..count).flat_map(step).chain(ends).collect();
    json!({"functions": [{"params": [0], "blocks": blocks}]}).to_string()
}
