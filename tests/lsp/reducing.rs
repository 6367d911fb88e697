//! From a finding to a small source, with a compiler that has planted faults.

use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;
use crate::project::{install_compiler, settled, shown};

const COMPILER: &str = include_str!("../../fixtures/sources/two-faults");
const SOURCE: &str =
    "static box Lib {\n  idle() { return 0 }\n  work(n) {\n    print(\"start\")\n    return n * 7\n  }\n}\n";

/// `on_compile` is what the compiler does first, each time.
fn opened(source: &str, on_compile: &str) -> (Client, Document) {
    let variables = [("NYLLVM_LSP", env!("CARGO_BIN_EXE_nyllvm-lsp")), ("ON_COMPILE", on_compile)];
    let mut client = Client::spawn_as(|server| _ = server.envs(variables));
    install_compiler(&client, COMPILER);
    client.write("app.hako", source);
    let compiler = json!({"enabled": true, "path": "bin/hakorune"});
    client.initialize(json!({"initializationOptions": {"status": true, "compiler": compiler}}));
    let app = client.open("app.hako", source);
    settled(&mut client, &app);
    (client, app)
}

fn actions(client: &mut Client, app: &Document) -> Value {
    let found = shown(client, "app.hako");
    let params =
        json!({"textDocument": app.id(), "range": found[0]["range"], "context": {"diagnostics": found}});
    client.request("textDocument/codeAction", params)
}

#[test]
fn a_miscompile_and_a_crash_each_have_an_action_that_reduces_them() {
    for (source, code) in
        [(SOURCE.to_owned(), "miscompiled"), (SOURCE.replace("start", "boom"), "compiler-crashed")]
    {
        let (mut client, app) = opened(&source, "");
        let mut command = actions(&mut client, &app)[0]["command"].take();
        assert_eq!(command["title"], format!("Reduce this `{code}`"));
        command["workDoneToken"] = "mine".into();
        let file = client.request("workspace/executeCommand", command)["path"].take();
        let small = std::fs::read_to_string(file.as_str().unwrap()).unwrap();
        assert!(small.starts_with(&format!("// {code}: ")) && !small.contains("idle"), "{small}");
        let progress =
            client.notification("$/progress", |it| it["token"] == "mine" && it["value"]["kind"] == "report");
        assert!(progress["value"]["message"].as_str().unwrap().contains("tried"), "{progress}");
    }
}

#[test]
fn a_source_that_is_wrong_by_itself_is_refused() {
    let (mut client, app) = opened(&SOURCE.replace("n * 7", "n * * 7"), "");
    let refusal = client.try_request("nyllvm/reduce", json!({"textDocument": app.id()})).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("the source's own"), "{refusal}");
}

#[test]
fn a_cancelled_reduction_leaves_no_process() {
    let (mut client, app) = opened(SOURCE, "[ $(wc -l < compiles.log) -lt 3 ] || exec sleep 600");
    let id = client.send_request("nyllvm/reduce", json!({"textDocument": app.id()}));
    client.wait_for_children(1);
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.response(id).unwrap_err()["code"], -32800);
    client.wait_for_children(0);
}
