//! Programs that are not open, or whose buffers the editor has not reloaded, are never taken as they were.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::client::{Client, codes};
use crate::samples::{VALID, faulty};

const FAULT: &[&str] = &["not-dominated"];

fn without_workspace() -> Client {
    Client::start_with(json!({"rootUri": null}))
}

fn exit_code(client: &mut Client, name: &str) -> Value {
    client.request("nyllvm/run", json!({"textDocument": {"uri": client.uri(name)}}))["exitCode"].take()
}

#[test]
fn a_request_about_a_closed_file_reads_it_at_that_moment() {
    let mut client = without_workspace();
    let id = json!({"uri": client.uri("a.json")});
    for value in [11, 12] {
        client.write("a.json", &VALID.replace("100", &value.to_string()));
        assert_eq!(exit_code(&mut client, "a.json"), value);
    }
    let cfg = client.request("nyllvm/cfg", json!({"textDocument": id, "function": "main"}));
    assert_eq!((&cfg["uri"], &cfg["blocks"][0]["count"]), (&id["uri"], &json!(1)));

    client.write("a.json", &faulty());
    let functions = client.request("nyllvm/functions", json!({"textDocument": id}))["functions"].take();
    let errors = functions.as_array().unwrap().iter().map(|it| json!([it["name"], it["errors"]]));
    assert_eq!(Value::from_iter(errors), json!([["main", 0], ["pick/1", 1], ["spare", 0]]));

    fs::remove_file(client.path("a.json")).unwrap();
    let refusal = client.try_request("nyllvm/run", json!({"textDocument": id})).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("cannot read"), "{refusal}");
}

#[test]
fn a_followed_file_is_reported_wherever_it_is_until_it_is_let_go() {
    let mut client = without_workspace();
    client.write("target/a.json", VALID);
    client.notify("nyllvm/follow", json!({"uris": [client.uri("target/a.json")]}));
    assert_eq!(client.expect_on_disk("target/a.json", &[])["format"], "json");
    client.write("target/a.json", &faulty());
    assert_eq!(client.expect_on_disk("target/a.json", FAULT)["errors"], 1);
    fs::remove_dir_all(client.path("target")).unwrap();
    assert_eq!(client.expect_on_disk("target/a.json", &[])["format"], Value::Null);
    client.write("target/a.json", &faulty());
    client.expect_on_disk("target/a.json", FAULT);
    client.notify("nyllvm/follow", json!({"uris": []}));
    client.expect_on_disk("target/a.json", &[]);
}

#[test]
fn the_disk_wins_over_a_buffer_only_if_that_has_no_edits_of_its_own() {
    let mut client = without_workspace();
    let returning = |value: i32| VALID.replace("100", &value.to_string());
    client.write("a.json", &returning(11));
    let mut document = client.open("a.json", &returning(11));
    assert_eq!(exit_code(&mut client, "a.json"), 11);

    client.write("a.json", &returning(12));
    client.notification("nyllvm/status", |status| status["outdated"] == true);
    assert_eq!(exit_code(&mut client, "a.json"), 12);

    client.change(&mut document, json!([{"text": returning(12)}]));
    assert_eq!(client.status(&document)["outdated"], false);
    client.write("a.json", &returning(13));
    assert_eq!(exit_code(&mut client, "a.json"), 13);

    client.change(&mut document, json!([{"text": returning(50)}]));
    client.write("a.json", &returning(14));
    assert_eq!(exit_code(&mut client, "a.json"), 50);
}

#[test]
fn a_link_follows_its_target_out_of_the_workspace() {
    let mut client = Client::spawn();
    client.write("outside/a.json", VALID);
    fs::create_dir(client.path("inside")).unwrap();
    symlink("../outside/a.json", client.path("inside/link.json")).unwrap();
    client.initialize(json!({"rootUri": client.uri("inside")}));
    client.expect_on_disk("inside/link.json", &[]);
    client.write("outside/a.json", &faulty());
    client.expect_on_disk("inside/link.json", FAULT);
    fs::remove_file(client.path("outside/a.json")).unwrap();
    client.expect_on_disk("inside/link.json", &[]);
    client.write("outside/a.json", &faulty());
    client.expect_on_disk("inside/link.json", FAULT);
}

#[test]
fn a_file_that_two_paths_reach_is_reported_once() {
    let mut client = Client::spawn();
    client.write("real/b.json", &faulty());
    client.write("real/z.json", &faulty());
    symlink("b.json", client.path("real/a.json")).unwrap();
    symlink("real", client.path("again")).unwrap();
    let folders = ["again", "real"].map(|name| json!({"uri": client.uri(name), "name": name}));
    client.initialize(json!({"workspaceFolders": folders}));
    client.expect_on_disk("real/b.json", FAULT);
    client.expect_on_disk("real/z.json", FAULT);
    assert!(client.unread.iter().all(|message| message["params"]["uri"].is_null()), "{:?}", client.unread);

    let document = client.open("again/a.json", &faulty());
    assert_eq!(codes(&client.diagnostics(&document)), FAULT);
    client.expect_on_disk("real/b.json", &[]);
    client.close(document);
    client.expect_on_disk("again/a.json", &[]);
    client.expect_on_disk("real/b.json", FAULT);
    client.write("again/z.json", VALID);
    client.expect_on_disk("real/z.json", &[]);
}
