//! `.hako` files, compiled by a stand-in that behaves as Hakorune's compiler does.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::time::{Duration, Instant};

use crate::common::skip_without_hakorune;
use crate::support::{FAULTY_DUMP, Outcome, Project, SOURCE, text, valid_dump};

const REFUSES: &str = "cat dump.txt; echo '[emit-mir/direct-verify] errors=1' >&2; exit 1";

/// `script` is given `--backend mir --dump-mir --emit-mir-json OUT SOURCE`.
fn project(script: &str) -> Project {
    let project = Project::with("src/app.hako", SOURCE).and("dump.txt", FAULTY_DUMP);
    project.write("bin/hakorune", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(project.path("bin/hakorune"), fs::Permissions::from_mode(0o755)).unwrap();
    project
}

fn short(project: &Project) -> String {
    project.run("--check --format short --compiler bin/hakorune src/app.hako").stdout
}

#[test]
fn a_refused_module_is_explained_from_its_dump() {
    let project = project(REFUSES);
    let outcome = project.run("--check --compiler bin/hakorune src/app.hako");
    outcome.failed(1, "[emit-mir/direct-verify] errors=1");
    for words in ["ret %6", "`total` is read here", "total = total + turn"] {
        assert!(outcome.stdout.contains(words), "{outcome:?}");
    }
    assert!(short(&project).starts_with("src/app.hako:12:5: error[not-dominated]"));
    assert_eq!(fs::read_dir(project.path("src")).unwrap().count(), 1);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 3);
}

