//! Dumps, and `.hako` sources compiled by a script that gives whatever answer a test needs.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::client::{Client, codes};
use crate::document::Document;
use crate::project::save;
use crate::samples::{DUMP, SOURCE, VALID, badly_wired};

/// Answers with what the test has put in its folder, and counts its runs. Its fifth argument is the JSON to write.
const STAND_IN: &str = r#"#!/bin/sh
echo >> runs
[ -e hang ] && exec sleep 600
[ -e complaint ] && cat complaint >&2 && exit 1
[ -e answer ] && exec cp answer "$5"
cat dump; echo 'the verifier failed' >&2; exit 1
"#;

fn start(compiler: Value) -> Client {
    let mut client = Client::spawn();
    client.write("bin/hakorune", STAND_IN);
    fs::set_permissions(client.path("bin/hakorune"), fs::Permissions::from_mode(0o755)).unwrap();
    client.write("dump", DUMP);
    client.write("src/app.hako", SOURCE);
    client.initialize(json!({"initializationOptions": {"status": true, "compiler": compiler}}));
    client
}

fn trusting() -> (Client, Document) {
    let mut client = start(json!({"enabled": true, "path": "bin/hakorune"}));
    let source = client.open("src/app.hako", SOURCE);
    (client, source)
}

/// The diagnostics and the status at the end of the next compile.
#[track_caller]
fn outcome(client: &mut Client, source: &Document) -> (Vec<Value>, Value) {
    let mut published = Value::Null;
    let status = loop {
        let mut params = client.wait_for(|message| message["params"]["uri"] == source.uri)["params"].take();
        if params["diagnostics"].is_array() {
            published = params;
        } else if params["compile"]["state"] != "running"
            && (params["compile"]["state"] != "done" || params["compile"]["verdicts"].is_object())
        {
            break params.take();
        }
    };
    // The answers that these tests make up are not meant to do what the source says.
    let all = published["diagnostics"].as_array().unwrap().iter();
    (all.filter(|found| found["code"] != "not-proved").cloned().collect(), status)
}

fn view(client: &mut Client, source: &Document) -> Result<Value, Value> {
    client.try_request("nyllvm/view", json!({"textDocument": source.id(), "kind": "mir"}))
}

fn read(uri: &Value) -> std::io::Result<Document> {
    let uri = uri.as_str().unwrap().to_owned();
    Ok(Document { text: fs::read_to_string(uri.strip_prefix("file://").unwrap())?, uri, version: 0 })
}

#[test]
fn dumps_are_found_and_watched_and_other_mir_files_left_alone() {
    let mut client = Client::spawn();
    client.write("llvm.mir", "--- |\n  define void @f() {\n  bb0:\n    ret void\n  }\n...\n");
    client.write("rustc.mir", "fn main() -> () {\n    bb0: {\n        return;\n    }\n}\n");
    client.write("z.mir", DUMP);
    client.initialize(json!({}));
    assert_eq!(client.expect_on_disk("z.mir", &["not-dominated"])["format"], "dump");
    assert!(client.unread.iter().all(|message| message["params"]["uri"].is_null()), "{:?}", client.unread);
    client.write("z.mir", &DUMP.replace("ret %6", "ret %3"));
    let uri = client.uri("z.mir");
    let status = client.notification("nyllvm/status", |status| status["uri"] == uri);
    assert_eq!((&status["errors"], &status["recompiled"]), (&json!(0), &json!(["main"])));

    let document = client.open("open.mir", DUMP);
    let fault = client.diagnostics(&document).into_iter().find(|it| it["severity"] == 1).unwrap();
    assert_eq!(document.slice(&fault["range"]), "%6");
    let params =
        json!({"textDocument": document.id(), "range": fault["range"], "context": {"diagnostics": []}});
    assert_eq!(client.request("textDocument/codeAction", params), json!([]));
    assert!(
        client.request("nyllvm/view", json!({"textDocument": document.id(), "kind": "asm"}))["map"][0]
            .is_object()
    );
}

