//! `--reduce`, with a compiler that has planted faults.

use std::collections::BTreeSet;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::common::skip_without_hakorune;
use crate::support::{Outcome, Project, SOURCE};

const COMPILER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/sources/two-faults");

const APP: &str = "using lib as Alias\n\nstatic box Main {\n  main() {\n    print(Alias.work(4, 2))\n    return Alias.idle()\n  }\n}\n";
const LIBRARY: &str = "static box Lib {
  idle() { return 0 }
  work(n, m) {
    local total = m
    local i = 0
    loop(i < n) {
      i = i + 1
      if i == 5 { continue }
      total = total + i * 7
    }
    print(\"done\")
    return total + me.idle()
  }
}
";

fn project(library: &str) -> Project {
    Project::with("app.hako", APP).and("lib.hako", library)
}

fn command(project: &Project, args: &str) -> Command {
    let mut command = project.command(args);
    command.env("HAKORUNE_BIN", COMPILER).env("NYLLVM_LSP", env!("CARGO_BIN_EXE_nyllvm-lsp"));
    command
}

fn run(project: &Project, args: &str) -> Outcome {
    Outcome::of(&mut command(project, args))
}

fn code(result: &str) -> Vec<&str> {
    result.lines().filter(|line| !line.is_empty() && !line.starts_with("//")).collect()
}

#[test]
fn the_reduction_of_one_fault_never_ends_at_the_other() {
    for (library, route, is_unoptimized_too) in
        [(LIBRARY.to_owned(), "skipping", true), (LIBRARY.replace("continue", "print(m)"), "plain", false)]
    {
        let project = project(&library);
        run(&project, "--reduce app.hako -o small.hako")
            .failed(0, "reducing the `miscompiled` in `Lib.work/2`");
        let small = String::from_utf8(project.read("small.hako")).unwrap();
        assert!(
            small.contains(&format!("// Lowering route: {route}\n")) && code(&small).len() <= 20,
            "{small}"
        );
        assert_eq!(small.contains("continue"), route == "skipping", "{small}");
        assert_eq!(small.contains("has the fault too"), is_unoptimized_too, "{small}");
        assert!(!small.contains("using") && !small.contains("idle"), "{small}");

        // Its comment is true of its `main`.
        run(&project, "small.hako --emit reference -o meant.json").succeeded();
        for (lead, program) in [("Expected", "meant.json"), ("Actual", "small.hako")] {
            let printed = run(&project, &format!("--run --interpret {program}")).stdout;
            assert!(
                small.contains(&format!("// {lead}: `main` prints {printed:?} and exits with 0")),
                "{small}"
            );
        }
        assert_eq!((project.read("app.hako"), project.read("lib.hako")), (APP.into(), library.into()));
    }
}

#[test]
fn a_crash_keeps_its_message_and_no_candidate_is_compiled_twice() {
    let project = Project::with("app.hako", LIBRARY.replace("done", "boom"));
    let small = run(&project, "--reduce app.hako").stdout;
    assert!(
        small.contains("panicked at src/loops.rs") && small.contains("loop") && code(&small).len() <= 8,
        "{small}"
    );
    let log = String::from_utf8(project.read("compiles.log")).unwrap();
    // The result is confirmed, and then compiled without the optimiser.
    assert_eq!(log.lines().count(), BTreeSet::from_iter(log.lines()).len() + 2);
}

#[test]
fn an_internal_error_is_reduced_although_its_numbers_change() {
    let small =
        run(&Project::with("app.hako", LIBRARY.replace("done", "frozen")), "--reduce app.hako").stdout;
    assert!(small.contains("[freeze] no plan for reduced.hako") && code(&small).len() <= 5, "{small}");
}

