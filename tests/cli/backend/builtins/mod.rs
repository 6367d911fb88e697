//! Every built-in gives what `fixtures/built-ins.txt` says, and that is what Hakorune's VM gives.

mod statements;

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};

use nyllvm_lsp::table::Builtin;

use crate::common::skip_without_hakorune;
use crate::support::Project;
use statements::Program;

/// What there is to read.
const FILE: (&str, &str) = ("in.txt", "a\r\n");

struct Case {
    statements: &'static str,
    expected: &'static str,
    comment: Option<&'static str>,
}

fn cases() -> impl Iterator<Item = Case> {
    let lines = include_str!("../../../../fixtures/built-ins.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (line, comment) = line.split_once("  # ").map_or((line, None), |(line, rest)| (line, Some(rest)));
        let (statements, expected) = line.split_once(" -> ").unwrap_or_else(|| panic!("no `->` in {line}"));
        Case { statements, expected, comment }
    })
}

/// What a program did, as the file writes it. `is_noise` picks lines of standard error to leave out.
fn shown(output: &Output, is_noise: impl Fn(&str) -> bool) -> String {
    if output.status.signal() == Some(libc::SIGABRT) {
        return "aborts".to_owned();
    }
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let logged = stderr.lines().filter(|line| !is_noise(line)).map(|line| format!("! {line}"));
    let status = output.status.code().filter(|&status| status != 0).map(|status| format!("exit {status}"));
    stdout.lines().map(str::to_owned).chain(logged).chain(status).collect::<Vec<_>>().join(" | ")
}

#[test]
fn every_row_of_the_table_has_a_case() {
    let called = Program::new(cases().map(|case| case.statements)).called;
    let missing: Vec<_> = Builtin::all().filter(|builtin| !called.contains(builtin)).collect();
    assert_eq!(missing, [], "these have no case in fixtures/built-ins.txt");
}

#[test]
fn both_backends_give_the_expected_values() {
    // Starting the compiler costs more than a case does, so those that only print share a program.
    let (loud, quiet): (Vec<_>, Vec<_>) =
        cases().partition(|case| case.expected.contains("! ") || case.statements.contains("\"exit\""));
    for group in loud.chunks(1).chain([&quiet[..]]) {
        let json = Program::new(group.iter().map(|case| case.statements)).json();
        let expected = group.iter().map(|case| case.expected).collect::<Vec<_>>().join(" | ");
        for how in ["--interpret", "-O0", "-O2"] {
            let project = Project::with("a.json", &json).and(FILE.0, FILE.1);
            let output = project.command(&format!("--run {how} a.json")).output().unwrap();
            assert_eq!(shown(&output, |line| line.starts_with("  note: ")), expected, "{how}");
        }
    }
}

#[test]
fn the_expected_values_are_the_vms() {
    let Some(hakorune) = std::env::var_os("HAKORUNE_BIN") else {
        return skip_without_hakorune("HAKORUNE_BIN does not name Hakorune of May 2026");
    };
    for Case { statements, expected, comment } in cases() {
        let project = Project::with("a.hako", source(statements)).and(FILE.0, FILE.1);
        let mut vm = Command::new(&hakorune);
        vm.args(["--backend", "vm", "a.hako"]).current_dir(project.path(""));
        let output = vm.env_clear().env("NYASH_DISABLE_PLUGINS", "1").output().unwrap();
        let found = shown(&output, |line| line.contains("[plugin/init]") || line.starts_with("RC: "));
        match comment.map(|comment| comment.strip_prefix("VM: ")) {
            None => assert_eq!(found, expected, "{statements}"),
            Some(Some(theirs)) => assert_eq!(found, theirs, "{statements}"),
            Some(None) => assert!(found.contains("Unknown"), "the VM has {statements}: {found}"),
        }
    }
}

fn source(statements: &str) -> String {
    let line = |statement: &str| {
        if statement.starts_with("it = ") {
            format!("  local {statement}\n")
        } else {
            format!("  print({statement})\n")
        }
    };
    let body: String = statements.split("; ").map(line).collect();
    format!("box Point {{ x }}\nstatic box Main {{\n main() {{\n{body}  return 0\n }}\n}}\n")
}
