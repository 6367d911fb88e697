//! Each form that the compiler prints, beside the compact form of what it means.

use super::inst::OPS;
use crate::diagnostic::Code;
use crate::mir::{Constant, Op};
use crate::read::{ReadModule, Syntax, read_module};

/// Each line is an instruction, ` => `, and its compact form.
const SPELLINGS: &str = include_str!("spellings.txt");

fn function_of(lines: &str) -> String {
    format!("define i64 @main() {{\nbb0:\n{lines}\n}}\n")
}

#[track_caller]
fn compact(module: &ReadModule) -> Vec<String> {
    assert_eq!((module.syntax, &module.faults[..]), (Syntax::Dump, &[][..]));
    assert!(module.functions.iter().all(|read| read.faults.is_empty()), "{module:#?}");
    module.functions.iter().flat_map(|read| read.function.insts()).map(|(_, inst)| inst.to_string()).collect()
}

#[test]
fn every_form_has_its_meaning_and_every_token_its_span() {
    for (written, expected) in SPELLINGS.lines().filter_map(|line| line.split_once(" => ")) {
        for line in [format!("    {written}"), format!("   12: {written}    ; eff: pure")] {
            let text = function_of(&line);
            let module = read_module(&text);
            assert_eq!(compact(&module), [expected], "{line}");
            let inst = &module.functions[0].function.blocks[0].insts[0];
            assert_eq!(&text[inst.span.range()], written);
            inst.op.for_each_use(|used| assert_eq!(text[used.span.range()], format!("%{}", used.id.0)));
            inst.op.for_each_label(|label| assert_eq!(text[label.span.range()], label.to_string()));
        }
    }
    for op in OPS {
        assert!(SPELLINGS.contains(op), "`{op}` has no line in spellings.txt");
    }
}

#[test]
fn a_string_runs_to_the_last_quote_before_the_next_instruction() {
    let strings = [
        "",
        "\"",
        "\n",
        "\r",
        "a\" ; b",
        "say \"%3\"; }",
        "{\n  \"a\": \"b\"\n}\n",
        "\"\n\"",
        "say \"hi\"\n  1: one\n  2: two",
        "a \"b\"\n  1: \"c\"\n  2: store it\n  3: d",
        "\"a\"\n  throw it away",
        "x\"\n\nbb1 is \"next\"",
        "\ndefine i64 @f() {\nbb0:\n  ret i64 0\n}\n",
    ];
    for string in strings {
        for (number, effect) in [("", ""), ("  7: ", ""), ("  7: ", "    ; eff: pure")] {
            let lines = format!("  {number}%1 = const \"{string}\"{effect}\n  {number}ret %1{effect}");
            let text = function_of(&lines).repeat(2);
            for ending in ["\n", "\r\n"].into_iter().filter(|&ending| ending == "\n" || string != "\r") {
                let module = read_module(&text.replace('\n', ending));
                assert_eq!(compact(&module).len(), 4, "{text}");
                let op = &module.functions[0].function.blocks[0].insts[0].op;
                assert_eq!(*op, Op::Const(Constant::String(string.into())), "{text}");
            }
        }
    }
}

