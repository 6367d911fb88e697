//! Settings and `nyllvm.toml`, which apply without a restart.

use serde_json::{Value, json};

use crate::client::{Client, codes};
use crate::document::Document;
use crate::samples::{VALID, faulty};

/// MIR with one `unknown-function` warning.
fn with_warning() -> String {
    VALID.replacen("pick/1", "absent/1", 1)
}

fn configure(client: &mut Client, settings: Value) {
    client.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
}

#[track_caller]
fn severities(client: &mut Client, document: &Document) -> Value {
    client.diagnostics(document).iter().map(|diagnostic| diagnostic["severity"].clone()).collect()
}

#[test]
fn levels_apply_to_open_and_closed_files_and_recompile_nothing() {
    let mut client = Client::start();
    client.write("closed.json", &with_warning());
    client.expect_on_disk("closed.json", &["unknown-function"]);
    let document = client.open("open.json", &with_warning());
    assert_eq!(severities(&mut client, &document), json!([2]));
    client.status(&document);

    configure(&mut client, json!({"nyllvm": {"allow": ["unknown-function"]}}));
    assert_eq!(severities(&mut client, &document), json!([]));
    assert_eq!(client.status(&document)["recompiled"], json!([]));
    assert_eq!(client.expect_on_disk("closed.json", &[])["recompiled"], json!([]));

    configure(&mut client, json!({"deny": ["unknown-function"]}));
    assert_eq!(severities(&mut client, &document), json!([1]));
}

#[test]
fn the_mode_is_fetched_from_a_client_that_only_announces_a_change() {
    let mut client = Client::start_with(json!({"capabilities": {"workspace": {"configuration": true}}}));
    let document = client.open("a.json", &faulty());
    assert_eq!(severities(&mut client, &document), json!([1]));
    assert_eq!(client.status(&document)["mode"], "strict");

    client.configuration = json!({"mode": "lenient"});
    configure(&mut client, Value::Null);
    assert_eq!(severities(&mut client, &document), json!([2]));
    assert_eq!(client.status(&document)["mode"], "lenient");
}

#[test]
fn the_strict_flag_wins_over_the_editor() {
    let mut client = Client::spawn_as(|command| _ = command.arg("--strict"));
    client.initialize(json!({"initializationOptions": {"mode": "lenient"}}));
    let document = client.open("a.json", &faulty());
    assert_eq!(severities(&mut client, &document), json!([1]));
}

#[test]
fn watching_can_be_turned_off_and_on() {
    let mut client = Client::start();
    client.write("a.json", &faulty());
    client.expect_on_disk("a.json", &["not-dominated"]);
    configure(&mut client, json!({"nyllvm": {"watch": false}}));
    client.expect_on_disk("a.json", &[]);
    configure(&mut client, json!({"nyllvm": {"watch": true}}));
    client.expect_on_disk("a.json", &["not-dominated"]);
}

#[test]
fn a_wrong_setting_is_named_and_the_rest_apply() {
    let options = json!({"mode": "lax", "allow": ["unknown-function"]});
    let mut client = Client::start_with(json!({"initializationOptions": options}));
    let shown = client.notification("window/showMessage", |_| true);
    let expected = r#"the setting `nyllvm.mode` is ignored: expected "strict" or "lenient", found "lax""#;
    assert_eq!(shown["message"], expected);
    let document = client.open("a.json", &with_warning());
    assert_eq!(codes(&client.diagnostics(&document)), [""; 0]);
}

