//! Which flags go with which mode, and what `--function` selects.

use serde_json::json;

use crate::support::{Project, VALID, module};

#[test]
fn a_flag_that_its_mode_would_ignore_is_refused() {
    let project = Project::with("a.json", VALID);
    for (args, status, flag) in [
        ("--check a.json -O2", 2, "-O"),
        ("--check a.json --target aarch64", 2, "--target"),
        ("--check a.json --nyrt lib", 2, "--nyrt"),
        ("a.json --emit mir --export main", 2, "--export"),
        ("a.json --baseline known", 2, "--baseline"),
        ("a.json --against a.json --fold", 2, "--fold"),
        ("a.json --interpret", 2, "--interpret"),
        ("--explain --format json", 2, "--format"),
        ("--stdio --compiler hakorune", 2, "--compiler"),
        ("--run a.json --interpret -O0", 125, "-O"),
        ("--run a.json -o a.o", 125, "-o"),
    ] {
        project.run(args).failed(status, &format!("{flag} goes with"));
    }
    project.run("--in a.json --emit obj --out a.o --nyrt lib --libs -lm --driver harness").succeeded();
}

fn three_functions(result: i64) -> String {
    let body = json!([{"op": "const", "dst": 0, "value": {"type": "i64", "value": result}}, {"op": "ret", "value": 0}]);
    let function = |name| json!({"name": name, "blocks": [{"id": 0, "instructions": body}]});
    json!({"functions": (["Heap.take/0", "main", "Heap.give/0"].map(function))}).to_string()
}

#[test]
fn a_glob_selects_all_that_match() {
    let project = Project::with("a.json", three_functions(1)).and("b.json", three_functions(2));
    for mode in ["--emit mir", "--emit dot", "--emit json", "--emit ir", "--emit asm", "--against b.json"] {
        let text = project.run(&format!("a.json {mode} --function Heap*")).stdout;
        assert!(
            text.contains("Heap.take") && text.contains("Heap.give") && !text.contains("main"),
            "{mode}: {text}"
        );
    }
    project.run("a.json --emit mir --function Heap").failed(2, "the glob `*Heap*` means them all");
}

#[test]
fn a_comparison_says_how_much_ran_and_fails_if_nothing_did() {
    let idle = [
        json!({"op": "const", "dst": 0, "value": {"type": "void", "value": 0}}),
        json!({"op": "ret", "value": 0}),
    ];
    let project = Project::with("a.json", three_functions(0))
        .and("idle.json", module("main", idle))
        .and("library.json", module("Heap.take/0", [json!({"op": "ret"})]))
        .and("empty.json", r#"{"functions": []}"#);
    for (name, status, words) in [
        ("a.json", 0, "1 of 3 functions ran"),
        ("idle.json", 70, "nothing was compared"),
        ("library.json", 70, "nothing was compared"),
        ("empty.json", 70, "nothing was compared"),
    ] {
        project.run(&format!("--run {name} --compare -O0")).failed(status, words);
        project.run(&format!("--run {name} --against {name}")).failed(status, words);
    }
}
