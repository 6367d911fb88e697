//! The rules that span several checks. Each diagnostic alone is tested by its fixtures.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Checked;
use crate::analysis::{Analysis, ModuleIndex};
use crate::diagnostic::{Diagnostic, Severity};
use crate::read::read_module;

fn id(word: &str) -> u32 {
    word.trim_start_matches(['v', 'b']).parse().unwrap()
}

fn instruction(text: &str) -> Value {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["jump", target] => json!({"op": "jump", "target": id(target)}),
        ["branch", cond, yes, no] => {
            json!({"op": "branch", "cond": id(cond), "then": id(yes), "else": id(no)})
        }
        ["ret", value] => json!({"op": "ret", "value": id(value)}),
        ["print", value] => {
            let call = json!({"callee": {"type": "Global", "name": "print"}, "args": [id(value)]});
            json!({"op": "mir_call", "dst": null, "mir_call": call})
        }
        ["while", cond, ref body @ ..] => {
            json!({"op": "while", "cond": id(cond), "body": [instruction(&body.join(" "))]})
        }
        [dst, "=", "phi", ref inputs @ ..] => {
            let inputs: Vec<Vec<_>> = inputs.iter().map(|input| input.split('@').map(id).collect()).collect();
            json!({"op": "phi", "dst": id(dst), "incoming": inputs})
        }
        [dst, "=", lhs, op, rhs] => {
            json!({"op": "binop", "dst": id(dst), "operation": op, "lhs": id(lhs), "rhs": id(rhs)})
        }
        [dst, "=", src] if src.starts_with('v') => json!({"op": "copy", "dst": id(dst), "src": id(src)}),
        [dst, "=", literal] => {
            json!({"op": "const", "dst": id(dst), "value": literal.parse::<Value>().unwrap()})
        }
        _ => json!({"op": text}),
    }
}

/// The JSON of a function of the parameter `v0`, written as `bb0: v1 = 7; jump bb1 | bb1: v2 = phi v1@bb0; ret v2`.
pub fn module_text(blocks: &str) -> String {
    let block = |text: &str| {
        let (label, insts) = text.trim().split_once(':').unwrap();
        json!({"id": id(label), "instructions": insts.split(';').map(instruction).collect::<Vec<_>>()})
    };
    let blocks: Vec<_> = blocks.split('|').map(block).collect();
    json!({"functions": [{"params": [0], "blocks": blocks}]}).to_string()
}

pub fn diagnostics(blocks: &str) -> Vec<Diagnostic> {
    let module = read_module(&module_text(blocks));
    let read = &module.functions[0];
    let checked = Checked::new(Analysis::new(Arc::clone(&read.function), &ModuleIndex::default()));
    let found: Vec<_> = read.faults.iter().chain(&checked.diagnostics).cloned().collect();
    assert_eq!(checked.verified().is_some(), !found.iter().any(Diagnostic::is_error));
    found
}

/// `expected` gives each error and warning as `code bb1[0]`, with the index of the instruction.
#[track_caller]
fn check(blocks: &str, expected: &[&str]) {
    let describe = |found: &Diagnostic| {
        let index = found.place.index.map(|index| format!("[{index}]")).unwrap_or_default();
        format!("{} bb{}{index}", found.code, found.place.block.unwrap().0)
    };
    let found = diagnostics(blocks);
    let found: Vec<_> = found.iter().filter(|found| found.severity > Severity::Hint).map(describe).collect();
    assert_eq!(found, expected, "{blocks}");
}

/// `bb1` defines `v1`, `bb2` defines `v2`, and both go on to `bb3`, which holds `merge`.
fn diamond(merge: &str) -> String {
    format!("bb0: branch v0 bb1 bb2 | bb1: v1 = 1; jump bb3 | bb2: v2 = 2; jump bb3 | bb3: {merge}")
}