#[test]
fn what_cannot_be_reduced_is_refused_with_the_reason() {
    let project = project(LIBRARY).and("app.json", "{}");
    run(&project, "--reduce app.hako --function idle").failed(1, "nothing to reduce");
    run(&project, "--reduce app.hako --function absent").failed(2, "absent");
    run(&project, "--reduce app.json").failed(2, "takes a `.hako` source");
    run(&project, "--reduce app.hako --fix").failed(2, "--fix goes with --check");
    for input in ["app.hako", "lib.hako"] {
        run(&project, &format!("--reduce app.hako -o {input}")).failed(2, input);
    }
    project.write("lib.hako", LIBRARY.replace("+ 1", "+ * 1"));
    run(&project, "--reduce app.hako").failed(1, "lib.hako:7: ");
}

#[test]
fn an_interrupted_reduction_writes_the_best_so_far() {
    let project = project(LIBRARY);
    let interrupt = r#"[ $(wc -l < compiles.log) -lt 5 ] || { kill -TERM $PPID; sleep 600; }"#;
    let output = command(&project, "--reduce app.hako").env("ON_COMPILE", interrupt).output().unwrap();
    let small = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGTERM));
    assert!(small.contains("was interrupted") && small.contains("print(Lib.work("), "{small}");
}

#[test]
fn a_check_names_the_route_and_counts_by_it() {
    let project = project(LIBRARY).and("other.hako", LIBRARY.replace("continue", "print(m)"));
    let report = run(&project, "--check --format json app.hako other.hako").json();
    assert_eq!(report["diagnostics"][0]["route"], "skipping");
    assert_eq!(report["summary"]["routes"], serde_json::json!({"plain": 1, "skipping": 1}));
    let told = run(&project, "--check app.hako other.hako").stdout;
    assert!(
        told.contains("lowers this loop by skipping")
            && told.contains("by lowering route: 1 plain, 1 skipping"),
        "{told}"
    );
}

#[test]
fn the_route_of_a_function_that_many_import_is_asked_for_once() {
    let project = project(LIBRARY).and("second.hako", APP).and("third.hako", APP);
    let mut check = command(&project, "--check --format json app.hako second.hako third.hako");
    let report = Outcome::of(check.env("RAYON_NUM_THREADS", "1")).json();
    assert_eq!(report["summary"]["routes"], serde_json::json!({"skipping": 1}));
    assert_eq!(String::from_utf8(project.read("asked.log")).unwrap().lines().count(), 1);
}

#[test]
fn the_real_compilers_faults_are_reduced() {
    let Ok(compiler) = std::env::var("HAKORUNE_BIN") else {
        return skip_without_hakorune("HAKORUNE_BIN does not name Hakorune's compiler");
    };
    let loses_update = "static box Lib {\n  work(n) {\n    local last = 0\n    local i = 0\n    loop(true) {\n      last = i * 3 + 1\n      \
                        if i >= n {\n        break\n      }\n      i = i + 1\n    }\n    return last\n  }\n}\n";
    for (source, found) in [(SOURCE, "not-dominated"), (loses_update, "miscompiled")] {
        let project = Project::with("app.hako", source);
        project
            .run_args(&["--reduce", "app.hako", "-o", "small.hako", "--compiler", &compiler])
            .failed(0, found);
        assert!(project.read("small.hako").len() < source.len() + 400);
        assert!(project.run_args(&["--check", "small.hako", "--compiler", &compiler]).stdout.contains(found));
    }
}

#[test]
fn a_timeout_is_reduced() {
    let project = Project::with(
        "app.hako",
        "static box Lib {\n  idle() { return 0 }\n  work() { print(\"slow\") }\n}\n",
    );
    let mut reduction = command(&project, "--reduce app.hako --compiler-timeout 1");
    let small = Outcome::of(reduction.env("ON_COMPILE", r#"! grep -q slow "$6" || sleep 600"#)).stdout;
    assert!(
        small.contains("stopped after 1 s") && small.contains("slow") && !small.contains("idle"),
        "{small}"
    );
}
