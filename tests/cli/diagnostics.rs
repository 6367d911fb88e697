//! Each diagnostic's manual page, and the fixtures that are its examples.

use serde_json::json;

use crate::support::{Outcome, Project, ROOT, command_in, text};

const EVERYTHING: &str = "--deny unreachable-block,break-misses-update,phi-takes-start-value,unread-update,frozen-exit-test,hoisted-division";

fn run(args: &str) -> Outcome {
    Outcome::of(&mut command_in(format!("{ROOT}/fixtures/diagnostics"), args))
}

/// No input is known to cause `internal`.
fn codes() -> Vec<String> {
    let list = run("--explain").stdout;
    let without_fixture = [
        "internal",
        "source-syntax",
        "import-failed",
        "compile-failed",
        "compiler-crashed",
        "miscompiled",
        "missing-function",
        "not-proved",
        "runs-differ",
        "cannot-compare",
        "program-stopped",
    ];
    let codes =
        list.lines().filter_map(|line| line.split(' ').next()).filter(|code| !without_fixture.contains(code));
    let codes: Vec<_> = codes.map(str::to_owned).collect();
    assert_eq!(
        codes.len(),
        std::fs::read_dir(format!("{ROOT}/fixtures/diagnostics/faulty")).unwrap().count()
    );
    codes
}

#[test]
fn a_pages_faulty_example_gives_its_code_alone_and_the_mended_one_is_clean() {
    for code in codes() {
        let page = run(&format!("--explain {code}")).stdout;
        let examples: Vec<_> = page.split("```").filter_map(|part| part.strip_prefix("json\n")).collect();
        let [faulty, mended] = examples[..] else { panic!("{code} needs two examples") };
        let project = Project::with("faulty.json", faulty).and("mended.json", mended);
        let report =
            project.run(&format!("--check faulty.json mended.json --format json {EVERYTHING}")).json();
        let found = report["diagnostics"].as_array().unwrap().iter();
        let found: Vec<_> = found.map(|found| [text(&found["file"]), text(&found["code"])]).collect();
        assert_eq!(json!(found), json!([["faulty.json", code]]));
    }
}

#[test]
fn reports() {
    for code in codes() {
        let report = run(&format!("--check faulty/{code}.mir.json {EVERYTHING}")).stdout;
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(code, report);
        });
    }
}

#[test]
fn a_misspelt_code_gets_a_suggestion() {
    run("--explain phi-emty").failed(2, "did you mean `phi-empty`?");
    run("--check . --allow unsuported").failed(2, "did you mean `unsupported`?");
}
