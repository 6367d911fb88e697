//! How the server ends, and what it survives.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::client::{Client, codes};
use crate::samples::{VALID, faulty};

fn framed(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

#[test]
fn exit_succeeds_only_after_shutdown() {
    let mut client = Client::start();
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(0));

    let mut client = Client::start();
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(1));
}

#[test]
fn it_ends_when_its_input_is_closed() {
    let mut client = Client::start();
    client.open("a.json", VALID);
    client.send_bytes(b"Content-Length: 100\r\n\r\n{");
    client.stdin = None;
    assert_eq!(client.exit_status(), Some(1));
}

#[test]
fn it_ends_when_its_client_dies_though_the_pipe_stays_open() {
    let mut editor = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let mut client = Client::start_with(json!({"processId": editor.id()}));
    editor.wait().unwrap();
    assert_eq!(client.exit_status(), Some(1));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_one_an_answer() {
    const PARSE_ERROR: i64 = -32700;
    const INVALID_REQUEST: i64 = -32600;
    let mut client = Client::start();
    for (bytes, id, code) in [
        (framed(b"{ not JSON"), json!(null), PARSE_ERROR),
        (framed(b""), json!(null), PARSE_ERROR),
        (framed(b"\xff\xfe"), json!(null), PARSE_ERROR),
        (framed("[".repeat(100_000).as_bytes()), json!(null), PARSE_ERROR),
        (framed(b"[]"), json!(null), INVALID_REQUEST),
        (framed(br#"{"id": "x", "method": 5}"#), json!("x"), INVALID_REQUEST),
        (b"Content-Length: many\r\n\r\n".to_vec(), json!(null), PARSE_ERROR),
        (b"Content-Length: 99999999999999\r\n\r\n".to_vec(), json!(null), PARSE_ERROR),
        (b"Content-Length: 2\r\n\r\n{\"cut\": 1}".to_vec(), json!(null), PARSE_ERROR),
    ] {
        client.send_bytes(&bytes);
        let response = client.wait_for(|message| message.get("error").is_some());
        assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(code)), "{response}");
    }
    assert_eq!(client.try_request("no/such", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(client.try_request("textDocument/hover", json!({"position": 1})).unwrap_err()["code"], -32602);
    client.notify("textDocument/didOpen", json!({"textDocument": 1}));
    let never_opened = json!({"uri": client.uri("never.json"), "version": 2});
    client.notify(
        "textDocument/didChange",
        json!({"textDocument": never_opened, "contentChanges": [{"text": ""}]}),
    );

    let document = client.open("a.json", &faulty());
    assert_eq!(codes(&client.diagnostics(&document)), ["not-dominated"]);
}

#[test]
fn an_edit_with_half_a_surrogate_pair_is_not_lost() {
    let mut client = Client::start();
    let mut document = client.open("a.json", VALID);
    document.version += 1;
    let id = json!({"uri": document.uri, "version": document.version});
    let params = json!({"textDocument": id, "contentChanges": [{"text": faulty().replace("spare", "HALF")}]});
    let message = json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params});
    client.send_bytes(&framed(message.to_string().replace("HALF", r"\ud83d\ude00\ud83d").as_bytes()));
    assert_eq!(codes(&client.diagnostics(&document)), ["not-dominated"]);
    let recompiled = client.status(&document)["recompiled"].take();
    assert!(recompiled.as_array().unwrap().contains(&json!("😀\u{fffd}")), "{recompiled}");
}

#[test]
fn in_a_storm_of_edits_and_cancellations_everything_published_is_true_of_its_version() {
    let mut client = Client::start();
    let mut document = client.open("a.json", VALID);
    let mut requests = Vec::new();
    for _ in 0..500 {
        client.replace(&mut document, r#""ret", "value": 5"#, r#""ret", "value": 3"#);
        requests.push(client.send_request("textDocument/hover", document.at(r#""id": |20"#)));
        client.notify("$/cancelRequest", json!({"id": requests.last()}));
        client.replace(&mut document, r#""ret", "value": 3"#, r#""ret", "value": 5"#);
    }
    let mut last_version = 0;
    while last_version < document.version {
        let published = client.notification("textDocument/publishDiagnostics", |_| true);
        let version = published["version"].as_i64().unwrap();
        assert!(version > last_version);
        assert_eq!(published["diagnostics"].as_array().unwrap().len(), usize::from(version % 2 == 0));
        last_version = version;
    }
    for id in requests {
        match client.response(id) {
            Ok(hover) => assert!(hover["contents"]["value"].as_str().unwrap().contains("777"), "{hover}"),
            Err(error) => assert_eq!(error["code"], -32800),
        }
    }
}

#[test]
fn a_storm_of_views_and_runs_takes_few_threads() {
    let mut client = Client::spawn_as(|command| _ = command.env("RAYON_NUM_THREADS", "1"));
    client.initialize(json!({}));
    let document = client.open("a.json", VALID);
    let ask = |count: usize| {
        let params = json!({"textDocument": document.id(), "kind": (["asm", "ir"][count % 2])});
        client.send_request(["nyllvm/run", "nyllvm/view", "nyllvm/view"][count % 3], params)
    };
    let requests = Vec::from_iter((0..600).map(ask));
    requests.iter().for_each(|id| client.notify("$/cancelRequest", json!({"id": id})));
    requests.into_iter().for_each(|id| drop(client.response(id)));
    let threads = std::fs::read_dir(format!("/proc/{}/task", client.server.id())).unwrap().count();
    assert!(threads < 32, "{threads} threads");
    assert_eq!(client.request("nyllvm/run", json!({"textDocument": document.id()}))["exitCode"], 100);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_stays_level_over_ten_thousand_edits() {
    // One more huge page would look like a leak.
    let mut client = Client::spawn_as(|command| _ = command.env("MIMALLOC_ALLOW_THP", "0"));
    client.initialize(json!({}));
    let mut document = client.open("a.json", VALID);
    let status = format!("/proc/{}/status", client.server.id());
    let mut value = 777;
    let mut kilobytes_after = |edits| {
        for _ in 0..edits {
            client.replace(&mut document, &format!("{value}}}"), &format!("{}}}", value + 1));
            value += 1;
            // As in real typing, some edits are superseded before they are compiled.
            if value % 5 == 2 {
                client.status(&document);
                client.unread.clear();
            }
        }
        let status = std::fs::read_to_string(&status).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.split_whitespace().next().unwrap().parse::<u64>().unwrap()
    };
    let (early, late) = (kilobytes_after(1000), kilobytes_after(9000));
    assert!(late < early + 2048, "from {early} kB to {late} kB");
}
