//! The command line, an open document and a closed file say the same of the same text.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::client::Client;

/// The code, line and first words of each error and warning.
fn gist(diagnostics: &Value) -> Vec<Value> {
    let shown = diagnostics.as_array().unwrap().iter().filter(|found| found["severity"] != 4);
    let gist = |found: &Value| {
        let line = found["range"]["start"]["line"]
            .as_u64()
            .map_or(found["start"]["line"].clone(), |it| json!(it + 1));
        json!([found["code"], line, found["message"].as_str().unwrap().lines().next()])
    };
    shown.map(gist).collect()
}

#[test]
fn on_every_faulty_example_in_both_modes() {
    for mode in ["strict", "lenient"] {
        let mut client = Client::start_with(json!({"initializationOptions": {"mode": mode}}));
        for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/diagnostics/faulty")).unwrap()
        {
            let (name, path) =
                file.map(|file| (file.file_name().into_string().unwrap(), file.path())).unwrap();
            let text = fs::read_to_string(&path).unwrap();
            let mut check = Command::new(env!("CARGO_BIN_EXE_nyllvm-lsp"));
            let output = check.args(["--check", "--format=json", &format!("--{mode}")]).arg(path).output();
            let expected =
                gist(&serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()["diagnostics"]);

            client.write(&name, &text);
            let uri = client.uri(&name);
            let closed =
                client.notification("textDocument/publishDiagnostics", |params| params["uri"] == uri);
            assert_eq!(gist(&closed["diagnostics"]), expected, "{name}, closed");
            let document = client.open(&name, &text);
            assert_eq!(gist(&client.diagnostics(&document).into()), expected, "{name}, open");
        }
    }
}