#[test]
fn a_faulty_line_after_a_string_is_no_part_of_it() {
    for faulty in ["cpoy", "v2 = const \"b\""] {
        let text =
            function_of(&format!("  1: %1 = const \"a\"\n  2: {faulty}\n  3: %3 = const \"c\"\n  4: ret %3"));
        let module = read_module(&text);
        let lines: Vec<_> = module.functions[0].function.insts().map(|(_, inst)| inst.to_string()).collect();
        assert_eq!(lines, [r#"v1 = "a""#, "<unreadable>", r#"v3 = "c""#, "ret v3"]);
    }
}

#[test]
fn a_string_may_end_a_block_that_lacks_its_terminator() {
    let text = function_of("  %1 = const \"a\"\n\nbb1:\n  %2 = const \"b\"").repeat(2);
    assert_eq!(compact(&read_module(&text)), [r#"v1 = "a""#, r#"v2 = "b""#].repeat(2));
}

#[test]
fn logs_comments_and_line_ends_change_nothing() {
    let plain =
        "define ? @A.f/1(box<A> %0, ? %1) effects(read) {\nbb4:\n  3: br label bb5\n\nbb5:\n  1: ret %1\n}\n";
    let verbose = plain.replace("bb4:", "  ; Blocks: 2\n\nbb4:  ; preds(bb5)\n[plugin] loaded");
    let logged =
        format!("{{\"level\": 1}}\n🚀 MIR Output:\n; MIR Module: main\nglobal @g = 1\n\n{verbose}\ndone\n");
    let pasted = format!("It fails here:\n```\n{}```\n", plain.replace('\n', "\n\u{a0}\t"));
    for text in [&verbose, &logged, &pasted, &plain.replace('\n', "\r\n"), &plain.replace('\n', "\r")] {
        let module = read_module(text);
        assert_eq!(compact(&module), ["jump bb5", "ret v1"], "{text}");
        let function = &module.functions[0].function;
        assert!(module.is_mir && function.heading() == "A.f/1(v0, v1)", "{text}");
        let lines: Vec<_> = function.insts().map(|(_, inst)| inst.line.map(u32::from)).collect();
        assert_eq!(lines, [Some(3), None]);
    }
}

#[test]
fn the_lowest_block_is_the_entry() {
    let module = read_module("define void @f() {\nbb9:\n ret void\nbb8:\n br label bb9\n}");
    assert_eq!(module.functions[0].function.entry_block().0, 1);
}

#[test]
fn a_misfit_is_named_at_its_token() {
    for (line, token, message) in [
        ("%1 = copy 7", "7", "expected a value"),
        ("%1 = copy", "y", "found the end of the line"),
        ("%1 = copy %2 %3", "%3", "expected the end of the line"),
        ("%1 = %2 Plus2 %3", "Plus2", "expected an operator"),
        ("%1 = icmp Less %2, %3", "Less", "expected a comparison"),
        ("%1 = phi [bb2, %3]", "bb2", "expected a value"),
        ("%4294967296 = const 1", "%4294967296", "expected a value"),
        ("%1 = const \"a", "\"", "not closed"),
        ("%1 = ret %2", "%1", "`ret` has no result"),
        ("copy %2", "copy", "must come before it"),
        ("%1 = cpoy %2", "cpoy", "there is no op `cpoy`"),
        ("...", ".", "expected an instruction"),
    ] {
        let text = function_of(line);
        let module = read_module(&text);
        let [fault] = &module.functions[0].faults[..] else { panic!("{line}: {module:#?}") };
        assert_eq!(&text[fault.span.range()], token, "{line}");
        assert!(fault.message.contains(message), "{}", fault.message);
    }
}

#[test]
fn a_function_that_is_cut_off_is_one_fault_and_hides_no_other() {
    let module =
        read_module(&format!("define void @f() {{\nbb0:\n  %1 = const 1\n{}", function_of("ret void")));
    let codes: Vec<Vec<_>> =
        module.functions.iter().map(|read| read.faults.iter().map(|fault| fault.code).collect()).collect();
    assert_eq!(codes, [vec![Code::Malformed], vec![]]);
}

#[test]
fn the_mir_of_llvm_and_rustc_is_not_ours() {
    let llvm = "--- |\n  define void @f() {\n  bb0:\n    ret void\n  }\n...\n---\nname: f\nbody: |\n  bb.0:\n    RET 0\n";
    let ir = "define i64 @f(i64 %a) {\nbb0:\n  %b = add i64 %a, 1\n  ret i64 %b\n}\n";
    let rustc = "fn main() -> () {\n    let mut _0: ();\n\n    bb0: {\n        return;\n    }\n}\n";
    for text in [llvm, ir, rustc] {
        assert!(!read_module(text).is_mir, "{text}");
    }
}
