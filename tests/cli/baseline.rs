//! `--baseline`, `--write-baseline` and `--stdin-filename`.

use std::fs::{self, File};

use serde_json::json;

use crate::support::{Outcome, Project, ROOT, VALID, faulty, module, text};

/// A function with this many errors, whose ids start at `first`.
fn with_errors(name: &str, count: u32, first: u32) -> String {
    let reads = (first..first + count).map(|id| json!({"op": "print", "value": id}));
    module(name, reads.chain([json!({"op": "ret"})]))
}

fn lines(project: &Project) -> Vec<String> {
    let text = String::from_utf8(project.read("ci/known.txt")).unwrap();
    text.lines().skip(1).map(str::to_owned).collect()
}

fn recorded() -> Project {
    let project = Project::with("out/b.json", with_errors("main", 2, 1))
        .and("out/a b.json", with_errors("odd\n\"name", 1, 1))
        .and("out/broken.mir.json", "{")
        .and("out/clean.json", VALID);
    project.run("--check . --write-baseline ci/known.txt").succeeded();
    project
}

#[test]
fn a_baseline_is_sorted_text_and_counts_from_its_own_folder() {
    let project = recorded();
    let expected = [
        r#""../out/a b.json" "odd\n\"name" undefined-value 1 print"#,
        "../out/b.json main undefined-value 2 print",
        "../out/broken.mir.json - json-syntax 1 -",
    ];
    assert_eq!(lines(&project), expected);
    let elsewhere =
        Outcome::of(project.command("--check . --baseline ../ci/known.txt").current_dir(project.path("out")));
    assert!(
        elsewhere.stderr.is_empty() && elsewhere.succeeded().ends_with("0 errors, 0 warnings, 4 known\n")
    );
}

#[test]
fn only_new_findings_fail() {
    let project = recorded();
    project.write("out/b.json", with_errors("main", 2, 70));
    let report = project.run("--check . --baseline ci/known.txt --format json");
    assert_eq!((report.status, &report.json()["summary"]["known"]), (0, &json!(4)));

    project.write("out/b.json", with_errors("main", 3, 1));
    let report = project.run("--check . --baseline ci/known.txt");
    assert!(
        report.status == 1 && report.stdout.contains("knows 2 of these here, and there are now 3"),
        "{report:?}"
    );

    project.write("out/b.json", with_errors("other", 1, 1));
    assert_eq!(project.findings(". --baseline ci/known.txt"), ["./out/b.json error undefined-value"]);
}

#[test]
fn findings_that_have_gone_are_listed_and_then_dropped() {
    let project = recorded();
    project.write("out/b.json", with_errors("main", 1, 1));
    std::fs::remove_file(project.path("out/broken.mir.json")).unwrap();
    // The file that is not checked keeps its line.
    let gone = "2 known findings gone; `--write-baseline ci/known.txt` drops:\n  \
                ../out/b.json main undefined-value 1 print\n  ../out/broken.mir.json - json-syntax 1 -\n";
    project.run("--check out/b.json --baseline ci/known.txt").failed(0, gone);
    project.run("--check out/b.json --write-baseline ci/known.txt").succeeded();
    assert_eq!(lines(&project)[1..], ["../out/b.json main undefined-value 1 print"]);
}

#[test]
fn the_configuration_names_a_baseline_which_need_not_exist_to_be_written() {
    let project = Project::with("sub/a.json", faulty("unknown-function"))
        .and("sub/nyllvm.toml", "baseline = 'known.txt'\ndeny-warnings = true");
    project.run("--check .").failed(2, "cannot read the baseline");
    project.run("--check . --write-baseline sub/known.txt").succeeded();
    project.run("--check .").succeeded();
    let written = String::from_utf8(project.read("sub/known.txt")).unwrap();
    for line_end in ["\r\n", "\r"] {
        project.write("sub/known.txt", format!("\u{feff}{}", written.replace('\n', line_end)));
        project.run("--check .").succeeded();
    }
}

#[test]
fn a_spoilt_baseline_is_named_and_can_be_written_again_but_no_other_file_is_lost() {
    let project = recorded();
    project.write("ci/known.txt", [project.read("ci/known.txt"), b"<<<<<<< HEAD\n".to_vec()].concat());
    project.run("--check . --baseline ci/known.txt").failed(2, "ci/known.txt:5: expected a file, a function");
    project.run("--check out/b.json --write-baseline ci/known.txt").failed(0, "ci/known.txt:5:");
    assert_eq!(lines(&project), lines(&recorded()));
    project.write("notes.md", "# Title\n\n## Section\n");
    for name in ["out/clean.json", "notes.md", "absent/../notes.md"] {
        project.run(&format!("--check --write-baseline {name} out/b.json")).failed(2, "is not a baseline");
    }
    project.write("empty.json", "");
    project.run("--check empty.json --write-baseline empty.json").failed(2, "would replace the input");
    assert_eq!(project.run("--check out absent.json --write-baseline new.txt").status, 2);
    assert!(!project.path("new.txt").exists());
}

