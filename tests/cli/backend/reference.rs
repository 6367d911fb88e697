//! What a source means, with no compiler: `--emit reference`, and `--run --against` a source.

use crate::support::Project;

const APP: &str =
    "using lib as Lib\nstatic box Main { main(args) { print(Lib.twice(args.length() + 2)) return 3 } }\n";
const LIB: &str =
    "// A library.\nstatic box Tools {\n  twice(n) { return n * 2 }\n  later() { return fn() { 1 } }\n}\n";

fn project() -> Project {
    Project::with("app.hako", APP).and("lib.hako", LIB).and("hako.toml", "[modules]\nlib = \"lib.hako\"\n")
}

#[test]
fn a_program_of_several_files_is_written_as_mir() {
    let project = project();
    let emitted = project.run("app.hako --emit reference -o app.json");
    emitted.failed(0, "warning[cannot-compare]: `Tools.later/0` cannot be translated: it has a lambda");
    emitted.failed(0, "lib.hako:4:20");
    let ran = project.run("--run app.json --against app.hako");
    ran.failed(3, "agree: 1 line");
    assert_eq!(ran.stdout, "4\n");
    let json: serde_json::Value = serde_json::from_slice(&project.read("app.json")).unwrap();
    let twice =
        json["functions"].as_array().unwrap().iter().find(|it| it["name"] == "Tools.twice/1").unwrap();
    assert_eq!(
        (&twice["metadata"]["source_file"], &twice["metadata"]["variables"]["0"]),
        (&"lib.hako".into(), &"n".into())
    );
    assert_eq!(twice["blocks"][0]["instructions"][1]["source_span"], "3:21-3:26");
    project.run("app.json --emit reference").failed(2, "needs a `.hako` source");
}

#[test]
fn a_source_means_the_same_however_it_was_saved() {
    let text = include_str!("../../../fixtures/sources/tour.hako");
    let emitted = |name: &str, text: String| {
        Project::with(name, text).run(&format!("{name} --emit reference")).succeeded().replace(name, "")
    };
    let expected = emitted("a.hako", text.to_owned());
    assert_eq!(emitted("A.HAKO", format!("\u{feff}{}", text.replace('\n', "\r\n"))), expected);
    assert_eq!(emitted("a.hako", text.replace('\n', "\r")), expected);
}

#[test]
fn a_faulty_source_has_no_reference() {
    let outcome = project().and("lib.hako", LIB.replace("n * 2", "n *")).run("app.hako --emit reference");
    outcome.failed(1, "lib.hako:3:25");
    assert_eq!(outcome.stdout, "");
}

#[test]
fn a_comparison_ends_at_what_is_not_translated() {
    let project = project().and("b.hako", "print(1)");
    project.run("b.hako --emit reference -o b.json").succeeded();
    let outcome =
        project.and("app.hako", "using lib as Lib\nLib.later()").run("--run b.json --against app.hako");
    outcome.failed(70, "this function is not translated: it has a lambda");
    outcome.failed(70, "lib.hako:4:20");
}

#[test]
fn the_source_has_the_arguments_of_the_run() {
    let mir = "define ? @main(? %0) {\nbb0:\n  %1 = call_method ArrayBox.length() [recv: %0] [Union]\n  ret %1\n}\n";
    Project::with("a.mir", mir)
        .and("a.hako", "static box Main { main(args) { return args.length() } }")
        .run("--run a.mir --against a.hako -- x y")
        .failed(2, "agree");
}

#[test]
fn where_the_source_stops_the_mir_is_free() {
    let project = Project::with("stops.hako", "print(1); local unused = 1 / 0; print(2)")
        .and("goes.hako", "print(1); print(2); 0");
    project.run("goes.hako --emit reference -o goes.json").succeeded();
    project.run("stops.hako --emit reference -o stops.json").succeeded();
    let outcome = project.run("--run goes.json --against stops.hako");
    outcome.failed(0, "up to where the source stops (division by zero)");
    assert_eq!(outcome.stdout, "1\n2\n");
    project.run("--run stops.json --against goes.hako").failed(71, "runs-differ");
}