#[test]
fn json_is_preferred_and_every_mode_takes_a_source() {
    let project = project(r#"cat dump.txt; cp app.json "$5""#).and("valid.mir", valid_dump());
    project.run("valid.mir --emit json -o app.json").succeeded();
    let run = |flags: &str| project.run(&format!("--compiler bin/hakorune src/app.hako {flags}"));
    assert!(run("--check").succeeded().ends_with("0 errors, 0 warnings\n"));
    assert_eq!([run("--run").status, run("--run --interpret").status], [6, 6]);
    assert_eq!(run("--emit json").succeeded().as_bytes(), project.read("app.json"));
    run("-o app.o").succeeded();
    run("--check --fix").failed(2, "--emit json");
}

#[test]
fn the_compiler_is_the_flags_then_the_variables_then_that_on_the_path() {
    let project = project(REFUSES);
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let check = |variables: &[(&str, &str)], flags: &[&str]| {
        project.run_with(variables, &[&["--check", "src/app.hako"], flags].concat())
    };
    assert_eq!(check(&[("PATH", &path)], &[]).status, 1);
    assert_eq!(check(&[("HAKORUNE_BIN", "bin/hakorune")], &[]).status, 1);
    check(&[("PATH", &path), ("HAKORUNE_BIN", "absent")], &[]).failed(2, "`absent`: it was not found");
    check(&[("HAKORUNE_BIN", "bin/hakorune")], &["--compiler", "gone"]).failed(2, "`gone`: it was not found");
    project.write("nyllvm.toml", "compiler = 'bin/hakorune'");
    check(&[], &[]).failed(2, "unknown key `compiler`");
}

#[test]
fn the_compilers_own_error_is_passed_on_at_its_line() {
    let project =
        project("echo '❌ Parse error: Invalid expression at line 6' >&2; echo 'near `loop`' >&2; exit 1");
    let report = project.run("--check --format json --compiler bin/hakorune src/app.hako").json();
    let found = &report["diagnostics"][0];
    assert_eq!((text(&found["code"]), found["start"]["line"].as_u64()), ("compile-failed".into(), Some(6)));
    assert_eq!(text(&found["message"]), "Parse error: Invalid expression at line 6");
    project.run("--run --compiler bin/hakorune src/app.hako").failed(125, "near `loop`");
}

#[test]
fn only_a_compile_that_is_known_to_be_whole_is_read() {
    let panics = "echo \"thread 'main' panicked at src/mir/verify.rs:7:9:\" >&2";
    for (script, words) in [
        ("cat valid.mir; kill -SEGV $$", "SIGSEGV"),
        ("cat valid.mir; exit 134", "SIGABRT"),
        ("cat valid.mir; exit 101", "status 101"),
        (&format!("cat valid.mir; {panics}; exit 1"), "panicked at src/mir/verify.rs:7:9"),
        ("cat valid.mir; echo Aborted >&2; exit 1", "known to be whole"),
        ("cat valid.mir", "known to be whole"),
        ("exit 0", "known to be whole"),
        (r#"cat valid.mir; head -c 200 app.json > "$5""#, "known to be whole"),
        (r#"cat valid.mir; cp app.json "$5"; exit 139"#, "SIGSEGV"),
        ("sleep 600 & sleep 600", "stopped after 1 s"),
    ] {
        let project = project(script).and("valid.mir", valid_dump());
        project.run("valid.mir --emit json -o app.json").succeeded();
        let patience = if script.starts_with("sleep") { 1 } else { 100 };
        let flags = format!("--compiler bin/hakorune --compiler-timeout {patience} src/app.hako");
        let outcome = project.run(&format!("--check --format short {flags}"));
        let is_told = outcome.stdout.contains("error[compiler-crashed]") && outcome.stdout.contains(words);
        assert!(outcome.status == 1 && is_told, "{script}: {outcome:?}");
        project.run(&format!("--run {flags}")).failed(125, words);
    }
}

#[test]
fn a_refusal_shows_that_the_dump_is_whole_whatever_a_wrapper_does() {
    for wrapped in [format!("({REFUSES}) | cat"), format!("({REFUSES}) 2>&1")] {
        assert!(short(&project(&wrapped)).contains("error[not-dominated]"), "{wrapped}");
    }
}

#[test]
fn a_flood_is_stopped_and_its_last_words_are_kept() {
    let outcome = project("yes 'again and again' >&2").run("--check --compiler bin/hakorune src/app.hako");
    let has_words =
        ["64 MiB on standard error", "again and again"].iter().all(|it| outcome.stdout.contains(it));
    assert!(has_words && outcome.stdout.len() < 4000, "{outcome:?}");
}

#[test]
fn a_compiler_that_cannot_be_loaded_says_nothing_of_the_source() {
    project("echo 'no libz' >&2; exit 127")
        .run("--check --compiler bin/hakorune src/app.hako")
        .failed(2, "no libz");
}

#[test]
fn the_compiler_starts_where_the_manifest_is() {
    let project = project(r#"echo "❌ $6 in $(basename "$PWD")" >&2; exit 1"#).and("src/hako.toml", "");
    assert!(short(&project).contains("app.hako in src"));
    project.write("nyash.toml", "");
    assert!(short(&project).contains("]: src/app.hako in "));
}

#[test]
fn the_real_compiler_loses_the_total() {
    let Some(compiler) = std::env::var("HAKORUNE_BIN").ok() else {
        return skip_without_hakorune("HAKORUNE_BIN does not name Hakorune's compiler");
    };
    let outcome =
        Project::with("app.hako", SOURCE).run_args(&["--check", "--compiler", &compiler, "app.hako"]);
    assert!(
        outcome.stdout.contains("error[not-dominated]") && outcome.stdout.contains("app.hako:12:"),
        "{outcome:?}"
    );
}

#[test]
fn a_search_takes_only_the_sources_that_include_names() {
    let project = project(REFUSES).and("src/a.mir", valid_dump());
    for (config, count) in [
        ("", 0),
        ("include = ['src']", 0),
        ("include = ['src/*.hako']", 1),
        ("include = ['*.{hako,mir}']", 1),
    ] {
        project.write("nyllvm.toml", config);
        assert_eq!(project.findings("--compiler bin/hakorune src").len(), count, "{config}");
    }
}

#[test]
fn a_baseline_keeps_a_source_that_is_passed_over_or_does_not_compile() {
    let project = project(REFUSES).and("src/a.mir", valid_dump());
    let record = |paths: &str| {
        project.run(&format!("--check --compiler bin/hakorune --write-baseline known {paths}")).succeeded();
        String::from_utf8(project.read("known")).unwrap()
    };
    let known = record("src/app.hako");
    assert_eq!(record("src"), known);
    project.write("dump.txt", "");
    assert!(record("src/app.hako").contains("src/app.hako main not-dominated 1"));
}

#[test]
fn a_source_cannot_be_piped_but_its_dump_can() {
    let project = project(REFUSES);
    let pipe = |file: &str| {
        let input = fs::File::open(project.path(file)).unwrap();
        Outcome::of(project.command("--check - --stdin-filename src/app.hako").stdin(input))
    };
    pipe("src/app.hako").failed(2, "name src/app.hako in place of `-`");
    assert_eq!(pipe("dump.txt").status, 1);
}

#[test]
fn the_compilers_remarks_stay_out_of_a_report_for_programs() {
    let outcome = project(REFUSES).run("--compiler bin/hakorune src/app.hako --emit ir --format json");
    let report: serde_json::Value = outcome.stderr.parse().unwrap();
    assert_eq!(report["summary"]["errors"], 1);
}

#[test]
fn a_signal_ends_the_compiler_and_leaves_no_folder() {
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        let project =
            project(&format!("sleep 600 & echo $! > child; kill -{signal} $PPID; wait")).and("tmp/keep", "");
        let mut command = project.command("--check --compiler bin/hakorune src/app.hako");
        // SAFETY: `signal` is safe between `fork` and `exec`. Whoever runs the tests may ignore this one.
        unsafe {
            command.pre_exec(move || {
                libc::signal(signal, libc::SIG_DFL);
                Ok(())
            })
        };
        assert_eq!(command.env("TMPDIR", project.path("tmp")).status().unwrap().signal(), Some(signal));
        assert_eq!(fs::read_dir(project.path("tmp")).unwrap().count(), 1);
        let child = format!("/proc/{}/cmdline", String::from_utf8(project.read("child")).unwrap().trim());
        let started = Instant::now();
        while fs::read(&child).is_ok_and(|words| !words.is_empty()) {
            assert!(started.elapsed() < Duration::from_secs(120), "the compiler's child lives on");
            std::thread::yield_now();
        }
    }
}

#[test]
fn a_file_name_is_not_searched_for_the_line() {
    let project = project("echo '❌ Parse error in pipeline 1.hako: no `)` at line 6' >&2; exit 1");
    assert!(short(&project).starts_with("src/app.hako:6:"));
}