#[test]
fn one_wrong_phi_input_is_one_error() {
    for (inputs, code) in [
        ("v1@bb1 v2@bb0", "phi-not-predecessor"),
        ("v1@bb1 v2@bb9", "phi-not-predecessor"),
        ("v1@bb1 v2@bb1", "phi-duplicate-incoming"),
        ("v2@bb1 v1@bb2", "phi-incoming-not-dominated"),
        ("v1@bb1 v9@bb2", "undefined-value"),
        ("v1@bb1", "phi-missing-incoming"),
        ("", "phi-empty"),
    ] {
        check(&diamond(&format!("v3 = phi {inputs}; ret v3")), &[&format!("{code} bb3[0]")]);
    }
}

#[test]
fn an_input_is_crossed_with_an_available_one_only_if_the_exchange_mends_it() {
    let message = |blocks: &str| {
        check(blocks, &["phi-incoming-not-dominated bb1[0]"]);
        diagnostics(blocks).remove(0).message
    };
    let looping = |inputs: &str, body: &str| {
        format!(
            "bb0: v1 = 1; jump bb1 | bb1: v2 = phi {inputs}; branch v2 bb2 bb9 | bb9: ret v2 | bb2: {body}"
        )
    };
    let crossed = looping("v3@bb0 v1@bb2", "v3 = v2 + v1; jump bb1");
    assert_eq!(message(&crossed), "the inputs for bb0 and bb2 are crossed");

    let two_latches = "v3 = v2 + v1; branch v3 bb1 bb3 | bb3: jump bb1";
    let doubtful = looping("v3@bb0 v1@bb2 v0@bb3", two_latches);
    assert_eq!(message(&doubtful), "the inputs for bb0 and bb2 may be crossed");

    let skipping = "branch v0 bb1 bb3 | bb3: v3 = v2 + v1; jump bb1";
    for inputs in ["v1@bb0 v3@bb2 v3@bb3", "v1@bb0 v3@bb2 v2@bb3"] {
        assert_eq!(
            message(&looping(inputs, skipping)),
            "v3 is not defined on every path to the edge bb2 → bb1"
        );
    }
}

#[test]
fn a_definition_after_the_terminator_is_one_error() {
    check("bb0: ret v1; v1 = 1", &["after-terminator bb0[1]"]);
    check("bb0: v2 = v1; ret v2; v1 = 1", &["after-terminator bb0[2]"]);
}

#[test]
fn a_broken_edge_does_not_also_break_what_lies_beyond_it() {
    let beyond = "bb1: v2 = phi v0@bb0 v1@bb2; ret v2";
    for (end, expected) in [
        ("; jump bb9", "unknown-block bb2[1]"),
        ("", "missing-terminator bb2"),
        ("; ret v1; jump bb1", "after-terminator bb2[2]"),
        ("; jmup", "unknown-op bb2[1]"),
    ] {
        check(&format!("bb0: branch v0 bb1 bb2 | {beyond} | bb2: v1 = 1{end}"), &[expected]);
    }
}

#[test]
fn the_uses_of_a_faulty_definition_are_not_blamed() {
    check(&diamond("v4 = v3; v3 = phi v1@bb1 v2@bb2; ret v4"), &["phi-not-first bb3[1]"]);
    check("bb0: v1 = v0 ? v0; ret v1", &["malformed bb0[0]"]);
    check("bb0: v1 = \"a\"; v2 = v1 - v1; v3 = v2 * v2; ret v3", &["type-mismatch bb0[1]"]);
    check(&diamond("ret v1").replace("v2 = 2", "v1 = 2"), &["duplicate-def bb2[0]"]);
    check("bb0: v1 = 1; v2 = phi; ret v2", &["phi-in-entry bb0[1]"]);
}

#[test]
fn every_independent_fault_is_reported_and_each_use_once() {
    check(
        &diamond("v3 = phi v1@bb1; v4 = v1 + v1; v5 = v2 + v9; v6 = v7; v7 = v1; jump bb8"),
        &[
            "phi-missing-incoming bb3[0]",
            "not-dominated bb3[1]",
            "not-dominated bb3[2]",
            "undefined-value bb3[2]",
            "use-before-def bb3[3]",
            "not-dominated bb3[4]",
            "unknown-block bb3[5]",
        ],
    );
}