fn calling(callee: &str) -> String {
    module("main", [json!({"op": "call", "func": callee, "args": []}), json!({"op": "ret"})])
}

#[test]
fn a_new_finding_cannot_take_the_place_of_an_old_one() {
    let project = Project::with("a.json", calling("first"));
    let fingerprint = || {
        let log = project.run("--check a.json --format sarif").json();
        text(&log["runs"][0]["results"][0]["partialFingerprints"]["primaryLocationLineHash"])
    };
    let before = fingerprint();
    project.run("--check a.json --write-baseline known").succeeded();
    project.write("a.json", calling("second"));
    project
        .run("--check a.json --baseline known --deny-warnings")
        .failed(1, "a.json main unknown-function 1 first");
    assert_ne!(fingerprint(), before);
}

#[test]
fn what_was_not_looked_for_has_not_gone() {
    let project = Project::with("target/mir/a.json", calling("first"))
        .and("b.json", calling("second"))
        .and("c.json", faulty("unreachable-block"));
    project.run("--check . target/mir --deny unreachable-block --write-baseline ci/known.txt").succeeded();
    let known = lines(&project);
    assert_eq!(known.len(), 3);
    let check = "--check . --allow unknown-function";
    assert_eq!(project.run(&format!("{check} --baseline ci/known.txt")).stderr, "");
    project.run(&format!("{check} --write-baseline ci/known.txt")).succeeded();
    assert_eq!(lines(&project), known);
}

#[test]
fn comments_outlive_a_rewrite_for_as_long_as_their_findings() {
    let text = "# Ours\n\n# mended\n../a.json main unknown-op 1 x\n# waits for a fix\n../a.json main unknown-function 1\n";
    let project = Project::with("a.json", calling("first")).and("ci/known.txt", text);
    project.run("--check . --write-baseline ci/known.txt").succeeded();
    assert_eq!(
        lines(&project),
        ["# Ours", "", "# waits for a fix", "../a.json main unknown-function 1 first"]
    );
}

/// Version 0.2.0 wrote the file, for the same tree and with every hint denied.
#[test]
fn the_baseline_of_an_older_release_opens_whole() {
    let old = include_str!("../../fixtures/baselines/0.2.0.baseline");
    let print = |id: u32| json!({"op": "print", "value": id});
    let function = |name: &str, body: serde_json::Value| json!({"name": name, "blocks": [{"id": 0, "instructions": body}]});
    let odd = json!({"functions": [
        function("odd\n\"name", json!([print(1), {"op": "ret"}])),
        function("-", json!([print(1), print(2), {"op": "ret"}])),
    ]});
    let project =
        Project::with("ci/known.txt", old).and("mir/箱 #1.json", odd.to_string()).and("other.json", VALID);
    for name in old.lines().filter_map(|line| line.strip_prefix("../mir/")?.split(' ').next()) {
        project.write(
            &format!("mir/{name}"),
            fs::read(format!("{ROOT}/fixtures/diagnostics/faulty/{name}")).unwrap(),
        );
    }
    let hints = "unreachable-block,phi-takes-start-value,unread-update,frozen-exit-test,hoisted-division";
    let check = |flag: &str| {
        project.run(&format!("--check mir --deny-warnings --deny {hints} --format json {flag} ci/known.txt"))
    };
    let total: u64 =
        old.lines().skip(1).map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum();
    let report = check("--baseline");
    report.failed(0, "adds the subjects");
    assert!(!report.stderr.contains("gone") && report.json()["summary"]["known"] == total, "{report:?}");

    project.run("--check other.json --write-baseline ci/known.txt").succeeded();
    assert_eq!(lines(&project), Vec::from_iter(old.lines().skip(1)));
    check("--write-baseline").succeeded();
    let report = check("--baseline");
    assert_eq!((report.status, &*report.stderr, &report.json()["summary"]["known"]), (0, "", &json!(total)));
}

#[test]
fn standard_input_takes_the_name_and_the_configuration_of_its_file() {
    let project =
        Project::with("a.json", faulty("unknown-function")).and("sub/nyllvm.toml", "deny-warnings = true");
    let piped =
        |args: &str| Outcome::of(project.command(args).stdin(File::open(project.path("a.json")).unwrap()));
    piped("--check -").succeeded();
    let named = piped("--check - --stdin-filename sub/new.json --format short");
    assert!(named.status == 1 && named.stdout.starts_with("sub/new.json:"), "{named:?}");
    piped("- --stdin-filename sub/new.json --emit mir").failed(1, "sub/new.json:");

    piped("--check - --stdin-filename sub/new.json --write-baseline known.txt").succeeded();
    piped("--check - --stdin-filename sub/new.json --baseline known.txt").succeeded();
    piped("--check a.json --stdin-filename b.json").failed(2, "--stdin-filename");
}
