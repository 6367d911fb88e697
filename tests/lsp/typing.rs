//! What a source's buffer gets with no compiler and no trust.

use serde_json::{Value, json};

use crate::client::{Client, codes};
use crate::document::Document;
use crate::project::{APP, LIB, ask, compiles, start};

fn untrusted() -> Client {
    start(LIB, json!({"compiler": {"enabled": false, "path": "bin/hakorune"}}))
}

#[track_caller]
fn expect(client: &mut Client, source: &Document, expected: &[&str]) -> Value {
    client.unread.clear();
    let is_it =
        |it: &Value| it["uri"] == source.uri && codes(it["diagnostics"].as_array().unwrap()) == expected;
    client.notification("textDocument/publishDiagnostics", is_it)["diagnostics"].take()
}

#[test]
fn syntax_errors_and_lost_imports_come_and_go_as_one_types() {
    let mut client = untrusted();
    let mut app = client.open("src/app.hako", APP);
    client.replace(&mut app, "Lib.last(3))", "\"箱😀\" + * 3)");
    let fault = expect(&mut client, &app, &["source-syntax"]);
    assert_eq!(app.slice(&fault[0]["range"]), "*");
    client.replace(&mut app, "* 3", "3");
    expect(&mut client, &app, &[]);

    client.replace(&mut app, "my.lib", "my.other");
    let fault = expect(&mut client, &app, &["import-failed"]);
    assert_eq!(fault[0]["range"]["start"]["line"], 0);
    client.write("src/hako.toml", "[modules]\n\"my.other\" = \"lib.hako\"\n");
    expect(&mut client, &app, &[]);
    assert_eq!(compiles(&client), 0);
}

#[test]
fn a_source_has_an_outline_and_a_using_leads_to_its_file() {
    let mut client = untrusted();
    let (app, mut lib) = (client.open("src/app.hako", APP), client.open("src/lib.hako", LIB));
    client.replace(&mut lib, "return 40", "return 40 +");
    let outline = ask(&mut client, "textDocument/documentSymbol", &lib);
    let methods = outline[0]["children"].as_array().unwrap();
    assert_eq!((&outline[0]["name"], &methods[1]["detail"]), (&json!("Lib"), &json!("(limit)")));
    assert_eq!(Vec::from_iter(methods.iter().map(|it| lib.slice(&it["selectionRange"]))), ["start", "last"]);

    assert_eq!(client.request("textDocument/definition", app.at("my.|lib"))[0]["uri"], lib.uri);
    assert_eq!(client.request("textDocument/definition", app.at("|static")), Value::Null);
}
