//! The formats that programs read.

use serde_json::json;

use crate::support::{Outcome, Project, VALID, faulty, module, text};

#[test]
fn json_has_the_documented_shape() {
    let project = Project::with("a.json", faulty("use-before-def")).and("b.json", VALID);
    let mut report = project.run("--check a.json b.json --format json").json();
    assert!(report["diagnostics"][0]["notes"].take()[0].as_str().unwrap().starts_with("STRICT: "));
    let expected = json!({
        "diagnostics": [{
            "file": "a.json", "code": "use-before-def", "severity": "error",
            "message": "v1 is used before it is defined",
            "function": "main", "subject": "(+)", "block": 0, "index": 0, "value": 1,
            "start": {"line": 4, "column": 58}, "end": {"line": 4, "column": 59},
            "related": [{
                "message": "defined later in bb0: `v1 = 7`", "file": "a.json",
                "start": {"line": 5, "column": 30}, "end": {"line": 5, "column": 31},
            }],
            "path": [], "notes": null,
        }],
        "validation": [],
        "summary": {"files": 2, "functions": 2, "errors": 1, "warnings": 0, "hints": {}, "complete": true},
    });
    assert_eq!(report, expected);
}

#[test]
fn a_clean_run_prints_nothing_or_an_empty_document() {
    let project = Project::with("a.json", VALID);
    let run = |format| project.run(&format!("--check a.json --format {format}"));
    assert_eq!([run("short").stdout, run("github").stdout], ["", ""]);
    assert_eq!(run("json").json()["diagnostics"], json!([]));
    assert_eq!(run("sarif").json()["runs"][0]["results"], json!([]));
}

#[test]
fn sarif_gives_the_rule_the_place_and_the_evidence() {
    let project = Project::with("out/箱 #1.json", faulty("not-dominated"));
    let log = project.run("--check . --format sarif").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!([&log["version"], &run["columnKind"]], ["2.1.0", "unicodeCodePoints"]);
    assert_eq!([&result["ruleId"], &result["level"]], ["not-dominated", "error"]);
    assert!(
        run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"])
    );
    let location = json!({
        "artifactLocation": {"uri": "out/%E7%AE%B1%20%231.json"},
        "region": {"startLine": 11, "startColumn": 30, "endLine": 11, "endColumn": 31},
    });
    assert_eq!(result["locations"][0]["physicalLocation"], location);
    assert_eq!(result["relatedLocations"][1]["message"]["text"], "step 1: bb0 → bb2");

    let log = project.run(&format!("--check {} --format sarif", project.path("out").display())).json();
    let location = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert!(location["artifactLocation"]["uri"].as_str().unwrap().starts_with("file:///"));
}

#[test]
fn a_report_says_when_the_run_could_not_do_all_that_was_asked() {
    let project = Project::with("a.json", VALID).and("empty/keep", "");
    for (paths, is_complete) in [("a.json", true), ("a.json absent.json", false), ("empty", false)] {
        let run = |format| project.run(&format!("--check {paths} --format {format}"));
        assert_eq!(run("sarif").json()["runs"][0]["invocations"][0]["executionSuccessful"], is_complete);
        assert_eq!(run("json").json()["summary"]["complete"], is_complete);
        assert_eq!(run("github").stdout.starts_with("::error"), !is_complete);
    }
    let log = project.run("--check absent.json --format sarif").json();
    let notice = &log["runs"][0]["invocations"][0]["toolExecutionNotifications"][0];
    assert!(
        notice["level"] == "error" && text(&notice["message"]["text"]).contains("cannot read absent.json")
    );
}

#[test]
fn a_sarif_uri_never_climbs() {
    let project =
        Project::with("here/deep/a.json", faulty("not-dominated")).and("b.json", faulty("not-dominated"));
    let mut command = project.command("--check deep/../deep/./a.json ../b.json --format sarif");
    let log = Outcome::of(command.current_dir(project.path("here"))).json();
    let uri = |at: usize| {
        text(&log["runs"][0]["results"][at]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])
    };
    assert_eq!(uri(0), "deep/a.json");
    assert_eq!(uri(1), format!("file://{}", project.path("b.json").canonicalize().unwrap().display()));
}

#[test]
fn hidden_hints_are_counted_and_a_missed_update_is_not_among_them() {
    let project =
        Project::with("a.json", faulty("unreachable-block")).and("b.json", faulty("break-misses-update"));
    assert_eq!(project.findings("."), ["./b.json warning break-misses-update"]);
    assert!(project.run("--check .").stdout.contains("would show: 1 unreachable-block\n"));
    assert_eq!(
        project.run("--check . --format json").json()["summary"]["hints"],
        json!({"unreachable-block": 1})
    );
    assert!(!project.run("--check . --allow unreachable-block").stdout.contains("would show"));
}

