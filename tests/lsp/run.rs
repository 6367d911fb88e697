//! `nyllvm/run`, and the counts that it leaves behind.

use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;
use crate::samples::VALID;

/// Prints 0, 1 and 2, and returns 3.
const COUNT: &str = r#"{"functions": [{"name": "main", "blocks": [
  {"id": 0, "instructions": [
    {"op": "const", "dst": 1, "value": {"type": "i64", "value": 0}},
    {"op": "const", "dst": 2, "value": {"type": "i64", "value": 1}},
    {"op": "const", "dst": 3, "value": {"type": "i64", "value": 3}},
    {"op": "jump", "target": 1}]},
  {"id": 1, "instructions": [
    {"op": "phi", "dst": 4, "incoming": [[1, 0], [5, 1]]},
    {"op": "externcall", "func": "print", "args": [4]},
    {"op": "binop", "dst": 5, "operation": "+", "lhs": 4, "rhs": 2},
    {"op": "compare", "dst": 6, "operation": "<", "lhs": 5, "rhs": 3},
    {"op": "branch", "cond": 6, "then": 1, "else": 2}]},
  {"id": 2, "instructions": [{"op": "ret", "value": 5}]}]}]}"#;

fn endless() -> String {
    COUNT.replace(r#""cond": 6"#, r#""cond": 2"#)
}

fn run(client: &mut Client, document: &Document) -> Value {
    client.request("nyllvm/run", json!({"textDocument": document.id()}))
}

fn hints(client: &mut Client, document: &Document) -> Vec<(usize, String)> {
    let range = json!({"start": document.position(0), "end": document.position(document.text.len())});
    let hints =
        client.request("textDocument/inlayHint", json!({"textDocument": document.id(), "range": range}));
    let hint =
        |hint: &Value| (document.offset(&hint["position"]), hint["label"].as_str().unwrap().to_owned());
    hints.as_array().unwrap().iter().map(hint).filter(|(_, label)| label.contains(['=', '×'])).collect()
}

fn counts(client: &mut Client, document: &Document, function: &str) -> Value {
    let cfg = client.request("nyllvm/cfg", json!({"textDocument": document.id(), "function": function}));
    let counts =
        |key: &str| Value::from_iter(cfg[key].as_array().unwrap().iter().map(|it| it["count"].clone()));
    json!({"blocks": counts("blocks"), "edges": counts("edges")})
}

#[test]
fn a_run_gives_the_output_and_leaves_counts_until_the_text_changes() {
    let capabilities = json!({"workspace": {"inlayHint": {"refreshSupport": true}}});
    let mut client = Client::start_with(json!({"capabilities": capabilities}));
    let mut document = client.open("a.json", COUNT);
    let result = run(&mut client, &document);
    assert_eq!(result, json!({"stdout": "0\n1\n2\n", "stderr": "", "exitCode": 3, "truncated": false}));
    client.notification("workspace/inlayHint/refresh", |_| true);

    let expected = [
        (r#""id": 0|"#, "(ran 1×)"),
        (r#""id": 1|"#, "(ran 3×)"),
        (r#""dst": 4|"#, "= 2"),
        (r#""dst": 5|"#, "= 3"),
        (r#""dst": 6|"#, "= false"),
        (r#""id": 2|"#, "(ran 1×)"),
    ];
    assert_eq!(
        hints(&mut client, &document),
        expected.map(|(at, label)| (document.find(at), label.to_owned()))
    );
    assert_eq!(counts(&mut client, &document, "main"), json!({"blocks": [1, 3, 1], "edges": [1, 2, 1]}));

    client.replace(&mut document, r#""value": 3"#, r#""value": 9"#);
    assert_eq!(hints(&mut client, &document), []);
    assert_eq!(counts(&mut client, &document, "main")["blocks"], json!([null, null, null]));
}

#[test]
fn what_did_not_run_counts_zero_and_parameters_show_their_values() {
    let mut client = Client::start();
    let document = client.open("a.json", VALID);
    assert_eq!(run(&mut client, &document)["exitCode"], 100);
    assert_eq!(
        counts(&mut client, &document, "pick/1"),
        json!({"blocks": [1, 1, 0, 1], "edges": [1, 0, 1, 0]})
    );
    assert_eq!(counts(&mut client, &document, "spare")["blocks"], json!([0]));
    assert!(hints(&mut client, &document).contains(&(document.find(r#""params": [0|"#), "= 41".to_owned())));
}

#[test]
fn a_fault_is_reported_under_the_name_of_the_document() {
    let mut client = Client::start();
    let document = client.open("my file.json", &COUNT.replace("[[1, 0], [5, 1]]", "[[1, 0]]"));
    let result = run(&mut client, &document);
    assert_eq!((&result["stdout"], &result["exitCode"]), (&json!("0\n"), &json!(70)));
    let stderr = result["stderr"].as_str().unwrap();
    assert!(stderr.contains("error[phi-missing-incoming]") && stderr.contains("my file.json:8:"), "{stderr}");
    assert!(stderr.contains("see the Problems panel"), "{stderr}");
    assert_eq!(counts(&mut client, &document, "main")["edges"], json!([1, 1, 0]));
}

#[test]
fn a_program_cannot_read_or_write_the_protocol_stream() {
    let print = r#"{"op": "externcall", "func": "print", "args": [4]}"#;
    let meddle = r#"{"op": "externcall", "func": "readLine", "args": [], "dst": 8},
        {"op": "const", "dst": 7, "value": {"type": "string", "value": "Content-Length: 9\r\n"}},
        {"op": "binop", "dst": 9, "operation": "+", "lhs": 7, "rhs": 8},
        {"op": "externcall", "func": "print", "args": [9]}"#;
    let mut client = Client::start();
    let document = client.open("a.json", &COUNT.replace(print, meddle));
    assert_eq!(run(&mut client, &document)["stdout"], "Content-Length: 9\r\n\n".repeat(3));
}

#[test]
fn endless_output_is_cut_short() {
    let long = format!(r#"{{"type": "string", "value": "{}"}}"#, "x".repeat(4000));
    let text = endless().replace(r#"{"type": "i64", "value": 0}"#, &long);
    let mut client = Client::start();
    let document = client.open("a.json", &text.replace(r#""operation": "<""#, r#""operation": "==""#));
    let result = client
        .request("nyllvm/run", json!({"textDocument": document.id(), "maxSteps": 2000, "stream": "mine"}));
    let last = client.notification("nyllvm/output", |output| output["cut"] == true);
    let last = last["text"].as_str().unwrap();
    assert!(last.ends_with('\n') || !last.contains('\n'));
    assert_eq!((result["stdout"].as_str().unwrap().len(), &result["truncated"]), (1 << 20, &json!(true)));
    let stderr = result["stderr"].as_str().unwrap();
    assert!(stderr.contains("still running after 2000 steps") && stderr.contains("`nyllvm.run.maxSteps`"));
}

#[test]
fn output_is_streamed_while_the_program_hangs() {
    let hangs = COUNT.replace(r#"{"op": "ret", "value": 5}"#, r#"{"op": "jump", "target": 2}"#);
    let mut client = Client::start();
    let document = client.open("a.json", &hangs);
    let params = json!({"textDocument": document.id(), "maxSteps": u64::MAX, "stream": "mine"});
    let id = client.send_request("nyllvm/run", params);
    let mut printed = String::new();
    while printed != "0\n1\n2\n" {
        let output =
            client.notification("nyllvm/output", |it| it["token"] == "mine" && it["stream"] == "stdout");
        printed += output["text"].as_str().unwrap();
    }
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.response(id).unwrap_err()["code"], -32800);
}

#[test]
fn cancelling_ends_the_process() {
    let mut client = Client::start();
    let document = client.open("a.json", &endless());
    let id = client.send_request("nyllvm/run", json!({"textDocument": document.id(), "maxSteps": u64::MAX}));
    client.wait_for_children(1);
    assert_eq!(counts(&mut client, &document, "main")["blocks"][0], Value::Null);
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.response(id).unwrap_err()["code"], -32800);
    client.wait_for_children(0);
}

#[test]
fn a_run_reads_beside_the_document_and_writes_only_when_allowed() {
    const APPENDS: &str = r#"{"functions": [{"name": "main", "blocks": [{"id": 0, "instructions": [
        {"op": "newbox", "dst": 1, "type": "FileBox"},
        {"op": "const", "dst": 2, "value": "log"}, {"op": "const", "dst": 3, "value": "a"},
        {"op": "boxcall", "box": 1, "method": "open", "args": [2, 3]},
        {"op": "boxcall", "box": 1, "method": "write", "args": [3]},
        {"op": "boxcall", "box": 1, "method": "open", "args": [2]},
        {"op": "boxcall", "dst": 4, "box": 1, "method": "read", "args": []},
        {"op": "print", "value": 4}, {"op": "ret"}]}]}]}"#;
    let mut client = Client::start();
    let document = client.open("a.mir.json", APPENDS);
    let log = client.path("log");
    std::fs::write(&log, "old ").unwrap();

    let result = run(&mut client, &document);
    assert_eq!(result["stdout"], "old a\n");
    assert!(result["stderr"].as_str().unwrap().contains("nyllvm.run.writeFiles"), "{result}");
    assert_eq!(std::fs::read_to_string(&log).unwrap(), "old ");

    let result = client.request("nyllvm/run", json!({"textDocument": document.id(), "writeFiles": true}));
    assert_eq!(result["stderr"], "");
    assert_eq!(std::fs::read_to_string(&log).unwrap(), "old a");
}
