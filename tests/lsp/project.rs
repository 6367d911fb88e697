//! A program of two files, and a compiler that reads both and never numbers its values the same way twice.
//!
//! Where `HAKORUNE_BIN` is set, that is the real one.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;

pub const STAND_IN: &str = include_str!("../../fixtures/sources/stand-in");
pub const APP: &str = include_str!("../../fixtures/sources/using/app.hako");
/// The compiler loses the update before its `break`.
pub const LIB: &str = include_str!("../../fixtures/sources/using/lib.hako");
const MANIFEST: &str = include_str!("../../fixtures/sources/using/hako.toml");

/// The same without that update.
pub fn sound_lib() -> String {
    LIB.replace("last = last + 7 // lost", "print(last)")
}

pub fn install_compiler(client: &Client, script: &str) {
    client.write("bin/next", script);
    fs::set_permissions(client.path("bin/next"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::rename(client.path("bin/next"), client.path("bin/hakorune")).unwrap();
}

/// The program lies in a folder of the workspace, with its manifest. `settings` are added to the usual ones.
pub fn start(lib: &str, settings: Value) -> Client {
    let mut client =
        Client::spawn_as(|server| _ = server.env("NYLLVM_SERVER", env!("CARGO_BIN_EXE_nyllvm-lsp")));
    install_compiler(&client, STAND_IN);
    for (name, text) in [("src/app.hako", APP), ("src/lib.hako", lib), ("src/hako.toml", MANIFEST)] {
        client.write(name, text);
    }
    let mut options = json!({"status": true, "compiler": {"enabled": true, "path": "bin/hakorune"}});
    options.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    client.initialize(json!({"initializationOptions": options}));
    client
}

/// Opens the main file, and waits until it has been compiled and proved.
pub fn opened(lib: &str) -> (Client, Document) {
    let mut client = start(lib, json!({}));
    let app = client.open("src/app.hako", APP);
    settled(&mut client, &app);
    (client, app)
}

/// The status at the end of the next compile and its proofs.
#[track_caller]
pub fn settled(client: &mut Client, source: &Document) -> Value {
    client.notification("nyllvm/status", |status| {
        let compile = &status["compile"];
        let has_ended =
            compile["verdicts"].is_object() || compile["state"] == "failed" || compile["state"] == "off";
        status["uri"] == source.uri && has_ended
    })
}

/// What the client has been told last of a file, without the hints.
pub fn shown(client: &Client, name: &str) -> Vec<Value> {
    let is_about =
        |it: &&Value| it["params"]["uri"] == client.uri(name) && it["params"]["diagnostics"].is_array();
    let last = client.unread.iter().rfind(is_about).and_then(|it| it["params"]["diagnostics"].as_array());
    last.into_iter().flatten().filter(|found| found["severity"] != 4).cloned().collect()
}

pub fn save(client: &mut Client, source: &Document) {
    fs::write(source.uri.strip_prefix("file://").unwrap(), &source.text).unwrap();
    client.notify("textDocument/didSave", json!({"textDocument": source.id()}));
}

pub fn compiles(client: &Client) -> usize {
    fs::read_to_string(client.path("bin/runs")).map_or(0, |runs| runs.lines().count())
}

pub fn ask(client: &mut Client, method: &str, source: &Document) -> Value {
    client.request(method, json!({"textDocument": source.id()}))
}
