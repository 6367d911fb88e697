//! Functions too large for anything quadratic or recursive. `tests/cli/repair` tests what repairs mean.

use std::fmt::Write;
use std::sync::Arc;

use super::*;
use crate::analysis::Analysis;
use crate::read::read_module;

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
    assert!(fix.is_faithful(&[&reread]));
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
