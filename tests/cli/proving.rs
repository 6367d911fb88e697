//! `--check` with a reference: a source's own, `--against` a file or a folder, and over a tree.

use serde_json::{Value, json};

use crate::sample::{APP, LOST, OTHER_ITEM, UNDEFINED, mir, project};
use crate::support::{Outcome, Project, ROOT, command_in, faulty, text};

/// Each entry of `validation` as `file function verdict`.
fn verdicts(report: &Value) -> Vec<String> {
    let describe = |row: &Value| ["file", "function", "verdict"].map(|key| text(&row[key])).join(" ");
    report["validation"].as_array().unwrap().iter().map(describe).collect()
}

fn check(project: &Project, args: &str) -> Value {
    project.run(&format!("--check --compiler ./compiler --format json {args}")).json()
}

#[test]
fn a_source_is_proved_by_default() {
    let right = project(&[]).run("--check --compiler ./compiler app.hako").succeeded();
    assert!(right.contains("Proved 3 of 3 functions: 0 miscompiled, 0 unknown\n"), "{right}");

    let report = check(&project(&[LOST]), "app.hako");
    assert_eq!(
        verdicts(&report),
        ["lib.hako Lib.twice/1 differs", "lib.hako Lib.wrap/1 proved", "app.hako main proved"]
    );
    let (found, summary) = (&report["diagnostics"][0], &report["summary"]);
    assert_eq!(
        [&found["code"], &found["file"], &found["function"]],
        ["miscompiled", "lib.hako", "Lib.twice/1"]
    );
    assert_eq!((&found["start"]["line"], &found["witness"]), (&json!(5), &json!({"arguments": [10]})));
    assert_eq!(["errors", "proved", "differs", "unknown"].map(|key| &summary[key]), [1, 2, 1, 0]);
}

#[test]
fn every_format_places_a_miscompilation_and_its_command_replays_it() {
    let project = project(&[LOST]).and("new.mir", mir(&[LOST]));
    for args in ["app.hako --compiler ./compiler", "new.mir --against app.hako"] {
        for format in ["human", "short", "json", "sarif", "github"] {
            let outcome = project.run(&format!("--check {args} --format {format}"));
            let says = |words| outcome.stdout.contains(words);
            assert!(outcome.status == 1 && says("lib.hako") && says("Lib.twice(10)"), "{outcome:?}");
            assert!(format == "short" || says("--arguments"), "{outcome:?}");
        }
        let report = project.run(&format!("--check {args}")).stdout;
        let (_, command) = report.lines().find_map(|line| line.split_once("nyllvm-lsp --run")).unwrap();
        let words = shlex::split(&format!("--run {command}")).unwrap();
        project.run_args(&Vec::from_iter(words.iter().map(String::as_str))).failed(71, "runs-differ");
    }
}

#[test]
fn a_person_is_shown_folded_mir_and_no_json() {
    let project = project(&[]).and("new.mir", mir(&[LOST]));
    project.run("new.mir --emit json -o new.json").succeeded();
    let report = project.run("--check new.json --against app.hako").stdout;
    assert!(
        report.contains("result = n + n") && report.contains("v3 = v0 + v0") && !report.contains("new.json:"),
        "{report}"
    );
}

#[test]
fn mir_is_proved_against_mir_and_what_it_lacks_is_a_finding() {
    let project =
        Project::with("old.mir", mir(&[])).and("new.mir", mir(&[OTHER_ITEM, ("Lib.twice", "Lib.renamed")]));
    assert_eq!(
        project.findings("new.mir --against old.mir"),
        ["new.mir error missing-function", "new.mir error miscompiled"]
    );
    let report = check(&project, "new.mir --against old.mir --function main");
    assert_eq!(
        (verdicts(&report), &report["summary"]["errors"]),
        (vec!["new.mir main proved".to_owned()], &json!(0))
    );
    project.run("--check new.mir --against old.mir --function mian").failed(2, "did you mean `main`?");
    project.write("old.mir", "{");
    project.run("--check new.mir --against old.mir").failed(2, "cannot prove new.mir against old.mir");
    project.run("--check . --against old.mir").failed(2, "a folder is proved against a folder");
}

#[test]
fn what_is_not_proved_is_counted_and_can_be_denied() {
    let source = "static box Lib {\n  twice(n) { return missing }\n}\n";
    let project = Project::with("lib.hako", source).and("new.mir", mir(&[]));
    let check = |flags| project.run(&format!("--check new.mir --against lib.hako {flags}"));
    assert!(check("").succeeded().contains("Proved 0 of 1 function: 0 miscompiled, 1 unknown"));
    check("--format short").failed(0, "1 unknown");
    assert_eq!(check("--allow not-proved --format json").json()["summary"]["unknown"], 1);
    let denied = check("--deny not-proved --format short");
    assert!(denied.status == 1 && denied.stdout.starts_with("lib.hako:2:"), "{denied:?}");
}

