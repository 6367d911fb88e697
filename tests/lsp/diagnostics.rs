//! What is published for an open document.

use crate::client::{Client, codes};
use crate::samples::faulty;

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