#[test]
fn unreachable_code_is_not_checked() {
    for dead in ["ret v9", "v1 = 1", "ret v0; v1 = 1", "v1 = v2; v2 = phi; jump bb9"] {
        check(&format!("bb0: ret v0 | bb1: {dead}"), &[]);
    }
    let found = diagnostics("bb0: ret v0 | bb1: jump bb2 | bb2: jump bb1");
    assert_eq!(found.iter().map(|found| found.code.name()).collect::<Vec<_>>(), ["unreachable-block"; 2]);
}

#[test]
fn a_definition_in_unreachable_code_reaches_nothing() {
    check("bb0: jump bb2 | bb1: v1 = 1; jump bb2 | bb2: ret v1", &["not-dominated bb2[0]"]);
}

#[test]
fn a_phi_may_list_an_unreachable_predecessor_or_leave_it_out() {
    for inputs in ["v0@bb0", "v0@bb0 v9@bb1"] {
        check(&format!("bb0: jump bb2 | bb1: jump bb2 | bb2: v1 = phi {inputs}; ret v1"), &[]);
    }
}

#[test]
fn odd_but_meaningful_phis_are_valid() {
    check(&diamond("v3 = phi v2@bb2 v1@bb1 v1@bb1; ret v3"), &[]);
    check("bb0: branch v0 bb1 bb1 | bb1: v1 = phi v0@bb0; ret v1", &[]);
    check("bb0: jump bb1 | bb1: v1 = phi v0@bb0 v1@bb1; v2 = phi v0@bb0 v1@bb1; jump bb1", &[]);
}

#[test]
fn a_fault_in_a_while_has_the_index_of_the_while() {
    check("bb0: v1 = 1; while v0 v2 = v9; ret v1", &["undefined-value bb0[1]"]);
    check("bb0: while v0 v1 = 1; ret v1", &["not-dominated bb0[1]"]);
}

#[test]
fn the_path_around_a_definition_is_a_shortest_one() {
    let found = diagnostics(
        "bb0: branch v0 bb1 bb2 | bb1: v1 = 1; jump bb5 | bb2: branch v0 bb3 bb4 \
         | bb3: jump bb4 | bb4: jump bb5 | bb5: ret v1",
    );
    assert_eq!(found[0].path.iter().map(|block| block.0).collect::<Vec<_>>(), [0, 2, 4, 5]);
}

#[test]
fn a_pair_written_block_first_is_recognised() {
    let found = diagnostics("bb5: v1 = 1; jump bb6 | bb6: v2 = phi v5@bb1; ret v2");
    assert!(found[0].notes.last().unwrap().text.ends_with("changed places: v1 from bb5"), "{found:?}");
}

#[test]
fn a_type_mismatch_blames_the_operand_that_cannot_work() {
    for operation in ["v1 - v2", "v2 - v1"] {
        let found = diagnostics(&format!("bb0: v1 = \"a\"; v2 = 1; v3 = {operation}; ret v3"));
        assert_eq!(found[0].place.value.unwrap().0, 1, "{operation}");
    }
}

#[test]
fn an_unknown_op_that_defines_nothing_hides_no_other_fault() {
    check(
        "bb0: nopp; branch v0 bb1 bb9 | bb1: ret v77",
        &["unknown-op bb0[0]", "unknown-block bb0[1]", "undefined-value bb1[0]"],
    );
}

#[test]
fn a_phi_may_name_a_block_that_is_already_reported_as_unknown() {
    check(
        "bb0: branch v0 bb1 bb2 | bb1: jump bb3 | bb3: v1 = phi v0@bb1 v0@bb2; ret v1",
        &["unknown-block bb0[0]"],
    );
}