#[test]
fn a_fault_is_put_on_the_source_and_linked_to_the_mir() {
    let (mut client, source) = trusting();
    let (diagnostics, status) = outcome(&mut client, &source);
    assert_eq!(codes(&diagnostics), ["not-dominated"]);
    assert_eq!(source.slice(&diagnostics[0]["range"]), "return total");
    assert!(diagnostics[0]["message"].as_str().unwrap().contains("`total`"));
    let link = &diagnostics[0]["relatedInformation"][0]["location"];
    assert_eq!(
        (read(&link["uri"]).unwrap().slice(&link["range"]), &link["uri"]),
        ("%6", &status["compile"]["mir"])
    );

    assert_eq!(view(&mut client, &source).unwrap()["uri"], link["uri"]);
    let functions = client.request("nyllvm/functions", json!({"textDocument": source.id()}));
    assert_eq!(source.slice(&functions["functions"][0]["declaration"]), "main() {");
    let lenses = client.request("textDocument/codeLens", json!({"textDocument": source.id()}));
    let graph = lenses.as_array().unwrap().last().unwrap();
    assert_eq!(
        (source.slice(&graph["range"]), &graph["command"]["arguments"]),
        ("main() {", &json!([source.uri, "main"]))
    );

    client.notify("workspace/didChangeConfiguration", json!({"settings": {"mode": "lenient"}}));
    assert_eq!(outcome(&mut client, &source).0[0]["severity"], 2);
    assert_eq!(fs::read_to_string(client.path("runs")).unwrap().len(), 1);
    client.close(source);
    assert_eq!(client.notification("textDocument/publishDiagnostics", |_| true)["diagnostics"], json!([]));
    assert_eq!(fs::read_dir(client.path("src")).unwrap().count(), 1);
    client.shut_down();
}

#[test]
fn views_follow_each_save_and_a_failed_compile_leaves_no_mir() {
    let (mut client, source) = trusting();
    outcome(&mut client, &source);
    client.write("answer", VALID);
    save(&mut client, &source);
    assert!(view(&mut client, &source).unwrap()["text"].as_str().unwrap().contains("spare"));
    let (diagnostics, status) = outcome(&mut client, &source);
    assert_eq!(
        (codes(&diagnostics), read(&status["compile"]["mir"]).unwrap().text),
        (vec![], VALID.to_owned())
    );
    let diff = client.request("nyllvm/diff", json!({"textDocument": source.id()}));
    assert_eq!(diff["functions"][0], json!({"name": "main", "change": "changed", "proved": false}));

    client.write("complaint", "❌ Parse error: unexpected `}` at line 5\ndid you close it twice?");
    client.write("src/app.hako", &format!("{SOURCE}}}"));
    let refusal = view(&mut client, &source).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("did not compile: Parse error"), "{refusal}");
    let (diagnostics, failed) = outcome(&mut client, &source);
    assert_eq!(
        (codes(&diagnostics), source.slice(&diagnostics[0]["range"])),
        (vec!["compile-failed"], "local total = 0")
    );
    assert_eq!((&failed["compile"]["state"], &failed["functions"]), (&json!("failed"), &json!(0)));
    assert!(diagnostics[0]["message"].as_str().unwrap().ends_with("did you close it twice?"));
    assert!(read(&status["compile"]["mir"]).is_err());

    // Some other program mends the file.
    fs::remove_file(client.path("complaint")).unwrap();
    client.write("src/app.hako", SOURCE);
    assert_eq!(outcome(&mut client, &source).1["functions"], 3);
    client.shut_down();
}

