//! Optimised views and objects are made in child processes, which the server outlives, shares and ends.

use std::process::Command;

use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;
use crate::samples::VALID;

fn ask(client: &mut Client, document: &Document, kind: &str) -> i64 {
    client.send_request("nyllvm/view", json!({"textDocument": document.id(), "kind": kind}))
}

fn signal(name: &str, process: &str) {
    assert!(Command::new("kill").args([name, process]).status().unwrap().success());
}

/// A server whose view is held up, however fast the machine, because the process that makes it is stopped.
fn held_up() -> (Client, Document, i64, String) {
    let call = |id| json!({"op": "externcall", "func": "print", "args": [id]});
    let add = |id| json!({"op": "binop", "dst": id + 1, "operation": "*", "lhs": id, "rhs": 0});
    let insts: Vec<_> = (0..3000).flat_map(|id| [add(id), call(id)]).chain([json!({"op": "ret"})]).collect();
    let module =
        json!({"functions": [{"name": "f", "params": [0], "blocks": [{"id": 0, "instructions": insts}]}]});
    let mut client = Client::start();
    let document = client.open("a.json", &module.to_string());
    let request = ask(&mut client, &document, "asm");
    let child = client.wait_for_children(1).remove(0);
    // Until it has become a program of its own, the server waits for it.
    while !std::fs::read_to_string(format!("/proc/{child}/cmdline")).unwrap().contains("nyllvm-worker") {
        std::thread::yield_now();
    }
    signal("-STOP", &child);
    (client, document, request, child)
}

#[test]
fn views_share_one_compilation_which_ends_with_the_last_of_them() {
    let (mut client, document, first, child) = held_up();
    let second = ask(&mut client, &document, "asm");
    client.request("nyllvm/view", json!({"textDocument": document.id(), "kind": "mir"}));
    client.notify("$/cancelRequest", json!({"id": first}));
    assert_eq!(client.response(first).unwrap_err()["code"], -32800);
    client.request("nyllvm/view", json!({"textDocument": document.id(), "kind": "mir"}));
    assert_eq!(client.wait_for_children(1), [child]);
    client.notify("$/cancelRequest", json!({"id": second}));
    client.wait_for_children(0);
}

#[test]
fn a_crash_of_llvm_costs_one_view() {
    let (mut client, _, request, child) = held_up();
    signal("-KILL", &child);
    let refusal = client.response(request).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().starts_with("LLVM could not compile"), "{refusal}");
    let other = client.open("b.json", VALID);
    let request = ask(&mut client, &other, "asm");
    assert_ne!(client.response(request).unwrap()["map"][0], Value::Null);
}

#[test]
fn half_typed_text_is_compiled_as_it_last_was() {
    let mut client = Client::start();
    let mut document = client.open("a.json", VALID);
    client.diagnostics(&document);
    client.replace(&mut document, r#""dst": 6,"#, r#""dst": ,"#);
    let request = ask(&mut client, &document, "optimized");
    let text = client.response(request).unwrap()["text"].take();
    assert!(
        ["777", "last readable version"].iter().all(|part| text.as_str().unwrap().contains(part)),
        "{text}"
    );
}
