//! `A --against B` without `--run`, and `--fold`.

use serde_json::{Value, json};

use crate::support::{Project, VALID, faulty};

/// Functions that each return a constant, through a copy with the id `id`.
fn returning(functions: &[(&str, i64)], id: u32) -> String {
    let function = |&(name, value): &(&str, i64)| {
        let instructions = json!([
            {"op": "const", "dst": 1, "value": value},
            {"op": "copy", "dst": id, "src": 1},
            {"op": "ret", "value": id},
        ]);
        json!({"name": name, "blocks": [{"id": id, "instructions": instructions}]})
    };
    json!({"functions": Vec::from_iter(functions.iter().map(function))}).to_string()
}

fn versions() -> Project {
    Project::with("old.json", returning(&[("same", 1), ("main", 2), ("gone", 3)], 2))
        .and("new.json", returning(&[("main", 5), ("fresh", 4), ("same", 1)], 9))
}

#[test]
fn the_text_shows_changed_lines_and_names_the_rest() {
    let outcome = versions().run("new.json --against old.json");
    let expected = "--- old.json\n+++ new.json\n@@ differs: `main()` returns 5, and the older version 2 @@\n\
                    \x20function main() {\n bb9:\n-  ret 2\n+  ret 5\n+added: fresh\n-removed: gone\n";
    assert_eq!((outcome.status, outcome.stdout.as_str()), (1, expected));
}

#[test]
fn json_lists_the_functions_that_differ_and_function_narrows_it() {
    let project = versions();
    let changes = |flags: &str| {
        let outcome = project.run(&format!("new.json --against old.json --format json {flags}"));
        let pair = |function: &Value| json!([function["name"], function["change"]]);
        (outcome.status, Value::from_iter(outcome.json()["functions"].as_array().unwrap().iter().map(pair)))
    };
    assert_eq!(changes(""), (1, json!([["main", "changed"], ["fresh", "added"], ["gone", "removed"]])));
    assert_eq!(changes("--function gone"), (1, json!([["gone", "removed"]])));
    assert_eq!(changes("--function same"), (0, json!([])));
}

#[test]
fn faulty_mir_is_compared_but_what_is_not_mir_is_trouble() {
    let project = Project::with("a.json", faulty("not-dominated")).and("cut.json", &VALID[..40]);
    assert_eq!(project.run("a.json --against a.json").succeeded(), "");
    project.run("a.json --against cut.json").failed(2, "cut.json could not be read as MIR");
    project.run("a.json --against absent.json").failed(2, "cannot read absent.json");
}

#[test]
fn fold_leaves_out_copies_and_constants_and_keeps_faults() {
    let project = versions().and("faulty.json", faulty("endless-loop"));
    let folded = project.run("new.json --emit mir --fold --function main").succeeded();
    assert_eq!(folded, "function main() {\nbb9:  ; entry\n  ret 5\n}\n");
    for kind in ["mir", "dot"] {
        insta::assert_snapshot!(
            format!("folded_{kind}"),
            project.run(&format!("faulty.json --emit {kind} --fold")).stdout
        );
    }
    project.run("new.json --fold").failed(2, "--fold goes with --emit mir or dot");
}

#[test]
fn what_could_not_be_read_is_not_called_unchanged() {
    let unknown = |op| {
        crate::support::module("main", [serde_json::json!({"op": op}), serde_json::json!({"op": "ret"})])
    };
    let project = Project::with("new.json", unknown("spin")).and("old.json", unknown("twirl"));
    project.run("new.json --against old.json").failed(2, "differ only in what could not be read");
    project.run("new.json --against new.json").succeeded();
}
