//! What `--check` looks at, and how it ends.

use std::fs::File;

use crate::support::{Outcome, Project, VALID, faulty};

#[test]
fn the_counting_loop_is_clean_and_returns_45() {
    let project = Project::with("loop.json", VALID);
    let stdout = "Checked 1 function in 1 file: 0 errors, 0 warnings\n".to_owned();
    assert_eq!(project.run("--check loop.json"), Outcome { status: 0, stdout, stderr: String::new() });
    assert_eq!(project.run("--run loop.json").status, 45);
}

#[test]
fn the_exit_status_tells_errors_from_trouble() {
    let project = Project::with("error.json", faulty("phi-empty"))
        .and("warning.json", faulty("unsupported"))
        .and("hint.json", faulty("unreachable-block"));
    for (args, status) in [
        ("error.json", 1),
        ("warning.json", 0),
        ("warning.json --deny-warnings", 1),
        ("warning.json --deny unknown-function,unsupported", 1),
        ("warning.json --deny-warnings --allow unsupported", 0),
        ("warning.json --deny unsupported --allow unsupported", 1),
        ("hint.json --deny-warnings", 0),
        ("hint.json --deny unreachable-block", 1),
        ("error.json absent.json", 2),
        ("error.json --format yaml", 2),
        ("", 2),
    ] {
        assert_eq!(project.run(&format!("--check {args}")).status, status, "{args}");
    }
}

#[test]
fn allowing_an_error_says_that_it_cannot_be_hidden() {
    let outcome = Project::with("a.json", faulty("phi-empty")).run("--check a.json --allow phi-empty");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("`--allow phi-empty` cannot hide an error"), "{outcome:?}");
    assert!(outcome.stdout.contains("an error cannot be hidden"), "{outcome:?}");
}

#[test]
fn an_unreadable_file_is_named_and_the_others_are_checked() {
    let outcome = Project::with("a.json", faulty("phi-empty")).run("--check absent.json a.json");
    outcome.failed(2, "cannot read absent.json");
    assert!(outcome.stdout.contains("error[phi-empty]"));
}

#[test]
fn a_folder_yields_its_mir_in_order() {
    let project = Project::with("b/plain.json", faulty("phi-empty"))
        .and("a.mir.json", "{}")
        .and("cut.json", &VALID[..VALID.len() / 2])
        .and("latin1.json", [VALID.as_bytes(), b"\xe9"].concat())
        .and("package.json", r#"{"functions": ["blocks"]}"#)
        .and("tsconfig.json", "{ // A comment.\n}")
        .and("notes.txt", faulty("phi-empty"))
        .and("node_modules/a.mir.json", "{}");
    std::os::unix::fs::symlink("..", project.path("b/loop")).unwrap();
    let expected = [
        "./a.mir.json error malformed",
        "./b/plain.json error phi-empty",
        "./cut.json error json-syntax",
        "./latin1.json error json-syntax",
    ];
    assert_eq!(project.findings("."), expected);
    assert_eq!(project.findings("notes.txt"), ["notes.txt error phi-empty"]);
}

#[test]
fn finding_no_mir_is_a_failure() {
    Project::with("package.json", "{}").run("--check .").failed(2, "found no MIR file in .");
}

#[test]
fn a_dash_is_standard_input() {
    let project = Project::with("a.json", faulty("undefined-value"));
    let input = File::open(project.path("a.json")).unwrap();
    let outcome = Outcome::of(project.command("--check - --format short").stdin(input));
    assert_eq!(outcome.stdout, "<stdin>:5:30: error[undefined-value]: v2 is never defined\n");
}

#[test]
fn a_closed_pipe_or_a_full_disk_is_a_clean_error() {
    let project = Project::with("a.json", faulty("phi-empty"));
    for args in
        ["--check a.json", "--check a.json --format sarif", "--explain phi-empty", "--completions zsh"]
    {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        Outcome::of(project.command(args).stdout(closed)).failed(2, "Broken pipe");
        let full = File::options().write(true).open("/dev/full").unwrap();
        Outcome::of(project.command(args).stdout(full)).failed(2, "No space left");
    }
}

#[test]
fn the_version_names_llvm_and_completions_know_the_codes() {
    let project = Project::with("a.json", VALID);
    let version = project.run("--version").stdout;
    assert!(version.starts_with(concat!("nyllvm-lsp ", env!("CARGO_PKG_VERSION"), " (LLVM ")), "{version}");
    for shell in ["bash", "zsh", "fish"] {
        let script = project.run(&format!("--completions {shell}")).stdout;
        assert!(script.contains("deny-warnings") && script.contains("phi-empty"), "{shell}");
    }
}

#[test]
fn the_manual_names_every_flag() {
    let help = Project::with("a.json", VALID).run("--help").stdout;
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_ascii_lowercase() && c != '-').map(str::to_owned).collect()
    };
    let documented = words(include_str!("../../docs/command-line.md"));
    for flag in words(&help).iter().filter(|word| word.starts_with("--")) {
        assert!(documented.contains(flag), "docs/command-line.md lacks {flag}");
    }
}

#[test]
fn a_file_that_several_paths_lead_to_is_reported_once() {
    let project = Project::with("a.mir.json", crate::common::faulty("phi-empty"));
    std::os::unix::fs::symlink("a.mir.json", project.path("b.mir.json")).unwrap();
    assert_eq!(project.findings(". a.mir.json").len(), 1);
}

#[test]
fn null_is_tolerated_in_a_check_as_in_a_run() {
    let dump = "define ? @main() {\nbb0:\n%1 = const \"a\"\n%2 = const null\n%3 = %1 Add %2\nret %3\n}";
    let project = Project::with("a.mir", dump);
    let status = |value| {
        project
            .run_with(&[("NYASH_VM_TOLERATE_VOID", value)], &["--check", "--deny-warnings", "a.mir"])
            .status
    };
    assert_eq!([status("0"), status("1")], [1, 0]);
}

#[test]
fn null_is_still_tolerated_after_a_fix() {
    let text = crate::common::faulty("phi-not-first")
        .replace(r#"{"type": "i64", "value": 1}"#, r#"{"type": "void", "value": 0}"#);
    let status = |value| {
        let flags = ["--check", "--fix", "--deny-warnings", "a.json"];
        Project::with("a.json", &text).run_with(&[("NYASH_VM_TOLERATE_VOID", value)], &flags).status
    };
    assert_eq!([status("0"), status("1")], [1, 0]);
}
