//! What an object file holds, and the text forms of the same code.

use super::{fixture, module};
use crate::support::Project;

const ADD: &str =
    r#"{"op": "binop", "dst": 2, "operation": "+", "lhs": 0, "rhs": 1}, {"op": "ret", "value": 2}"#;

#[test]
fn the_counting_loop_links_with_a_small_c_file() {
    let project = Project::empty().with_small_runtime();
    project.run_args(&[&fixture("loop"), "-o", "loop.o"]).succeeded();
    project.tool("cc", &["-pie", "loop.o", "runtime.o", "-o", "loop"]);
    assert_eq!(project.execute("loop", &[]).status, 45);
}

#[test]
fn only_the_entry_is_global_and_unreached_functions_stay() {
    let project = Project::empty();
    project.write("library.json", module("Math.add/2", "[0, 1]", ADD));
    project.run("library.json -o library.o").succeeded();
    let symbols = project.tool("nm", &["library.o"]);
    assert!(symbols.contains("t Math.add/2") && !symbols.contains("ny_main"), "{symbols}");

    project.run_args(&[&fixture("programs/methods"), "-o", "a.o"]).succeeded();
    assert_eq!(project.tool("nm", &["--defined-only", "--extern-only", "-j", "a.o"]), "ny_main\n");
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let project = Project::empty();
    for name in ["a.o", "b.o"] {
        project.run_args(&[&fixture("programs/methods"), "-o", name]).succeeded();
    }
    assert!(project.read("a.o") == project.read("b.o"));
}

#[test]
fn an_export_can_be_called_from_c() {
    let project = Project::empty();
    project.write("library.json", module("add/2", "[0, 1]", ADD));
    project.write("main.c", "long add(long, long); int main(void) { return add(40, 2); }");
    project.run("library.json --export add -o library.o").succeeded();
    project.tool("cc", &["main.c", "library.o", "-o", "program"]);
    assert_eq!(project.execute("program", &[]).status, 42);
    project.run("library.json --export ad/2 -o x.o").failed(2, "did you mean `add/2`");
}

#[test]
fn each_target_gets_its_own_machine_code() {
    const EM_X86_64: u8 = 62;
    const EM_AARCH64: u8 = 183;
    let project = Project::empty();
    for (target, machine) in [("x86_64-unknown-linux-gnu", EM_X86_64), ("aarch64-linux-gnu", EM_AARCH64)] {
        project.run_args(&[&fixture("programs/string-methods"), "--target", target, "-o", "a.o"]).succeeded();
        assert_eq!(project.read("a.o")[18], machine);
    }
    project.run_args(&[&fixture("loop"), "--target", "riscv64"]).failed(2, "x86_64 and aarch64");
}

#[test]
fn ir_is_readable_until_it_is_optimised() {
    let project = Project::empty();
    let ir = project.run_args(&[&fixture("loop"), "--emit", "ir"]).succeeded();
    assert!(
        ir.contains("bb1:") && ir.contains(" = phi i64 ") && ir.contains("define i64 @ny_main()"),
        "{ir}"
    );
    let optimised =
        project.run_args(&[&fixture("loop"), "--emit", "ir", "-O2", "--function", "main"]).succeeded();
    assert!(optimised.starts_with("define") && optimised.contains("ret i64 45"), "{optimised}");
}

#[test]
fn assembly_and_ir_hold_the_library_too() {
    let project = Project::empty().with_small_runtime();
    let expected = project.run_args(&["--run", &fixture("programs/string-methods")]);
    project.run_args(&[&fixture("programs/string-methods"), "--emit", "asm", "-o", "a.s"]);
    project.tool("cc", &["a.s", "runtime.o", "-o", "a"]);
    assert_eq!(project.execute("a", &[]).stdout, expected.stdout);
    if cfg!(feature = "llvm19") && project.has_tool("clang-19") {
        project.run_args(&[&fixture("programs/string-methods"), "--emit", "ir", "-o", "b.ll"]);
        project.tool("clang-19", &["b.ll", "runtime.o", "-o", "b"]);
        assert_eq!(project.execute("b", &[]).stdout, expected.stdout);
    }
}

#[test]
fn one_function_can_be_shown_alone() {
    let project = Project::empty();
    for kind in ["ir", "asm"] {
        let text = project
            .run_args(&[&fixture("programs/methods"), "--emit", kind, "--function", "Dot.area"])
            .succeeded();
        assert!(text.contains("Dot.area/0") && !text.contains("Square"), "{text}");
    }
}

#[test]
fn a_chain_of_many_blocks_with_huge_ids_runs() {
    const BLOCKS: u32 = 100_000;
    let id = |position: u32| u32::MAX - position * 40_000;
    let jump = |position| {
        format!(
            r#"{{"id": {}, "instructions": [{{"op": "jump", "target": {}}}]}},"#,
            id(position),
            id(position + 1)
        )
    };
    let blocks: String = (0..BLOCKS).map(jump).collect();
    let last = r#"[{"op": "const", "dst": 4294967295, "value": 7}, {"op": "ret", "value": 4294967295}]"#;
    let project = Project::empty();
    let blocks = format!(r#"{blocks} {{"id": {}, "instructions": {last}}}"#, id(BLOCKS));
    project.write("chain.json", format!(r#"{{"functions": [{{"name": "main", "blocks": [{blocks}]}}]}}"#));
    assert_eq!(project.run("--run chain.json").status, 7);
}

#[test]
fn loops_that_are_nested_very_deep_are_not_optimised() {
    let is_optimised = |depth: u32| {
        let headers =
            (1..=depth).map(|n| format!("bb{n}:\n  call_global print(%1)\n  br label bb{}\n", n + 1));
        let latches = (1..=depth).map(|n| {
            format!("bb{}:\n  br %1, label bb{}, label bb{}\n", depth + n, depth + 1 - n, depth + n + 1)
        });
        let blocks: String = headers.chain(latches).collect();
        let start = "define i64 @main() {\nbb0:\n  %1 = call_extern env.now_ms()\n  br label bb1\n";
        let project = Project::with("a.mir", format!("{start}{blocks}bb{}:\n  ret %1\n}}\n", 2 * depth + 1));
        !project.run("a.mir --emit ir -O0").succeeded().contains("optnone")
    };
    assert!(is_optimised(20) && !is_optimised(200));
}

#[test]
fn an_entry_without_a_suffix_gets_me_if_it_has_room() {
    let body = r#"{"op": "print", "value": 0}, {"op": "print", "value": 1}, {"op": "ret"}"#;
    let project = Project::empty();
    project.write("a.json", module("Main.main", "[0, 1]", body));
    assert_eq!(project.run("--run a.json").succeeded(), "<Main instance>\n[]\n");
}

#[test]
fn a_function_shown_alone_still_fails_for_errors() {
    let project = Project::empty();
    project.write("a.json", module("main", "[]", r#"{"op": "call", "func": "missing"}, {"op": "ret"}"#));
    project.run("a.json --emit ir --function main --deny-warnings").failed(1, "unknown-function");
}
