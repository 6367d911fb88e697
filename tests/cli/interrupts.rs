//! A run that is cut short leaves no process, no temporary file, and a report of what it finished.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};

use serde_json::{Value, json};

use crate::support::{Outcome, Project, SOURCE, faulty};

/// Its compiler runs `script`. Files are checked one at a time, in order.
fn project(script: &str) -> Project {
    let project = Project::with("a.json", faulty("not-dominated")).and("b.hako", SOURCE).and("tmp/keep", "");
    project.write("hakorune", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(project.path("hakorune"), fs::Permissions::from_mode(0o755)).unwrap();
    project
}

fn check(project: &Project) -> std::process::Command {
    let mut command =
        project.command("--check a.json b.hako --compiler ./hakorune --format json --write-baseline known");
    command.env("TMPDIR", project.path("tmp")).env("RAYON_NUM_THREADS", "1");
    command
}

#[test]
fn a_signal_leaves_a_report_that_is_marked_as_incomplete_and_nothing_else() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // The child inherits the pipe of our standard output, and `output` waits for all who hold that.
        let project = project(&format!("sleep 600 > /proc/$PPID/fd/1 & kill -{signal} $PPID; wait"));
        let mut command = check(&project);
        // SAFETY: `signal` is safe between `fork` and `exec`. A shell may have left SIGINT ignored.
        unsafe {
            command.pre_exec(move || {
                libc::signal(signal, libc::SIG_DFL);
                Ok(())
            })
        };
        let output = command.output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
        let summary = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["summary"];
        assert_eq!([&summary["files"], &summary["complete"]], [&json!(1), &json!(false)]);
        assert_eq!(summary["unchecked"]["files"], json!({"interrupted": 1}));
        assert_eq!(fs::read_dir(project.path("tmp")).unwrap().count(), 1);
        assert!(!project.path("known").exists());
    }
}

#[test]
fn a_signal_that_was_ignored_stays_so() {
    let project = project("kill -HUP $PPID; echo 'no' >&2; exit 1");
    let mut command = check(&project);
    // SAFETY: `signal` is safe between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_IGN);
            Ok(())
        })
    };
    assert_eq!(Outcome::of(&mut command).json()["summary"]["complete"], true);
}

#[test]
fn a_limit_on_the_size_of_files_is_an_error_that_leaves_the_file_as_it_was() {
    let faulty = faulty("phi-not-first");
    let project = Project::with("a.json", &faulty);
    let mut command = project.command("--check --fix a.json");
    let limit = libc::rlimit { rlim_cur: 16, rlim_max: 16 };
    // SAFETY: `setrlimit` is safe between `fork` and `exec`, and the pointer is to a live `rlimit`.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_FSIZE, &limit);
            Ok(())
        })
    };
    Outcome::of(&mut command).failed(2, "cannot write a.json");
    assert_eq!((project.read("a.json"), fs::read_dir(project.path("")).unwrap().count()), (faulty.into(), 1));
}
