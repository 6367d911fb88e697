//! Which repairs are safe, and functions too large for anything quadratic or recursive.
//! `tests/cli/repair` tests what repairs mean.

use std::fmt::Write;
use std::sync::Arc;

use super::*;
use crate::analysis::Analysis;
use crate::read::read_module;
use crate::testing::{checked, json};

const SIZE: usize = 10_000;

/// Repairs a function whose parameter is `v0`, in memory and as text, and counts the repairs.
fn count_repairs(blocks: impl Iterator<Item = (usize, String)>) -> usize {
    let mut text = r#"{"functions": [{"params": [0], "blocks": ["#.to_owned();
    for (id, insts) in blocks {
        write!(text, r#"{{"id": {id}, "instructions": [{insts}]}},"#).unwrap();
    }
    let text = format!("{}]}}]}}", text.trim_end_matches(','));
    let (read, index) = (&read_module(&text).functions[0], ModuleIndex::default());
    let written = Checked::new(Analysis::new(Arc::clone(&read.function), &index));
    let fix = fix_all(&text, &[Subject { span: read.span, written: &written }], &index, Policy::All);
    let reread = read_module(&apply_edits(&text, 0, fix.edits.clone())).functions.remove(0).function;
    assert!(fix.is_complete);
    assert!(Checked::new(Analysis::new(reread, &index)).verified().is_some());
    fix.repairs.len()
}

fn copy(dst: usize, src: usize) -> String {
    format!(r#"{{"op": "copy", "dst": {dst}, "src": {src}}},"#)
}

fn branch(cond: usize, then: usize, otherwise: usize) -> String {
    format!(r#"{{"op": "branch", "cond": {cond}, "then": {then}, "else": {otherwise}}}"#)
}

const RETURN: &str = r#"{"op": "ret"}"#;

#[test]
fn a_long_chain_with_a_fault_at_every_merge_and_one_shared_exit() {
    let exit = 2 * SIZE;
    let step = |n: usize| {
        [(2 * n, branch(n, 2 * n + 1, 2 * n + 2)), (2 * n + 1, copy(n + 1, 0) + &branch(0, 2 * n + 2, exit))]
    };
    assert_eq!(count_repairs((0..SIZE).flat_map(step).chain([(exit, RETURN.to_owned())])), SIZE - 1);
}

#[test]
fn one_variable_in_deeply_nested_loops() {
    let headers = (0..SIZE).map(|n| (n, branch(0, n + 1, n + 1)));
    let latches = (0..SIZE).map(|n| (SIZE + n, copy(0, 0) + &branch(0, SIZE - 1 - n, SIZE + n + 1)));
    assert_eq!(count_repairs(headers.chain(latches).chain([(2 * SIZE, RETURN.to_owned())])), SIZE);
}

#[test]
fn one_block_written_backwards() {
    let insts: String = (0..SIZE).rev().map(|n| copy(n + 1, n)).collect();
    assert_eq!(count_repairs([(0, insts + RETURN)].into_iter()), SIZE - 1);
}

#[test]
fn one_phi_with_every_label_stale() {
    let merge = 2 * SIZE;
    let step = |n: usize| {
        let next = if n + 1 < SIZE { 2 * n + 2 } else { 2 * n + 1 };
        [(2 * n, branch(0, 2 * n + 1, next)), (2 * n + 1, branch(0, merge, merge))]
    };
    let inputs: Vec<_> = (0..SIZE).map(|n| [0, 2 * n]).collect();
    let phi = format!(r#"{{"op": "phi", "dst": 1, "incoming": {inputs:?}}}, {RETURN}"#);
    assert_eq!(count_repairs((0..SIZE).flat_map(step).chain([(merge, phi)])), SIZE);
}

#[test]
fn one_phi_with_every_pair_of_inputs_crossed() {
    let merge = 2 * SIZE;
    let step = |n: usize| {
        let next = if n + 1 < SIZE { 2 * n + 2 } else { 2 * n + 1 };
        [(2 * n, branch(0, 2 * n + 1, next)), (2 * n + 1, copy(n + 1, 0) + &branch(0, merge, merge))]
    };
    let inputs: Vec<_> = (0..SIZE).map(|n| [(n ^ 1) + 1, 2 * n + 1]).collect();
    let phi = format!(r#"{{"op": "phi", "dst": {merge}, "incoming": {inputs:?}}}, {RETURN}"#);
    assert!(count_repairs((0..SIZE).flat_map(step).chain([(merge, phi)])) >= SIZE / 2);
}

/// Checks that `Policy::All` makes `after` of `before`, and that `Policy::Safe` does so too or does nothing.
#[track_caller]
fn check_repair(before: &str, after: &str, is_safe: bool) {
    let listing = |checked: &Checked| -> Vec<_> {
        checked.analysis.function.insts().map(|(_, inst)| inst.to_string()).collect()
    };
    let repaired = |policy| repair(&checked(before), &ModuleIndex::default(), policy).checked;
    let all = repaired(Policy::All);
    assert!(all.verified().is_some(), "{before}");
    assert_eq!(listing(&all), listing(&checked(after)), "{before}");
    let expected = if is_safe { after } else { before };
    assert_eq!(listing(&repaired(Policy::Safe)), listing(&checked(expected)), "{before}");
}

#[test]
fn an_exchange_with_an_available_input_is_safe_if_no_other_fits() {
    let looping = "bb0: %1 = const 1; br label bb1; bb1: %2 = phi INPUTS; br %2, label bb2, label bb3; \
                   bb2: %3 = %2 Sub %1; br label bb1; bb3: ret %2";
    let no_else = "bb0: %1 = const 1; br %0, label bb1, label bb2; bb1: %2 = const 2; br label bb2; bb2: %3 = phi INPUTS; ret %3";
    let three_ways = "bb0: %1 = const 1; br %0, label bb1, label bb3; bb1: %2 = const 2; br %0, label bb2, label bb3; bb2: br label bb3; \
                      bb3: %3 = phi INPUTS; ret %3";
    for (blocks, before, after, is_safe) in [
        (looping, "[%3, bb0], [%1, bb2]", "[%1, bb0], [%3, bb2]", true),
        (looping, "[%1, bb2], [%3, bb0]", "[%3, bb2], [%1, bb0]", true),
        (no_else, "[%2, bb0], [%1, bb1]", "[%1, bb0], [%2, bb1]", true),
        (three_ways, "[%2, bb0], [%2, bb1], [%1, bb2]", "[%1, bb0], [%2, bb1], [%2, bb2]", true),
        (three_ways, "[%2, bb0], [%1, bb1], [%0, bb2]", "[%1, bb0], [%2, bb1], [%0, bb2]", false),
    ] {
        check_repair(&blocks.replace("INPUTS", before), &blocks.replace("INPUTS", after), is_safe);
    }
}

#[test]
fn a_partner_that_two_inputs_want_is_not_safely_given_to_either() {
    let blocks = "bb0: %1 = const 1; br %0, label bb1, label bb3; bb1: br %0, label bb2, label bb3; bb2: %2 = const 2; br label bb3; \
                  bb3: %3 = phi [%2, bb0], [%2, bb1], [%1, bb2]; ret %3";
    assert!(repair(&checked(blocks), &ModuleIndex::default(), Policy::Safe).repairs.is_empty());
}

#[test]
fn an_operation_that_may_stop_does_not_safely_pass_an_effect() {
    // The kind of `v0` is unknown.
    for (definition, passed, is_safe) in [
        ("%1 Sub %2", "call_global print(%1)", false),
        ("%0 Add %2", "call_global print(%1)", false),
        ("%2 Sub %2", "call_global print(%1)", true),
        ("%1 Add %2", "call_global print(%1)", true),
        ("copy %0", "call_global print(%1)", true),
        ("%0 Add %2", "%5 = const 5", true),
    ] {
        let start = "bb0: %1 = const \"a\"; %2 = const 2; call_global print(%2)";
        check_repair(
            &format!("{start}; %4 = copy %3; {passed}; %3 = {definition}; ret %4"),
            &format!("{start}; %3 = {definition}; %4 = copy %3; {passed}; ret %4"),
            is_safe,
        );
    }
}

#[test]
fn code_after_the_terminator_is_never_safely_brought_to_life() {
    check_repair("bb0: ret %1; %1 = const 1", "bb0: %1 = const 1; ret %1", false);
    check_repair("bb0: %2 = copy %1; ret %2; %1 = const 1", "bb0: %1 = const 1; %2 = copy %1; ret %2", false);
    check_repair(
        "bb0: %3 = copy %2; %2 = copy %1; ret %3; %1 = const 1",
        "bb0: %1 = const 1; %2 = copy %1; %3 = copy %2; ret %3",
        false,
    );
}

#[test]
fn edits_that_do_not_read_back_are_not_handed_out() {
    let text = json("bb0: %2 = copy %1; %1 = const 1; %3 = const 7; ret %2");
    let (read, index) = (&read_module(&text).functions[0], ModuleIndex::default());
    let written = Checked::new(Analysis::new(Arc::clone(&read.function), &index));
    let subject = Subject { span: read.span, written: &written };
    assert!(!quick_fixes(&text, subject, &written.diagnostics[0]).is_empty());
    // This text is not the one that was checked, so no edit of it gives the repaired function.
    let other = text.replace(": 7", ": 8");
    assert!(quick_fixes(&other, subject, &written.diagnostics[0]).is_empty());
    let fix = fix_all(&other, &[subject], &index, Policy::Safe);
    assert!(fix.edits.is_empty() && !fix.is_complete);
}

#[test]
fn no_quick_fix_leaves_a_loop_that_cannot_end() {
    let text = json(
        "bb0: %1 = const 1; br label bb1; bb1: %2 = phi [%1, bb0]; %3 = %2 Add %1; %4 = icmp Lt %2, %0; \
         br %4, label bb1, label bb2; bb2: ret %2",
    );
    let read = &read_module(&text).functions[0];
    let written = Checked::new(Analysis::new(Arc::clone(&read.function), &ModuleIndex::default()));
    let fixes = quick_fixes(&text, Subject { span: read.span, written: &written }, &written.diagnostics[0]);
    let titles: Vec<_> = fixes.iter().map(|fix| fix.title.as_str()).collect();
    assert!(titles[0] == "Take v3 from bb1" && !titles.contains(&"Take v2 from bb1"), "{titles:?}");
}