#[test]
fn a_function_that_the_compiler_adds_has_no_declaration() {
    let mut client = start(json!({"enabled": true, "path": "bin/hakorune"}));
    let added =
        ["Main.equals/0", "Main.main/0"].map(|name| format!("define i64 @{name}() {{\nbb0:\n  ret\n}}\n"));
    client.write("dump", &(added.concat() + DUMP));
    let listed =
        client.request("nyllvm/functions", json!({"textDocument": {"uri": client.uri("src/app.hako")}}));
    let declared = listed["functions"].as_array().unwrap().iter().filter(|it| it["declaration"].is_object());
    assert_eq!(Vec::from_iter(declared.map(|it| &it["name"])), ["Main.main/0"]);
}

#[test]
fn the_dump_of_a_source_has_the_counts_of_its_run_at_the_ends_of_lines_and_no_type_twice() {
    let (mut client, source) = trusting();
    let mir = read(&outcome(&mut client, &source).1["compile"]["mir"]).unwrap();
    let item = json!({"uri": mir.uri, "languageId": "hakorune-mir", "version": 0, "text": mir.text});
    client.notify("textDocument/didOpen", json!({"textDocument": item}));
    client.request("nyllvm/run", json!({"textDocument": source.id()}));
    let range = json!({"start": mir.at("bb2:")["position"], "end": mir.at("10: %7")["position"]});
    let hints = client.request("textDocument/inlayHint", json!({"textDocument": mir.id(), "range": range}));
    let hints = hints.as_array().unwrap().iter().map(|it| (mir.offset(&it["position"]), it["label"].clone()));
    let expected = [("bb2:|", "← bb1"), ("bb2:|", "(ran 4×)"), ("%2 Add %3|", "→ 3")];
    assert_eq!(Vec::from_iter(hints), expected.map(|(at, label)| (mir.find(at), json!(label))));
}

#[test]
fn only_a_setting_lets_the_compiler_start() {
    let mut client = start(json!({"path": "bin/hakorune"}));
    client.write("nyllvm.toml", "include = ['*.hako']\ncompiler = 'bin/hakorune'");
    let source = client.open("src/app.hako", SOURCE);
    save(&mut client, &source);
    assert_eq!(outcome(&mut client, &source).1["compile"]["state"], "off");
    assert_eq!(view(&mut client, &source).unwrap_err()["data"], json!({"setting": "compiler.enabled"}));
    client.notification("window/showMessage", |it| {
        it["message"].as_str().unwrap().contains("unknown key `compiler`")
    });
    assert!(!client.path("runs").exists());

    client.notify("workspace/didChangeConfiguration", json!({"settings": {"compiler": {"enabled": true}}}));
    assert!(view(&mut client, &source).is_ok());
    client.shut_down();
}

#[test]
fn a_missing_or_hanging_compiler_names_the_setting_to_change() {
    for (path, setting) in
        [("bin/absent", "`nyllvm.compiler.path`"), ("bin/hakorune", "`nyllvm.compiler.timeout`")]
    {
        let mut client = start(json!({"enabled": true, "path": path, "timeout": 1}));
        client.write("hang", "");
        let source = client.open("src/app.hako", SOURCE);
        let (diagnostics, _) = outcome(&mut client, &source);
        assert!(diagnostics[0]["message"].as_str().unwrap().contains(setting), "{diagnostics:?}");
        client.shut_down();
    }
}

#[test]
fn a_source_is_compared_with_the_mir_that_is_shown_for_it() {
    let mut client = start(json!({"enabled": true, "path": "bin/hakorune"}));
    client.write("dump", &badly_wired());
    let text = include_str!("../../fixtures/sources/last-odd.hako");
    client.write("src/app.hako", text);
    let source = client.open("src/app.hako", text);
    let mir = outcome(&mut client, &source).1["compile"]["mir"].take();
    let found = client.request("nyllvm/compare", json!({"textDocument": source.id()}));
    assert_eq!((&found["verdict"], &found["uri"]), (&json!("different"), &mir));
    assert!(codes(&outcome(&mut client, &source).0).contains(&"runs-differ"));
    assert_eq!(fs::read_to_string(client.path("runs")).unwrap().len(), 1);
}
