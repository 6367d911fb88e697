//! The commands behind the code lenses.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::client::{Client, uri_of};
use crate::samples::{VALID, faulty};

fn execute(client: &mut Client, command: &str, arguments: Value) -> Result<Value, String> {
    let params = json!({"command": format!("nyllvm.{command}"), "arguments": arguments});
    client.try_request("workspace/executeCommand", params).map_err(|error| error["message"].to_string())
}

#[test]
fn an_object_is_written_from_the_buffer() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", VALID);
    for (arguments, name) in [(json!([document.uri]), "a.o"), (json!([document.uri, "out/b.o"]), "out/b.o")] {
        let result = execute(&mut client, "emitObject", arguments).unwrap();
        let object = fs::read(client.path(name)).unwrap();
        assert_eq!(result, json!({"path": client.path(name), "bytes": object.len()}));
        assert!(object.starts_with(b"\x7fELF"));
    }
}

#[test]
fn errors_stop_an_object_unless_the_mode_repairs_them() {
    let mut client = Client::start();
    let document = client.open("a.mir.json", &faulty());
    let command = json!({"command": "nyllvm.emitObject", "arguments": [document.uri]});
    let refusal = client.try_request("workspace/executeCommand", command).unwrap_err();
    assert!(
        refusal["message"].as_str().unwrap().contains("1 error; on line 17, v3 is not defined"),
        "{refusal}"
    );
    assert_eq!(document.slice(&refusal["data"]["location"]["range"]), "3");
    assert!(!client.path("a.o").exists());
    client.notify("workspace/didChangeConfiguration", json!({"settings": {"nyllvm": {"mode": "lenient"}}}));
    execute(&mut client, "emitObject", json!([document.uri])).unwrap();
    assert!(client.path("a.o").exists());
    let shown = client.notification("window/showMessage", |_| true);
    assert!(shown["type"] == 2 && shown["message"].as_str().unwrap().contains("made up 1 zero"), "{shown}");
}

#[test]
fn wrong_arguments_say_what_is_wrong() {
    let mut client = Client::start();
    client.write("a.mir.json", VALID);
    let uri = client.open("a.mir.json", VALID).uri;
    let cases = [
        ("emitObject", json!([uri, "a.mir.json"]), "would replace the input"),
        ("emitObject", json!([]), "takes [uri, outPath?]"),
        ("showGraph", json!([uri]), "takes [uri, function]"),
        ("frobnicate", json!([]), "there is no command"),
    ];
    for (command, arguments, words) in cases {
        let refusal = execute(&mut client, command, arguments).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

/// Runs a command, lets `check` look at its file, and sees that the server removes that when it ends.
fn show(mut client: Client, command: &str, rest: &[&str], check: impl FnOnce(&mut Client, PathBuf)) {
    let uri = client.open("a.mir.json", VALID).uri;
    let result = execute(&mut client, command, json!([&[uri.as_str()], rest].concat())).unwrap();
    let path = PathBuf::from(result["path"].as_str().unwrap());
    check(&mut client, path.clone());
    client.shut_down();
    assert!(!path.exists());
}

#[test]
fn a_view_opens_as_a_temporary_file() {
    show(Client::start(), "showView", &["ir", "spare"], |client, path| {
        assert_eq!(client.notification("window/showDocument", |_| true)["uri"], uri_of(&path));
        assert!(path.ends_with("spare.ll") && fs::read_to_string(path).unwrap().contains("777"));
    });
}

#[test]
fn a_client_that_cannot_open_files_is_told_the_path() {
    show(Client::start_with(json!({"capabilities": {}})), "showGraph", &["pick/1"], |client, path| {
        let message = client.notification("window/showMessage", |_| true);
        assert!(message["message"].as_str().unwrap().ends_with(path.to_str().unwrap()));
        assert!(fs::read_to_string(path).unwrap().contains("f0_bb11 -> f0_bb13"));
    });
}
