//! `--emit mir` and `--emit dot`.

use std::fs;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{Project, ROOT, VALID, faulty, module};

#[test]
fn a_valid_file_is_listed_and_drawn() {
    let project = Project::with("a.json", VALID);
    for kind in ["mir", "dot"] {
        let outcome = project.run(&format!("a.json --emit {kind}"));
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
        assert_snapshot!(format!("valid_{kind}"), outcome.stdout);
    }
}

#[test]
fn faults_are_marked_in_place() {
    let project = Project::with("a.json", faulty("not-dominated"));
    for kind in ["mir", "dot"] {
        let outcome = project.run(&format!("a.json --emit {kind}"));
        assert_eq!(outcome.status, 1);
        assert_snapshot!(format!("faulty_{kind}"), outcome.stdout);
    }
}

#[test]
fn every_error_in_a_function_is_marked() {
    for file in fs::read_dir(format!("{ROOT}/fixtures/diagnostics/faulty")).unwrap() {
        let project = Project::with("a.json", fs::read(file.unwrap().path()).unwrap());
        let report = project.run("--check --format json a.json").json();
        let inside =
            report["diagnostics"].as_array().unwrap().iter().filter(|found| found["function"].is_string());
        for mark in inside.map(|found| format!("[{}]: ", found["code"].as_str().unwrap())) {
            for kind in ["mir", "dot"] {
                let outcome = project.run(&format!("a.json --emit {kind}"));
                assert!(outcome.stdout.contains(&mark), "{mark}{outcome:?}");
            }
        }
    }
}

#[test]
fn one_function_can_be_chosen() {
    let function = |name| json!({"name": name, "blocks": [{"id": 0, "instructions": [{"op": "ret"}]}]});
    let project =
        Project::with("a.json", json!({"functions": [function("first"), function("second/0")]}).to_string());
    let listing = project.run("a.json --emit mir --function second").stdout;
    assert_eq!(listing, "function second/0() {\nbb0:  ; entry\n  ret\n}\n");
    assert_eq!(project.run("a.json --emit dot --function first").stdout.matches("subgraph").count(), 1);
    project.run("a.json --emit dot --function frist").failed(2, "did you mean `first`?");
}

#[test]
fn an_edge_shows_both_of_two_conflicting_inputs() {
    let project = Project::with("a.json", faulty("phi-duplicate-incoming"));
    let graph = project.run("a.json --emit dot").stdout;
    let edge = graph.lines().find(|line| line.contains("f0_bb1 -> f0_bb2")).unwrap();
    assert!(
        ["v2 = v1<", "v2 = v0 (duplicate)", "penwidth=2"].iter().all(|part| edge.contains(part)),
        "{edge}"
    );
}

#[test]
fn strings_stay_text_in_a_graph() {
    let hostile = "<b>&\\N\n>];";
    let text = module(hostile, [json!({"op": "const", "dst": 1, "value": hostile}), json!({"op": "ret"})]);
    let graph = Project::with("a.json", text).run("a.json --emit dot").stdout;
    assert!(graph.contains(r"function &lt;b&gt;&amp;\\N\\n&gt;];<br") && !graph.contains("<b>"), "{graph}");
}

#[test]
fn a_file_that_cannot_be_read_writes_nothing() {
    let project = Project::with("a.json", "{");
    assert_eq!(project.run("a.json --emit dot -o a.dot").status, 1);
    assert!(!project.path("a.dot").exists());
}

#[test]
fn a_function_is_chosen_by_part_of_its_name_or_a_glob() {
    let names = ["Lexer.next/0", "Parser.next/0", "Parser.parse_stmt/1", "parse"];
    let function = |name| format!("define void @{name}() {{\nbb0:\n  ret void\n}}\n");
    let project = Project::with("a.mir", names.map(function).concat());
    let choose = |wanted: &str| project.run(&format!("a.mir --emit mir --function {wanted}"));
    for (wanted, name) in [("parse", "parse("), ("STMT", "Parser.parse_stmt/1"), ("L*.next", "Lexer.next/0")]
    {
        assert!(choose(wanted).stdout.starts_with(&format!("function {name}")), "{wanted}");
    }
    choose("next").failed(2, "it is a part of Lexer.next/0 and Parser.next/0");
    choose("parze").failed(2, "did you mean `parse`?");
}
