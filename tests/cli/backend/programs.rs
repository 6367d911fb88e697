//! Each program in `fixtures/programs` gives what its `.expected` file says, however it is run.
//!
//! That file holds the standard output, perhaps a `stderr:` line with text that must occur there,
//! and an `exit:` line.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use super::linking::real_runtime;
use super::module;
use crate::support::{Outcome, Project, ROOT};

fn check_each(run: impl Fn(&Project, &str) -> Outcome) {
    let files = std::fs::read_dir(format!("{ROOT}/fixtures/programs")).unwrap();
    let files: Vec<_> = files.map(|entry| entry.unwrap().path().to_str().unwrap().to_owned()).collect();
    let programs: Vec<_> =
        files.iter().filter_map(|file| Some((file, file.strip_suffix(".mir.json")?))).collect();
    assert!(programs.len() > 10);
    for (file, stem) in programs {
        let expected = std::fs::read_to_string(format!("{stem}.expected")).unwrap();
        let (output, status) = expected.rsplit_once("exit: ").unwrap();
        let (stdout, stderr) = output.rsplit_once("stderr: ").unwrap_or((output, ""));
        let found = run(&Project::empty(), file);
        assert_eq!(
            (found.stdout.as_str(), found.status),
            (stdout, status.trim().parse().unwrap()),
            "{file}: {found:?}"
        );
        assert!(found.stderr.contains(stderr.trim()), "{file}: {found:?}");
    }
}

#[test]
fn unoptimised() {
    check_each(|project, file| project.run_args(&["--run", "-O0", file]));
}

#[test]
fn optimised() {
    check_each(|project, file| project.run_args(&["--run", "-O2", file]));
}

#[test]
fn interpreted() {
    check_each(|project, file| project.run_args(&["--run", "--interpret", file]));
}

#[test]
fn on_aarch64() {
    if let Some(project) = Project::for_aarch64() {
        check_each(|_, file| project.emulate(file, &[]));
    }
}

#[test]
fn linked_with_the_real_runtime() {
    if let Some(runtime) = real_runtime() {
        check_each(|project, file| project.link_and_run(file, &runtime));
    }
}

fn run_main(instructions: &str) -> Outcome {
    let project = Project::empty();
    project.write("a.json", module("main", "[]", instructions));
    project.run("--run -O0 a.json")
}

#[test]
fn endless_recursion_is_a_run_time_error() {
    let body =
        r#"{"op": "call", "dst": 1, "func": "main"}, {"op": "print", "value": 1}, {"op": "ret", "value": 1}"#;
    run_main(body).failed(70, "stack overflowed");
    let project = Project::with("a.json", module("main", "[]", body)).with_small_runtime();
    project.link_and_run("a.json", &project.path("")).failed(70, "stack overflowed");
    if let Some(project) = Project::for_aarch64() {
        project
            .and("a.json", module("main", "[]", body))
            .emulate("a.json", &[])
            .failed(70, "stack overflowed");
    }
}

#[test]
fn another_memory_fault_is_not_called_an_overflow() {
    let body = r#"{"op": "externcall", "func": "crash"}, {"op": "call", "func": "main"}, {"op": "ret"}"#;
    let project = Project::with("a.json", module("main", "[]", body)).with_small_runtime();
    project.write("crash.c", "long crash(void) { return *(volatile long *)8; }");
    project.run("a.json -o a.o").succeeded();
    project.tool("cc", &["a.o", "crash.c", "runtime.o", "-o", "a"]);
    let crashed = Command::new(project.path("a")).current_dir(project.path("")).output().unwrap();
    assert_eq!((crashed.status.signal(), &crashed.stderr[..]), (Some(libc::SIGSEGV), &b""[..]));
}

#[test]
fn what_the_built_in_runtime_lacks_is_named() {
    run_main(r#"{"op": "newbox", "dst": 1, "type": "SocketBox"}, {"op": "ret"}"#).failed(70, "`SocketBox`");
    // The C library has this symbol, but it must not be called by accident.
    run_main(r#"{"op": "externcall", "func": "abort"}, {"op": "ret"}"#)
        .failed(70, "linked library has `abort`");
}

#[test]
fn a_program_that_cannot_start_gives_125() {
    run_main(r#"{"op": "ret", "value": 7}"#).failed(125, "undefined-value");
    let project = Project::empty();
    project.write("library.json", module("helper", "[]", r#"{"op": "ret"}"#));
    project.run("--run library.json").failed(125, "no entry function");
    project.run("--run absent.json").failed(125, "cannot read absent.json");
}
