//! `nyllvm.toml`.

use std::fs::File;

use crate::support::{Outcome, Project, VALID, command_in, faulty};

#[test]
fn the_nearest_file_applies_alone() {
    let project = Project::with("nyllvm.toml", "deny-warnings = true")
        .and("a/deep/x.json", faulty("unsupported"))
        .and("b/nyllvm.toml", "")
        .and("b/x.json", faulty("unsupported"));
    assert_eq!(project.findings("a b"), ["a/deep/x.json error unsupported", "b/x.json warning unsupported"]);
    assert_eq!(Outcome::of(&mut command_in(project.path("b"), "--check ../a/deep/x.json")).status, 1);
    assert_eq!(Outcome::of(&mut command_in(project.path("a/deep"), "--check x.json")).status, 1);
    let input = File::open(project.path("b/x.json")).unwrap();
    assert_eq!(Outcome::of(project.command("--check -").stdin(input)).status, 1);
}

#[test]
fn flags_win() {
    let project = Project::with("nyllvm.toml", "allow = ['unsupported']\ndeny = ['type-mismatch']")
        .and("a.json", faulty("unsupported"))
        .and("b.json", faulty("type-mismatch"));
    assert_eq!(project.findings("."), ["./b.json error type-mismatch"]);
    assert_eq!(
        project.findings(". --deny unsupported --allow type-mismatch"),
        ["./a.json error unsupported"]
    );
}

#[test]
fn the_mode_applies_unless_strictness_is_demanded() {
    let project = Project::with("nyllvm.toml", "mode = 'lenient'").and("a.json", faulty("phi-not-first"));
    assert_eq!(project.findings("a.json"), ["a.json warning phi-not-first"]);
    assert_eq!(project.findings("a.json --strict"), ["a.json error phi-not-first"]);
    assert_eq!(Outcome::of(project.command("--check a.json").env("NYASH_LLVM_STRICT", "1")).status, 1);
    let allowed = project.run("--check a.json --lenient --allow phi-not-first --format short");
    assert_eq!(allowed, Outcome { status: 0, stdout: String::new(), stderr: String::new() });
}

#[test]
fn patterns_narrow_a_folder_but_not_a_named_file() {
    let mir = faulty("phi-empty");
    let project = Project::with("nyllvm.toml", "include = ['out']\nexclude = ['out/old']")
        .and("a.json", &mir)
        .and("out/b.json", &mir)
        .and("out/old/c.json", &mir);
    assert_eq!(project.findings("."), ["./out/b.json error phi-empty"]);
    assert_eq!(project.findings("out/old/c.json"), ["out/old/c.json error phi-empty"]);
    project.run("--check out/old").failed(2, "the patterns in nyllvm.toml leave out 1 JSON file");
}

#[test]
fn a_wrong_key_stops_any_command_and_is_named_once() {
    let project = Project::with("nyllvm.toml", "\u{feff}mode = 'strict'\r\n  alow = []\r\n")
        .and("a.json", VALID)
        .and("b.json", VALID);
    for args in ["--check .", "a.json --emit ir"] {
        let outcome = project.run(args);
        outcome.failed(2, "nyllvm.toml:2:3: unknown key `alow`");
        assert_eq!((outcome.stderr.lines().count(), &*outcome.stdout), (1, ""));
    }
}
