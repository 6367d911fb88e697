//! The old backend's command lines, messages and variables.

use std::fs::File;

use super::{fixture, module};
use crate::support::{Outcome, Project, ROOT};

#[test]
fn both_command_lines_give_their_own_message() {
    let (project, file) = (Project::empty(), fixture("loop"));
    let cases: [(&[&str], &str, &str); 5] = [
        (&[&file], "Compiled to ", "tmp/nyash_llvm_py.o"),
        (&[&file, "-o", "a.o"], "Compiled to ", "a.o"),
        (&["--dummy", "-o", "b.o"], "Compiled to ", "b.o"),
        (
            &["--driver", "harness", "--out", "new/c.o", "--harness", "h.py", "--in", &file],
            "[ny-llvmc] object written: ",
            "new/c.o",
        ),
        (&["--dummy", "--out", "d.o"], "[ny-llvmc] dummy object written: ", "d.o"),
    ];
    for (args, message, path) in cases {
        assert_eq!(project.run_args(args).succeeded(), format!("{message}{path}\n"));
        assert!(project.read(path).starts_with(b"\x7fELF"));
    }
    Outcome::of(project.command("--out piped.o").stdin(File::open(&file).unwrap())).succeeded();
    assert!(project.read("piped.o") == project.read("a.o"));
}

#[test]
fn the_dummy_does_not_replace_an_input_that_it_ignores() {
    let project = Project::empty();
    project.write("in.json", "{}");
    for line in ["--dummy in.json -o in.json", "--dummy --in in.json --out in.json"] {
        assert_eq!(project.run(line).status, 2, "{line}");
        assert_eq!(project.read("in.json"), b"{}");
    }
}