#[test]
fn a_reference_without_functions_passes_nothing() {
    let project =
        Project::with("new.mir", mir(&[])).and("empty.hako", "").and("empty.json", r#"{"functions": []}"#);
    for reference in ["empty.hako", "empty.json"] {
        project.run(&format!("--check new.mir --against {reference}")).failed(2, "nothing was proved");
    }
}

#[test]
fn the_compiler_is_not_blamed_for_what_a_syntax_error_makes_of_a_source() {
    let source = "? static box Lib {\n  twice(n) { return n + n }\n}\n";
    let project = Project::with("lib.hako", source).and("new.mir", mir(&[("@main", "@other")]));
    let findings = project.findings("new.mir --against lib.hako");
    assert!(
        !findings.is_empty() && findings.iter().all(|it| it == "lib.hako error source-syntax"),
        "{findings:?}"
    );
}

#[test]
fn folders_are_paired_by_path_and_stem() {
    let project = (Project::with("new/a/app.mir", mir(&[LOST])).and("new/added.mir", mir(&[])))
        .and("old/gone.mir", mir(&[]))
        .and("old/other.json", "{}")
        .and("plain.mir", mir(&[]))
        .and("empty/keep", "");
    project.run("plain.mir --emit json -o old/a/app.mir.json").succeeded();
    let expected = ["new/a/app.mir error miscompiled", "old/gone.mir error missing-function"];
    assert_eq!(project.findings("new --against old"), expected);
    assert_eq!(
        check(&project, "new --against old")["summary"]["unchecked"]["files"],
        json!({"no-reference": 1})
    );
    project.run("--check new --against empty").failed(2, "nothing was proved");
    project.run("--check new --against old --function absent").failed(2, "no file has a function `absent`");

    project.run("--check new --against old --write-baseline known").succeeded();
    project.run("--check new --against old --baseline known").succeeded();
    project.write("new/gone.mir", mir(&[]));
    project.run("--check new --against old --baseline known").failed(0, "1 known finding gone");
}

#[test]
fn a_source_is_proved_against_another() {
    let project = project(&[]).and("old.hako", APP.replace("return 7", "return 8"));
    let report = check(&project, "app.hako --against old.hako");
    assert_eq!(verdicts(&report)[2], "old.hako main differs");
    assert_eq!(report["diagnostics"][0]["file"], "old.hako");
}

#[test]
fn a_finding_in_a_file_that_many_import_is_reported_once() {
    for (change, code) in [(LOST, "miscompiled"), (UNDEFINED, "not-dominated")] {
        let project = project(&[change]).and("other.hako", APP);
        let sources = "--compiler ./compiler app.hako other.hako";
        assert_eq!(project.findings(sources), [format!("lib.hako error {code}")]);
        assert_eq!(verdicts(&check(&project, sources)).len(), 4);

        project.run("--check --compiler ./compiler app.hako --write-baseline known").succeeded();
        let report = check(&project, "app.hako other.hako --baseline known");
        assert_eq!([&report["summary"]["errors"], &report["summary"]["known"]], [0, 1]);
    }
}

#[test]
fn a_tree_with_sources_that_do_not_compile_can_have_a_baseline() {
    let project = (project(&[]).and("refused.hako", APP).and("crashing.hako", APP))
        .and("nyllvm.toml", "include = ['*.hako']\nexclude = ['lib.hako']");
    let report = project.run("--check . --compiler ./compiler");
    let words = "Not checked: 1 file refused by the compiler, 1 file on which the compiler crashed or hung, 2 functions in all";
    assert!(report.status == 1 && report.stdout.contains(words), "{report:?}");
    project.run("--check . --compiler ./compiler --write-baseline known").succeeded();
    let summary = &check(&project, ". --baseline known")["summary"];
    assert_eq!(
        [&summary["errors"], &summary["known"], &summary["complete"]],
        [&json!(0), &json!(2), &json!(true)]
    );
    assert_eq!(
        summary["unchecked"],
        json!({"files": {"compile-failed": 1, "compiler-crashed": 1}, "functions": 2})
    );
}

#[test]
fn a_check_without_the_reference_keeps_the_known_miscompilations() {
    let project =
        Project::with("old.mir", mir(&[])).and("new.mir", mir(&[LOST])).and("a.json", faulty("unknown-op"));
    project.run("--check new.mir --against old.mir --write-baseline known").succeeded();
    project.run("--check . --write-baseline known").succeeded();
    project.run("--check new.mir --against old.mir --baseline known").succeeded();
}

#[test]
fn sources_that_are_passed_over_are_counted_unless_they_are_excluded() {
    let project = project(&[]);
    assert_eq!(check(&project, ".")["summary"]["unchecked"]["files"], json!({"not-included": 2}));
    project.write("nyllvm.toml", "exclude = ['*.hako']");
    assert_eq!(check(&project, ".")["summary"]["unchecked"], Value::Null);

    let outcome = project.run("--check app.hako lib.hako --compiler ./absent --format json");
    assert_eq!((outcome.status, outcome.stderr.matches("was not found").count()), (2, 1));
    assert_eq!(outcome.json()["summary"]["unchecked"]["files"], json!({"trouble": 2}));
}

#[test]
fn the_readme_shows_what_its_example_prints() {
    let readme = include_str!("../../README.md");
    let (args, shown) = readme.split_once("$ nyllvm-lsp ").unwrap().1.split_once('\n').unwrap();
    let printed = Outcome::of(&mut command_in(ROOT, args));
    assert_eq!((printed.status, printed.stdout.as_str()), (1, shown.split_once("```").unwrap().0));
}
