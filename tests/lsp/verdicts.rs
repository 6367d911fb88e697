//! Working from a source: verdicts, lenses, hovers, and the ways between a statement and its MIR.

use serde_json::{Value, json};

use crate::client::{Client, codes};
use crate::document::Document;
use crate::project::{APP, LIB, ask, compiles, opened, settled, shown, sound_lib, start};

/// The main file and the faulty library, both open, with the MIR as a view.
fn with_library() -> (Client, Document, Document) {
    let mut client = start(LIB, json!({"mirViews": true}));
    let (app, lib) = (client.open("src/app.hako", APP), client.open("src/lib.hako", LIB));
    [&app, &lib].into_iter().for_each(|source| drop(settled(&mut client, source)));
    (client, app, lib)
}

fn mir_of(client: &mut Client, source: &Document) -> Document {
    let text = ask(client, "nyllvm/mir", source)["text"].as_str().unwrap().to_owned();
    Document { uri: source.uri.replace("file://", "nyllvm-compiled:") + ".mir", text, version: 1 }
}

fn lenses_at(client: &mut Client, source: &Document, line: &str) -> Vec<Value> {
    let mut all = ask(client, "textDocument/codeLens", source);
    let here = all.as_array_mut().unwrap().iter_mut().filter(|lens| source.slice(&lens["range"]) == line);
    here.map(|lens| lens["command"].take()).collect()
}

