//! What editors really send, and the little that old ones understand.

use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::client::{Client, codes};
use crate::document::Document;
use crate::samples::{VALID, faulty};

#[test]
fn uris_with_unescaped_brackets_are_understood_and_given_back_as_they_came() {
    let mut client = Client::spawn();
    let root = format!("file://{}", client.path("[a]|^").display());
    client.write("[a]|^/closed.json", &faulty());
    client.initialize(json!({"rootUri": root, "workspaceFolders": [{"uri": root, "name": "a"}]}));
    client.expect_on_disk("[a]|^/closed.json", &["not-dominated"]);

    let document = Document { uri: format!("{root}/[open].json"), text: faulty(), version: 1 };
    let item = json!({"uri": document.uri, "languageId": "json", "version": 1, "text": document.text});
    client.notify("textDocument/didOpen", json!({"textDocument": item}));
    assert_eq!(codes(&client.diagnostics(&document)), ["not-dominated"]);
    let mut params = document.at(r#""dst": |4"#);
    params["newName"] = "9".into();
    assert!(client.request("textDocument/rename", params)["changes"][&document.uri].is_array());
    let command = json!({"command": "nyllvm.showView", "arguments": [document.uri, "mir"]});
    client.request("workspace/executeCommand", command);
    client.shut_down();
}

#[test]
fn every_request_is_answered_and_shutdown_may_have_empty_parameters() {
    let mut client = Client::start();
    assert_eq!(client.try_request("$/unheardOf", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(client.request("shutdown", json!({})), Value::Null);
    client.notify("exit", json!({}));
    assert_eq!(client.exit_status(), Some(0));
}

#[test]
fn a_client_without_code_action_literals_gets_commands() {
    let mut client = Client::start_with(json!({"capabilities": {"workspace": {"applyEdit": true}}}));
    assert_eq!(client.initialized["capabilities"]["codeActionProvider"], true);
    let document = client.open("a.json", &faulty());
    let fault = client.diagnostics(&document).remove(0);
    let params =
        json!({"textDocument": document.id(), "range": fault["range"], "context": {"diagnostics": []}});
    let command = client.request("textDocument/codeAction", params)[0].take();
    assert_eq!((&command["command"], &command["edit"]), (&json!("nyllvm.applyEdit"), &Value::Null));
    client.send_request("workspace/executeCommand", command);
    let asked = client.notification("workspace/applyEdit", |_| true);
    assert!(asked["edit"]["changes"][&document.uri][0]["newText"].is_string(), "{asked}");
}

#[test]
fn a_signal_to_end_leaves_no_temporary_files() {
    let mut client = Client::start();
    let uri = client.open("a.json", VALID).uri;
    let command = json!({"command": "nyllvm.showView", "arguments": [uri, "mir"]});
    let view = PathBuf::from(client.request("workspace/executeCommand", command)["path"].as_str().unwrap());
    let folder = view.ancestors().nth(2).unwrap();
    assert!(Command::new("kill").arg(client.server.id().to_string()).status().unwrap().success());
    assert_eq!((client.exit_status(), folder.exists()), (Some(143), false));
}

#[test]
fn the_log_goes_to_standard_error() {
    let mut client =
        Client::spawn_as(|command| _ = command.env("NYLLVM_LOG", "debug").stderr(Stdio::piped()));
    client.initialize(json!({}));
    let document = client.open("a.json", &faulty());
    client.diagnostics(&document);
    client.shut_down();
    let mut log = String::new();
    client.server.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    for words in ["has started", "textDocument/didOpen", "a.json", "ending with status 0"] {
        assert!(log.contains(words), "{log}");
    }
}
