//! Files that are not open, and the server's own watcher.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::client::{Client, codes};
use crate::samples::{VALID, faulty};

const FAULT: &[&str] = &["not-dominated"];

/// A server that has finished its first scan, which found a valid `a.json`.
fn watching() -> Client {
    let mut client = Client::spawn();
    client.write("a.json", VALID);
    client.initialize(json!({}));
    client.expect_on_disk("a.json", &[]);
    client
}

#[test]
fn the_first_scan_finds_mir_in_ignored_folders_and_reports_progress() {
    let mut client = Client::spawn();
    client.write(".gitignore", "tmp/\n");
    client.write("package.json", "{ not JSON");
    for name in ["tmp/深 い/a.json", "target/a.json", ".git/a.json", "web/node_modules/a.json"] {
        client.write(name, &faulty());
    }
    client.initialize(json!({}));
    client.expect_on_disk("tmp/深 い/a.json", FAULT);
    client.notification("$/progress", |params| params["value"]["kind"] == "begin");
    client.notification("$/progress", |params| params["value"]["kind"] == "end");
    assert!(client.unread.iter().all(|message| message["params"]["uri"].is_null()), "{:?}", client.unread);
}

#[test]
fn a_rewrite_recompiles_exactly_the_function_that_differs() {
    let mut client = watching();
    client.write("a.json", &faulty());
    assert_eq!(client.expect_on_disk("a.json", FAULT)["recompiled"], json!(["pick/1"]));

    client.write("a.tmp", VALID);
    fs::rename(client.path("a.tmp"), client.path("a.json")).unwrap();
    assert_eq!(client.expect_on_disk("a.json", &[])["recompiled"], json!(["pick/1"]));
}

#[test]
fn files_and_folders_may_come_move_and_go() {
    let mut client = watching();
    client.write("new/deep/b.json", &faulty());
    client.expect_on_disk("new/deep/b.json", FAULT);

    fs::rename(client.path("new"), client.path("moved")).unwrap();
    client.expect_on_disk("new/deep/b.json", &[]);
    client.expect_on_disk("moved/deep/b.json", FAULT);

    client.write("moved/deep/c.json", &faulty());
    client.expect_on_disk("moved/deep/c.json", FAULT);
    fs::remove_file(client.path("moved/deep/c.json")).unwrap();
    client.expect_on_disk("moved/deep/c.json", &[]);
    fs::remove_dir_all(client.path("moved")).unwrap();
    client.expect_on_disk("moved/deep/b.json", &[]);
}

#[test]
fn a_file_caught_half_written_keeps_its_cache() {
    let mut client = watching();
    let text = faulty();
    let mut file = fs::File::create(client.path("a.json")).unwrap();
    file.write_all(&text.as_bytes()[..30]).unwrap();
    client.expect_on_disk("a.json", &["json-syntax"]);
    file.write_all(&text.as_bytes()[30..]).unwrap();
    drop(file);
    assert_eq!(client.expect_on_disk("a.json", FAULT)["recompiled"], json!(["pick/1"]));
}

#[test]
fn an_open_buffer_wins_over_the_disk_until_it_is_closed() {
    let mut client = watching();
    let document = client.open("a.json", VALID);
    assert_eq!(codes(&client.diagnostics(&document)), [""; 0]);
    client.write("a.json", &faulty());
    client.write("later.json", &faulty());
    client.expect_on_disk("later.json", FAULT);
    assert!(client.unread.iter().all(|message| message["params"]["diagnostics"][0].is_null()));

    client.close(document);
    client.expect_on_disk("a.json", FAULT);
}

#[test]
fn closing_a_buffer_that_is_not_on_disk_takes_its_diagnostics_away() {
    let mut client = Client::start();
    let document = client.open("unsaved.json", &faulty());
    assert_eq!(codes(&client.diagnostics(&document)), FAULT);
    client.close(document);
    assert_eq!(client.expect_on_disk("unsaved.json", &[])["functions"], 0);
}

#[test]
fn workspace_folders_may_be_added_and_removed() {
    let mut client = Client::spawn();
    client.write("sub/a.json", &faulty());
    client.initialize(json!({"rootUri": null}));
    let folders = json!([{"uri": client.uri("sub"), "name": "sub"}]);
    client.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": folders, "removed": []}}));
    client.expect_on_disk("sub/a.json", FAULT);
    client.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": folders}}));
    client.expect_on_disk("sub/a.json", &[]);
}

#[test]
fn loops_pipes_and_binary_files_do_not_stop_the_scan() {
    let mut client = Client::spawn();
    symlink(".", client.path("again")).unwrap();
    symlink("loop.json", client.path("loop.json")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(client.path("pipe.json")).status().unwrap().success());
    client.write("binary.mir.json", "\0\u{1}");
    client.write("z.json", &faulty());
    client.initialize(json!({}));
    client.expect_on_disk("binary.mir.json", &["json-syntax"]);
    client.expect_on_disk("z.json", FAULT);
}

#[test]
fn a_thousand_files_may_be_rewritten_at_once() {
    let mut client = watching();
    let names: Vec<_> = (0..1000).map(|number| format!("out/{}/{number:03}.json", number / 100)).collect();
    let module = |ret| json!({"functions": [{"name": "main", "blocks": [{"id": 0, "instructions": [ret]}]}]});
    let rounds = [(json!({"op": "ret", "value": 1}), &["undefined-value"][..]), (json!({"op": "ret"}), &[])];
    for (ret, expected) in rounds {
        names.iter().for_each(|name| client.write(name, &module(ret.clone()).to_string()));
        for name in &names {
            assert_eq!(client.expect_on_disk(name, expected)["functions"], 1);
        }
    }
}