fn hover(client: &mut Client, source: &Document, at: &str) -> String {
    client.request("textDocument/hover", source.at(at))["contents"]["value"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

#[test]
fn a_miscompile_is_marked_once_in_the_imported_file_and_tied_to_the_mir_both_ways() {
    let (mut client, app, lib) = with_library();
    let found = shown(&client, "src/lib.hako");
    assert_eq!((codes(&found), shown(&client, "src/app.hako")), (vec!["miscompiled"], vec![]));
    assert!("last = last + 7".contains(lib.slice(&found[0]["range"])), "{found:?}");
    assert_eq!(found[0]["range"]["start"]["line"], lib.at("last + 7")["position"]["line"]);

    let mir = mir_of(&mut client, &lib);
    let places = found[0]["relatedInformation"].as_array().unwrap();
    assert!(places.iter().any(|place| place["location"]["uri"] == mir.uri), "{places:?}");
    let item = json!({"uri": mir.uri, "languageId": "json", "version": 1, "text": mir.text});
    client.notify("textDocument/didOpen", json!({"textDocument": item}));
    let in_mir = client.diagnostics(&mir).into_iter().find(|it| it["code"] == "miscompiled").unwrap();
    assert_eq!(
        in_mir["relatedInformation"][0]["location"],
        json!({"uri": lib.uri, "range": found[0]["range"]})
    );

    let graph = client.request("nyllvm/cfg", json!({"textDocument": app.id(), "function": "Lib.last/1"}));
    assert_eq!(graph["faults"][0]["code"], "miscompiled");
    client
        .request("workspace/executeCommand", json!({"command": "nyllvm.emitObject", "arguments": [app.uri]}));
}

#[test]
fn each_function_has_its_verdict_and_a_witness_can_be_run() {
    let (mut client, _, lib) = with_library();
    let titles = |lenses: &[Value]| Value::from_iter(lenses.iter().map(|lens| lens["title"].clone()));
    assert_eq!(titles(&lenses_at(&mut client, &lib, "start() {")), json!(["proved", "MIR", "IR", "Graph"]));
    let lenses = lenses_at(&mut client, &lib, "last(limit) {");
    assert_eq!(titles(&lenses), json!(["miscompiled", "Run Witness", "Reduce", "MIR", "IR", "Graph"]));
    assert!(hover(&mut client, &lib, "|last(limit)").contains("miscompiled"));

    let file = client.request("workspace/executeCommand", lenses[1].clone())["path"].take();
    let printed = std::fs::read_to_string(file.as_str().unwrap()).unwrap();
    assert!(printed.starts_with("Lib.last/1 returns ") && printed.contains("its source"), "{printed}");
    let refusal =
        client.try_request("nyllvm/run", json!({"textDocument": lib.id(), "witness": "Lib.start/0"}));
    assert!(refusal.unwrap_err()["message"].as_str().unwrap().contains("not known to be miscompiled"));
}

#[test]
fn the_status_counts_the_verdicts_and_a_lens_says_why_there_is_no_proof() {
    let (mut client, app) = opened(&sound_lib());
    client.write(
        "src/lib.hako",
        &LIB.replace("  start() {", "  twice() {\n    return fn(x) { return x }\n  }\n  start() {"),
    );
    let verdicts = settled(&mut client, &app)["compile"]["verdicts"].take();
    assert_eq!(verdicts, json!({"proved": 2, "miscompiled": 1, "notProved": 1}));
    let lib = Document {
        uri: client.uri("src/lib.hako"),
        text: std::fs::read_to_string(client.path("src/lib.hako")).unwrap(),
        version: 0,
    };
    let title = lenses_at(&mut client, &lib, "twice() {")[0]["title"].take();
    assert!(title.as_str().unwrap().starts_with("not proved: "), "{title}");
}

#[test]
fn a_statement_shows_its_mir_and_ir_and_a_variable_its_phis_also_below_an_edit() {
    let (mut client, _, mut lib) = with_library();
    client.replace(&mut lib, "static box", "// Not saved.\n\nstatic box");
    let statement = hover(&mut client, &lib, "i = i |+ 1");
    assert!(statement.contains("```nyllvm-mir") && statement.contains("```llvm"), "{statement}");
    assert!(statement.contains(" + ") && !statement.contains("PHI of"), "{statement}");
    let variable = hover(&mut client, &lib, "i = |i + 1");
    assert!(variable.contains("The PHI of `i`") && variable.contains("= phi"), "{variable}");
    assert_eq!(hover(&mut client, &lib, "Not |saved"), "");

    assert_eq!(lenses_at(&mut client, &lib, "start() {").len(), 4);
    let line = lib.at("last + 7")["position"]["line"].clone();
    client.notification("textDocument/publishDiagnostics", |it| {
        it["diagnostics"][0]["range"]["start"]["line"] == line
    });
    assert_eq!(compiles(&client), 2);
}

#[test]
fn a_statement_and_its_instructions_lead_to_each_other() {
    let (mut client, app, lib) = with_library();
    let mir = mir_of(&mut client, &app);
    let mut counterparts = |uri: &str, position: &Value| {
        client.request(
            "nyllvm/counterparts",
            json!({"textDocument": app.id(), "uri": uri, "position": position}),
        )
    };
    let there = counterparts(&lib.uri, &lib.at("return |40")["position"]);
    assert_eq!(
        (&there["function"], lib.slice(&there["statement"]["range"])),
        (&json!("Lib.start/0"), "return 40")
    );
    let instructions = there["instructions"].as_array().unwrap();
    assert!(mir.slice(instructions.last().unwrap()).contains("\"ret\""), "{there}");
    assert_eq!(counterparts(&mir.uri, &instructions[0]["start"]), there);
}

#[test]
fn mir_is_proved_against_its_source_with_no_compiler_until_an_imported_file_changes() {
    let (mut client, app) = opened(LIB);
    let text = mir_of(&mut client, &app).text;
    client.close(app);
    client.notify("workspace/didChangeConfiguration", json!({"settings": {"compiler": {"enabled": false}}}));
    client.write("src/app.mir.json", &text);
    let mir = client.open("src/app.mir.json", &text);
    client.diagnostics(&mir);

    let found = ask(&mut client, "nyllvm/compare", &mir);
    assert_eq!((&found["verdict"], &found["function"]), (&json!("different"), &json!("Lib.last/1")));
    assert_eq!(found["diagnostic"]["relatedInformation"][0]["location"]["uri"], client.uri("src/lib.hako"));
    assert!(codes(&client.diagnostics(&mir)).contains(&"miscompiled"));
    client.write("src/lib.hako", &LIB.replace("last = last + 7 // lost", ""));
    assert!(!codes(&client.diagnostics(&mir)).contains(&"miscompiled"));
    let found = ask(&mut client, "nyllvm/compare", &mir);
    assert!(
        found["verdict"] == "same" && found["message"].as_str().unwrap().contains("3 functions"),
        "{found}"
    );
    assert_eq!(compiles(&client), 1);
}

#[test]
fn a_diff_puts_what_is_proved_to_mean_the_same_last() {
    let (mut client, app) = opened(&sound_lib());
    client
        .write("src/lib.hako", &sound_lib().replace("return 40", "return 30 + 10").replace("i < 5", "i < 6"));
    let diff = ask(&mut client, "nyllvm/diff", &app);
    let expected = [("Lib.last/1", false), ("Lib.start/0", true)];
    let expected =
        expected.map(|(name, proved)| json!({"name": name, "change": "changed", "proved": proved}));
    assert_eq!(diff["functions"], json!(expected));
    let text = diff["text"].as_str().unwrap();
    assert!(text.find("@@ differs: ").unwrap() < text.find("@@ proved to mean the same").unwrap(), "{text}");
}
