//! What is published for an open document.

use serde_json::json;

use crate::client::{Client, codes};
use crate::samples::{VALID, faulty};

/// How many diagnostics a file can show.
const MOST: usize = 500;

#[test]
fn a_fault_is_shown_at_its_token_with_its_evidence_until_it_is_mended() {
    let mut client = Client::start();
    let mut document = client.open("a.json", &faulty());
    let found = client.diagnostics(&document);
    assert_eq!(codes(&found), ["not-dominated"]);
    assert_eq!(found[0]["severity"], 1);
    assert_eq!(document.offset(&found[0]["range"]["start"]), document.find(r#""ret", "value": |3"#));
    assert_eq!(document.slice(&found[0]["range"]), "3");
    assert!(found[0]["message"].as_str().unwrap().contains("\nSTRICT: "), "{found:?}");
    let related = found[0]["relatedInformation"].as_array().unwrap();
    let start = |related: &serde_json::Value| document.offset(&related["location"]["range"]["start"]);
    assert!(related.iter().map(start).any(|start| start == document.find(r#""dst": |3"#)), "{related:?}");

    client.replace(&mut document, r#""ret", "value": 3"#, r#""ret", "value": 5"#);
    assert_eq!(codes(&client.diagnostics(&document)), [""; 0]);
}

#[test]
fn an_unreachable_block_is_a_faded_hint() {
    let mut client = Client::start();
    let text = VALID.replace(r#""value": 6}]}"#, r#""value": 6}]}, {"id": 21, "instructions": []}"#);
    let document = client.open("a.json", &text);
    let found = client.diagnostics(&document);
    assert_eq!(codes(&found), ["unreachable-block"]);
    assert_eq!((&found[0]["severity"], &found[0]["tags"]), (&json!(4), &json!([1])));
}

#[test]
fn a_client_without_related_locations_gets_them_in_the_message() {
    let mut client = Client::start_with(json!({"capabilities": {}}));
    let document = client.open("a.json", &faulty());
    let found = client.diagnostics(&document);
    assert_eq!(found[0].get("relatedInformation"), None);
    assert!(found[0]["message"].as_str().unwrap().contains("\nline 10: "), "{found:?}");
}

#[test]
fn positions_count_in_the_negotiated_encoding() {
    let text = faulty().replace('\n', "").replace("main", "箱😀");
    let before = &text[..text.find(r#""value": 3}"#).unwrap() + r#""value": "#.len()];
    let columns = [
        ("utf-8", before.len()),
        ("utf-16", before.encode_utf16().count()),
        ("utf-32", before.chars().count()),
    ];
    for (encoding, column) in columns {
        let mut client =
            Client::start_with(json!({"capabilities": {"general": {"positionEncodings": [encoding]}}}));
        assert_eq!(client.initialized["capabilities"]["positionEncoding"], encoding);
        let mut document = client.open("a.json", &text);
        let range = client.diagnostics(&document)[0]["range"].clone();
        assert_eq!(range["start"], json!({"line": 0, "character": column}));

        client.change(&mut document, json!([{"range": range, "text": "5"}]));
        assert_eq!(codes(&client.diagnostics(&document)), [""; 0]);
    }
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    let mut client = Client::start();
    let mut document = client.open("a.json", &format!("\u{feff}{}", VALID.replace('\n', "\r\n")));
    client.replace(&mut document, r#""ret", "value": 5"#, r#""ret", "value": 3"#);
    let found = client.diagnostics(&document);
    assert_eq!(document.offset(&found[0]["range"]["start"]), document.find(r#""ret", "value": |3"#));
}

#[test]
fn an_edit_beyond_the_end_is_clamped() {
    let mut client = Client::start();
    let mut document = client.open("a.json", faulty().trim_end().strip_suffix('}').unwrap());
    assert_eq!(codes(&client.diagnostics(&document)), ["json-syntax"]);
    let beyond = json!({"line": 9999, "character": 9999});
    client.change(&mut document, json!([{"range": {"start": beyond, "end": beyond}, "text": "}"}]));
    assert_eq!(codes(&client.diagnostics(&document)), ["not-dominated"]);
}

#[test]
fn other_json_gets_nothing_until_it_becomes_mir_and_then_it_stays_mir() {
    let mut client = Client::start();
    let mut other = client.open("package.json", r#"{"functions": ["blocks"], "#);
    assert_eq!(client.request("textDocument/hover", other.at("functions")), json!(null));
    client.change(&mut other, json!([{"text": faulty()}]));
    assert_eq!(codes(&client.diagnostics(&other)), ["not-dominated"]);
    assert!(client.unread.iter().all(|message| message["params"]["version"] != 1), "{:?}", client.unread);

    client.change(&mut other, json!([{"text": "{}"}]));
    assert_eq!(codes(&client.diagnostics(&other)), ["malformed"]);
}

#[test]
fn a_flood_is_capped_with_a_count_and_errors_come_first() {
    let unreachable = (1..=600).map(|id| json!({"id": id, "instructions": []}));
    let mut blocks: Vec<_> = unreachable.collect();
    blocks.push(json!({"id": 0, "instructions": [{"op": "ret", "value": 9}]}));
    let module = json!({"functions": [{"name": "main", "entry_block": 0, "blocks": blocks}]});
    let mut client = Client::start();
    let document = client.open("a.json", &module.to_string());
    let found = client.diagnostics(&document);
    assert_eq!(codes(&found[MOST - 2..]), ["unreachable-block", "undefined-value", "none"]);
    let message = format!("diagnostics not shown: {} (errors among them: 0)", 601 - MOST);
    assert_eq!(found[MOST]["message"], message);
}