#[test]
fn a_module_without_functions_is_the_dummy() {
    let project = Project::empty().with_small_runtime();
    project.write("empty.json", r#"{"functions": []}"#);
    assert_eq!(project.link_and_run("empty.json", &project.path("")).status, 0);
}

#[test]
fn an_executable_takes_externs_from_libs() {
    let project = Project::empty().with_small_runtime();
    let call = r#"{"op": "const", "dst": 1, "value": 21},
        {"op": "externcall", "dst": 2, "func": "twice/1", "args": [1], "dst_type": "i64"}, {"op": "ret", "value": 2}"#;
    project.write("a.json", module("main", "[]", call));
    project.write("twice.c", "long twice(long n) { return 2 * n; }");
    project.tool("cc", &["-c", "twice.c"]);
    project.tool("ar", &["rcs", "libtwice.a", "twice.o"]);

    let args = ["--in", "a.json", "--emit", "exe", "--out", "app", "--nyrt", ".", "--libs", "-L. -ltwice"];
    assert_eq!(project.run_args(&args).succeeded(), "[ny-llvmc] executable written: app\n");
    assert_eq!(project.execute("app", &[]).status, 42);
    assert!(project.path("app.o").exists());

    project.link_and_run("a.json", &project.path("")).failed(70, "`twice`");
}

#[test]
fn the_fast_lane_links_at_a_fixed_address() {
    const TYPE_IN_HEADER: usize = 16;
    let project = Project::empty().with_small_runtime();
    let args = [&fixture("loop"), "--emit", "exe", "-o", "app", "--nyrt", "."];
    project.write("app.o", "mine");
    project.run_with(&[("NYASH_LLVM_FAST", "1")], &args).succeeded();
    assert_eq!(project.read("app.o"), b"mine");
    assert_eq!(u16::from(project.read("app")[TYPE_IN_HEADER]), libc::ET_EXEC);
    assert_eq!(project.execute("app", &[]).status, 45);
}

#[test]
fn a_failure_leaves_the_old_output_alone() {
    let (project, file) = (Project::empty().with_small_runtime(), fixture("loop"));
    project.write("out", "previous");
    project.write("broken.json", module("main", "[]", r#"{"op": "ret", "value": 7}"#));
    let before = std::fs::read_dir(project.path("")).unwrap().count();
    let exe = ["--in", &file, "--emit", "exe", "--out", "out"];

    project.run("broken.json -o out").failed(1, "v7 is never defined");
    project.run_args(&[&exe[..], &["--nyrt", "nowhere"]].concat()).failed(2, "there is no libnyash_kernel.a");
    project.run_with(&[("NYASH_EMIT_EXE_NYRT", "nowhere")], &exe).failed(2, "there is no libnyash_kernel.a");
    project.run_with(&[("CC", "no-such-cc")], &exe).failed(2, "cannot run `no-such-cc`");
    project.run_with(&[("PATH", "")], &[&exe[..], &["--nyrt", "."]].concat()).failed(2, "there is no linker");
    project
        .run_args(&[&exe[..], &["--nyrt", ".", "--libs", "-lno-such-library"]].concat())
        .failed(2, "no-such-library");
    project.run("./out -o out").failed(2, "would replace the input");
    assert_eq!(project.read("out"), b"previous");
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), before);
}

#[test]
fn the_level_comes_from_the_flag_or_else_a_variable() {
    let (project, file) = (Project::empty(), fixture("loop"));
    let object = |variables: &[(&str, &str)], flags: &[&str]| {
        project.run_with(variables, &[&[&file, "-o", "a.o"], flags].concat()).succeeded();
        project.read("a.o")
    };
    let (plain, optimised) = (object(&[], &["-O0"]), object(&[], &[]));
    assert!(plain != optimised);
    assert!(object(&[("HAKO_LLVM_OPT_LEVEL", "O0")], &[]) == plain);
    assert!(object(&[("NYASH_LLVM_OPT_LEVEL", "0")], &["-O2"]) == optimised);
    project.run_with(&[("NYASH_LLVM_OPT_LEVEL", "fast")], &[&file]).failed(2, "NYASH_LLVM_OPT_LEVEL");
}

#[test]
fn dumps_go_where_the_variables_say() {
    let (project, file) = (Project::empty(), fixture("loop"));
    let cases = [
        ("NYASH_LLVM_DUMP_IR", "dump/x.ll", "dump/x.ll", " = phi i64 "),
        ("NYASH_LLVM_DUMP_IR", "1", "a.ll", " = phi i64 "),
        ("NYASH_CLI_VERBOSE", "1", "tmp/nyash_harness.ll", " = phi i64 "),
        ("NYASH_LLVM_DUMP_MIR_IN", "in.json", "in.json", "\"functions\""),
    ];
    for (variable, value, path, content) in cases {
        project.run_with(&[(variable, value)], &[&file, "-o", "a.o"]).succeeded();
        assert!(String::from_utf8(project.read(path)).unwrap().contains(content), "{variable}");
    }
}

#[test]
fn the_phi_trace_has_a_line_for_each_input() {
    let stdout = Project::empty()
        .run_with(&[("NYASH_LLVM_TRACE_PHI", "1")], &[&fixture("loop"), "-o", "a.o"])
        .succeeded();
    let lines: Vec<serde_json::Value> =
        stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    assert_eq!(lines.len(), 4, "{stdout}");
    assert!(
        lines
            .iter()
            .all(|line| line["phi"] == "add_incoming" && line["pred"].is_u64() && line["dst"].is_u64())
    );
}

#[test]
fn switching_over_outlasts_a_build_and_can_be_undone() {
    const CRATE: &str = "crates/nyash-llvm-compiler";
    let manifest = "[package]\nname = \"ny-llvmc\"\nedition = \"2021\"\n[workspace]\n";
    let project = Project::with(&format!("{CRATE}/Cargo.toml"), manifest)
        .and(&format!("{CRATE}/src/main.rs"), r#"fn main() { println!("old"); }"#)
        .and("tools/llvmlite_harness.py", "")
        .and("tools/build_llvm.sh", "echo ${NYASH_LLVM_COMPILER:-harness}");
    let script = format!("{ROOT}/scripts/switch-over");
    let build_and_ask = || {
        let manifest = format!("--manifest-path={CRATE}/Cargo.toml");
        project.tool(env!("CARGO"), &["build", "--release", "--offline", "--target-dir=target", &manifest]);
        project.tool("sh", &["-c", "target/release/ny-llvmc --dummy --out a.o && sh tools/build_llvm.sh"])
    };
    for _ in 0..2 {
        project.tool(&script, &[".", env!("CARGO_BIN_EXE_nyllvm-lsp")]);
        assert_eq!(build_and_ask(), "[ny-llvmc] dummy object written: a.o\ncrate\n");
    }
    project.tool(&script, &[".", "--undo"]);
    assert_eq!(build_and_ask(), "old\nharness\n");
}