#[test]
fn the_project_file_is_reloaded_and_the_editor_wins_over_it() {
    let mut client = Client::spawn();
    client.write("nyllvm.toml", "deny = ['unknown-function']");
    client.write("old/a.json", &faulty());
    client.initialize(json!({}));
    client.expect_on_disk("old/a.json", &["not-dominated"]);
    let document = client.open("a.json", &with_warning());
    assert_eq!(severities(&mut client, &document), json!([1]));

    client.write("nyllvm.toml", "allow = ['unknown-function']\nexclude = ['old']");
    assert_eq!(severities(&mut client, &document), json!([]));
    client.expect_on_disk("old/a.json", &[]);

    configure(&mut client, json!({"nyllvm": {"deny": ["unknown-function"]}}));
    assert_eq!(severities(&mut client, &document), json!([1]));

    client.write("nyllvm.toml", "exlude = []");
    let shown = client.notification("window/showMessage", |_| true);
    assert!(shown["message"].as_str().unwrap().contains("nyllvm.toml:1:1: unknown key `exlude`"), "{shown}");
}

#[test]
fn a_wrong_project_file_has_a_diagnostic_until_it_is_mended() {
    let mut client = Client::spawn();
    client.write("nyllvm.toml", "mode = 'strict'\nallow = ['phi-emty']");
    client.initialize(json!({}));
    let uri = client.uri("nyllvm.toml");
    let next = |client: &mut Client| {
        client.notification("textDocument/publishDiagnostics", |params| params["uri"] == uri)["diagnostics"]
            .take()
    };
    let fault = next(&mut client)[0].take();
    assert_eq!(fault["range"]["start"], json!({"line": 1, "character": 9}));
    assert!(fault["message"].as_str().unwrap().contains("did you mean `phi-empty`?"), "{fault}");
    client.write("nyllvm.toml", "allow = ['phi-empty']");
    assert_eq!(next(&mut client), json!([]));
}

#[test]
fn the_status_says_where_the_mode_comes_from_also_for_a_file_that_has_gone() {
    let mut client = Client::start();
    let source = |status: Value| json!([status["mode"], status["modeFrom"], status["project"]["mode"]]);
    let document = client.open("a.json", VALID);
    assert_eq!(source(client.status(&document)), json!(["strict", "default", null]));
    client.write("nyllvm.toml", "mode = 'lenient'");
    assert_eq!(source(client.status(&document)), json!(["lenient", "project", "lenient"]));

    client.write("b.json", &with_warning());
    client.expect_on_disk("b.json", &["unknown-function"]);
    std::fs::remove_file(client.path("b.json")).unwrap();
    assert_eq!(source(client.expect_on_disk("b.json", &[])), json!(["lenient", "project", "lenient"]));

    configure(&mut client, json!({"mode": "strict"}));
    assert_eq!(source(client.status(&document)), json!(["strict", "setting", "lenient"]));
}

#[test]
fn a_project_file_outside_the_workspace_is_followed_too() {
    let mut client = Client::start_with(json!({"rootUri": null}));
    let document = client.open("deep/a.json", &with_warning());
    assert_eq!(severities(&mut client, &document), json!([2]));
    client.write("nyllvm.toml", "deny-warnings = true");
    assert_eq!(severities(&mut client, &document), json!([1]));
}

#[test]
fn what_the_baseline_knows_is_shown_as_known_and_follows_that_file() {
    let mut client = Client::spawn();
    client.write("nyllvm.toml", "baseline = 'ci/known.txt'");
    client.write("ci/known.txt", "../a.json pick/1 not-dominated 1\n");
    client.initialize(json!({}));
    let document = client.open("a.json", &faulty().replacen("pick/1", "absent/1", 1));
    let shown = client.diagnostics(&document);
    assert_eq!(
        (codes(&shown), &shown[1]["severity"]),
        (vec!["unknown-function", "not-dominated"], &json!(3))
    );
    assert!(shown[1]["message"].as_str().unwrap().starts_with("known: v3 is not defined"));
    let status = client.status(&document);
    assert_eq!(json!([status["errors"], status["warnings"], status["known"]]), json!([0, 1, 1]));

    client.write("ci/known.txt", "<<<<<<< HEAD\n");
    assert_eq!(severities(&mut client, &document), json!([2, 1]));
    let uri = client.uri("ci/known.txt");
    client.notification("textDocument/publishDiagnostics", |it| {
        it["uri"] == uri && it["diagnostics"][0].is_object()
    });
}
