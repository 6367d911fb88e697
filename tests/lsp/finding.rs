//! Finding a function: workspace symbols and the call hierarchy.

use serde_json::{Value, json};

use crate::client::Client;
use crate::samples::{LOOP, VALID};

fn each(list: &Value, part: impl Fn(&Value) -> Value) -> Value {
    list.as_array().unwrap().iter().map(part).collect()
}

#[test]
fn workspace_symbols_come_from_open_and_closed_files_the_best_first() {
    let mut client = Client::start();
    client.write("loop.json", LOOP);
    client.expect_on_disk("loop.json", &[]);
    let document = client.open("open.json", VALID);
    let mut find = |query: &str| client.request("workspace/symbol", json!({"query": query}));
    let names = |found: Value| each(&found, |it| json!([it["name"], it["containerName"]]));
    assert_eq!(names(find("MAIN")), json!([["main", "open.json"], ["main", "loop.json"]]));
    assert_eq!(names(find("p/")), json!([["step/1", "loop.json"], ["pick/1", "open.json"]]));
    assert_eq!(document.slice(&find("spare")[0]["location"]["range"]), r#""spare""#);
    assert_eq!(find("step")[0]["location"]["range"]["start"], json!({"line": 1, "character": 11}));
}

#[test]
fn the_call_hierarchy_leads_both_ways() {
    let mut client = Client::start();
    let document = client.open("a.json", VALID);
    let mut prepare =
        |at: &str| client.request("textDocument/prepareCallHierarchy", document.at(at))[0].take();
    let (main, pick) = (prepare(r#""value": |41"#), prepare(r#""Global", "name": "|pick"#));
    assert_eq!((&main["name"], &pick["name"]), (&json!("main"), &json!("pick/1")));

    let mut calls = |method: &str, item: &Value, end: &str| {
        let found = client.request(method, json!({"item": item}));
        each(&found, |call| json!([call[end]["name"], document.slice(&call["fromRanges"][0])]))
    };
    assert_eq!(calls("callHierarchy/incomingCalls", &pick, "from"), json!([["main", r#""pick/1""#]]));
    assert_eq!(calls("callHierarchy/outgoingCalls", &main, "to"), json!([["pick/1", r#""pick/1""#]]));
    assert_eq!(calls("callHierarchy/incomingCalls", &main, "from"), json!([]));
}