#[test]
fn sarif_doubles_braces() {
    let project = Project::with("a.json", module("main", [json!({"op": "{0}{1}"})]));
    let log = project.run("--check a.json --format sarif").json();
    assert_eq!(log["runs"][0]["results"][0]["message"]["text"], "there is no op `{{0}}{{1}}`");
}

#[test]
fn github_escapes_properties_and_messages() {
    let project = Project::with("a,b:%.json", faulty("unknown-block"));
    assert_eq!(
        project.run("--check . --format github").stdout,
        "::error file=a%2Cb%3A%25.json,line=5,endLine=5,col=32,endColumn=33,title=nyllvm-lsp (unknown-block)::\
         ./a,b:%25.json:5:32: error[unknown-block]: there is no block bb2 in this function%0A\
         note: its blocks are bb0 and bb1\n"
    );
}

#[test]
fn a_flood_is_capped_for_people_and_whole_for_programs() {
    let warnings = (0..150).map(|_| json!({"op": "loopform"}));
    let project = Project::with("a.json", module("main", warnings.chain([json!({"op": "ret", "value": 9})])));
    let run = |format| project.run(&format!("--check a.json --format {format}"));
    for format in ["human", "short"] {
        let report = run(format).stdout;
        assert_eq!(report.matches("warning[").count(), 99, "{format}");
        assert!(report.contains("error[undefined-value]") && report.contains("a.json: 51 more not shown"));
    }
    assert!(run("human").stdout.ends_with("1 error, 150 warnings\n"));
    assert_eq!(run("json").json()["diagnostics"].as_array().unwrap().len(), 151);
    assert_eq!(run("sarif").json()["runs"][0]["results"].as_array().unwrap().len(), 151);
}

#[test]
fn github_gets_ten_of_each_severity_from_all_files_and_a_count() {
    let warnings = || (0..8).map(|_| json!({"op": "loopform"})).chain([json!({"op": "ret"})]);
    let errors = (0..11).map(|id| json!({"op": "print", "value": id})).chain([json!({"op": "ret"})]);
    let project = Project::with("a.json", module("main", warnings()))
        .and("b.json", module("main", warnings()))
        .and("c.json", module("main", errors));
    let report = project.run("--check . --format github").stdout;
    let commands: Vec<_> = report.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(commands, [&["::error"; 10][..], &["::warning"; 10], &["::notice"]].concat());
    assert!(report.contains("1 more error and 6 more warnings not shown"), "{report}");
}

#[test]
fn sarif_fingerprints_outlive_a_recompile_and_messages_link_their_evidence() {
    let fingerprints = |first: u32, padding: &str| {
        let reads = (first..first + 2).map(|id| json!({"op": "print", "value": id}));
        let project = Project::with(
            "a.json",
            padding.to_owned() + &module("main", reads.chain([json!({"op": "ret"})])),
        );
        let log = project.run("--check a.json --format sarif").json();
        [0, 1]
            .map(|at| text(&log["runs"][0]["results"][at]["partialFingerprints"]["primaryLocationLineHash"]))
    };
    let [first, second] = fingerprints(1, "");
    assert_ne!(first, second);
    assert_eq!(fingerprints(40, "\n\n"), [first, second]);

    let log =
        Project::with("a.json", faulty("phi-order-dependent")).run("--check a.json --format sarif").json();
    let message = text(&log["runs"][0]["results"][0]["message"]["text"]);
    assert!(
        message.contains(r"[assigned first in bb1: `v3 = phi \[v0, bb0\], \[v4, bb1\]`](0)"),
        "{message}"
    );
}

#[test]
fn sarif_stays_under_the_limit_of_code_scanning_and_keeps_the_errors() {
    let warnings = (0..25_000).map(|_| json!({"op": "loopform"}));
    let project = Project::with("a.json", module("main", warnings.chain([json!({"op": "ret", "value": 9})])));
    let run = project.run("--check a.json --format sarif").json()["runs"][0].take();
    assert_eq!(
        (run["results"].as_array().unwrap().len(), &run["results"][0]["level"]),
        (24_999, &json!("error"))
    );
    let notice = &run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"];
    assert!(text(notice).starts_with("2 more not shown"));
}

#[test]
fn control_characters_never_come_out_raw() {
    let text = "\u{1b}[2J\u{9b}\u{7f}\0\r\u{7}";
    let call = json!({"op": "call", "func": text});
    let project = Project::with("\u{1b}[1m.json", module(text, [call, json!({"op": text})]))
        .and("raw.mir.json", format!("{{\"{text}\": 1}}"));
    for format in ["human", "short", "json", "sarif", "github"] {
        let outcome = project.run(&format!("--check . \u{1b}absent --format {format}"));
        assert!(outcome.stdout.contains("unknown-op") && outcome.stdout.contains("json-syntax"));
        let printed = outcome.stdout + &outcome.stderr;
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{format}: {printed:?}");
    }
}
