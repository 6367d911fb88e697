//! A source knows what it depends on: nothing stale is run or shown, and one save is one compile.

use std::process::Command;

use serde_json::json;

use crate::client::{Client, codes};
use crate::project::{
    LIB, STAND_IN, ask, compiles, install_compiler, opened, save, settled, shown, sound_lib,
};

#[test]
fn a_change_to_an_imported_file_is_compiled_at_once_and_never_run_late() {
    let (mut client, app) = opened(&sound_lib());
    assert_eq!(ask(&mut client, "nyllvm/run", &app)["exitCode"], 42);
    client.write("src/lib.hako", &sound_lib().replace("40", "50"));
    assert_eq!(ask(&mut client, "nyllvm/run", &app)["exitCode"], 52);
    settled(&mut client, &app);

    client.write("src/lib.hako", LIB);
    assert_eq!(settled(&mut client, &app)["errors"], 1);
    assert_eq!(codes(&shown(&client, "src/lib.hako")), ["miscompiled"]);
    client.write("src/lib.hako", &LIB.replace("return 40", "return 40 +"));
    assert_eq!(settled(&mut client, &app)["compile"]["state"], "failed");
    assert!(client.try_request("nyllvm/run", json!({"textDocument": app.id()})).is_err());
    client.write("src/lib.hako", &sound_lib());
    assert_eq!(settled(&mut client, &app)["errors"], 0);
    assert_eq!((shown(&client, "src/lib.hako"), shown(&client, "src/app.hako")), (vec![], vec![]));
    assert_eq!(compiles(&client), 5);
}

#[test]
fn a_change_to_the_manifest_is_followed() {
    let (mut client, app) = opened(&sound_lib());
    client.write("src/other.hako", &sound_lib().replace("40", "60"));
    client.write("src/hako.toml", "[modules]\n\"my.lib\" = \"other.hako\"\n");
    settled(&mut client, &app);
    assert_eq!((ask(&mut client, "nyllvm/run", &app)["exitCode"].take(), compiles(&client)), (json!(62), 2));
}

#[test]
fn a_new_compiler_at_the_same_path_is_asked_at_once() {
    let (mut client, app) = opened(&sound_lib());
    install_compiler(&client, "#!/bin/sh\nkill -ABRT $$\n");
    assert_eq!(settled(&mut client, &app)["compile"]["state"], "failed");
    assert_eq!(codes(&shown(&client, "src/app.hako")), ["compiler-crashed"]);
    install_compiler(&client, STAND_IN);
    assert_eq!(ask(&mut client, "nyllvm/run", &app)["exitCode"], 42);
}

#[test]
fn one_save_is_one_compile_and_the_previous_version_is_the_last_other_program() {
    let (mut client, mut app) = opened(&sound_lib());
    client.replace(&mut app, "+ 2", "+ 19");
    save(&mut client, &app);
    settled(&mut client, &app);
    let edit = ask(&mut client, "nyllvm/diff", &app)["text"].take();
    assert!(edit.as_str().unwrap().contains("19"), "{edit}");

    // This time the watcher sees the save before the editor tells of it.
    client.replace(&mut app, "static box", "// A remark.\nstatic box");
    client.write("src/app.hako", &app.text);
    settled(&mut client, &app);
    client.notify("textDocument/didSave", json!({"textDocument": app.id()}));
    let edit = ask(&mut client, "nyllvm/diff", &app)["text"].take();
    assert!(edit.as_str().unwrap().contains("19"), "{edit}");
    assert_eq!(compiles(&client), 3);
}

#[test]
fn a_save_without_an_edit_keeps_what_was_found() {
    let (mut client, app) = opened(LIB);
    let differs = |client: &Client| {
        ["src/lib.hako", "src/app.hako"]
            .iter()
            .any(|name| codes(&shown(client, name)).contains(&"runs-differ"))
    };
    assert_eq!(ask(&mut client, "nyllvm/compare", &app)["verdict"], "different");
    settled(&mut client, &app);
    assert!(differs(&client));
    save(&mut client, &app);
    settled(&mut client, &app);
    assert!(differs(&client) && compiles(&client) == 2);
    client.write("src/lib.hako", &sound_lib());
    while settled(&mut client, &app)["errors"] != 0 {}
    assert!(!differs(&client));
}

#[test]
fn the_command_line_agrees_from_the_folder_above_the_manifest() {
    let (client, _) = opened(&sound_lib());
    assert_eq!(codes(&shown(&client, "src/app.hako")), [""; 0]);
    let binary = env!("CARGO_BIN_EXE_nyllvm-lsp");
    let mut check = Command::new(binary);
    check.args(["--check", "--compiler", "bin/hakorune", "src/app.hako"]).env("NYLLVM_SERVER", binary);
    let output = check.current_dir(client.path("")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(std::fs::read_to_string(client.path("bin/runs")).unwrap(), "app.hako\napp.hako\n");
}

#[test]
fn the_variable_that_tolerates_null_holds_for_checks_and_runs() {
    let adds_null =
        "define i64 @main() {\nbb0:\n  %1 = const null\n  %2 = const 5\n  %3 = %1 Add %2\n  ret %3\n}\n";
    for (value, warnings, status) in [("0", 1, 70), ("1", 0, 5)] {
        let mut client = Client::spawn_as(|server| _ = server.env("NYASH_VM_TOLERATE_VOID", value));
        client.initialize(json!({}));
        let document = client.open("a.mir", adds_null);
        assert_eq!(client.diagnostics(&document).len(), warnings);
        assert_eq!(ask(&mut client, "nyllvm/run", &document)["exitCode"], status);
    }
}
