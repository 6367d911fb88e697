//! Syntax trees as input. `fixtures/sources` has each tree beside the source that it was parsed from.

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

pub const LAST_ODD: &str = include_str!("../../../fixtures/sources/last-odd.ast.json");
const TOUR: &str = include_str!("../../../fixtures/sources/tour.ast.json");

fn run(tree: impl AsRef<[u8]>, flags: &str) -> Outcome {
    Project::with("a.ast.json", tree).run(&format!("a.ast.json {flags}"))
}

fn script(statements: Value) -> String {
    json!({"kind": "Program", "statements": statements}).to_string()
}

#[test]
fn every_kind_of_node_means_what_the_language_says() {
    let expected = "10|-2.5|1|null|say 0|false|say 2|true|true|plus|one|7|2|true|Plain()1|cleanup|early|late|cleanup|end|";
    for flags in ["--run --interpret", "--run -O0"] {
        let Outcome { status, stdout, stderr } = run(TOUR, flags);
        assert_eq!((status, &*stdout.replace('\n', "|"), &*stderr), (11, expected, ""));
    }
}

#[test]
fn variables_keep_their_names() {
    let mir = run(LAST_ODD, "--emit mir").succeeded();
    assert!(mir.lines().any(|line| line.contains("= phi [") && line.ends_with("; last")), "{mir}");
    let trace = run(LAST_ODD, "--run --trace --value last").stderr;
    assert!(trace.contains("(last) = 9\n") && !trace.contains("v7 = v5 < v6"), "{trace}");
}

#[test]
fn a_tree_can_be_written_as_json_that_does_the_same() {
    let project = Project::with("a.ast.json", TOUR);
    project.write("a.json", project.run("a.ast.json --emit json").succeeded());
    project.run("--run a.json --against a.ast.json").failed(11, "agree: 20 lines");
}

#[test]
fn statements_outside_any_box_are_the_program() {
    let seven = json!({"kind": "Literal", "type": "Int", "value": 7});
    assert_eq!(
        run(script(json!([{"kind": "Local", "variables": ["x"], "inits": [seven]}])), "--run --interpret")
            .status,
        7
    );
}

#[test]
fn what_is_unknown_is_never_guessed() {
    let unsupported = |debug: &str| json!({"kind": "Unsupported", "debug": debug});
    let cases = [
        (json!({"kind": "Print", "expression": unsupported("Lambda { .. }")}), "kind `Lambda`"),
        (json!({"kind": "Break"}), "not in a loop"),
        (json!({"kind": "Variable", "name": "x"}), "`x`, which is not declared"),
    ];
    for (node, words) in cases {
        let outcome = run(script(json!([node])), "--run --interpret");
        outcome.failed(70, "this function is not translated");
        outcome.failed(70, words);
    }
    run(script(json!([unsupported("UsingStatement { }")])), "--run").failed(125, "it has `using`");
}

#[test]
fn a_damaged_tree_is_an_error_at_its_node() {
    run(script(json!([{"kind": "If"}])), "--run")
        .failed(125, "error[malformed]: this `If` has no `condition`");
    run(script(json!([3])), "--run").failed(125, "a node with a `kind`");
    run(&LAST_ODD[..900], "--run").failed(125, "json-syntax");
}
