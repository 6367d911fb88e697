//! The checks: one file for each diagnostic.
//!
//! Every independent fault is reported, and one cause gives one diagnostic. Code that can never
//! run is not checked.

mod after_terminator;
mod arity_mismatch;
mod break_misses_update;
mod duplicate_block;
mod duplicate_def;
mod duplicate_function;
mod endless_loop;
mod frozen_exit_test;
mod hoisted_division;
mod missing_terminator;
mod not_dominated;
mod phi_duplicate_incoming;
mod phi_empty;
mod phi_in_entry;
mod phi_incoming_not_dominated;
mod phi_missing_incoming;
mod phi_not_first;
mod phi_not_predecessor;
mod phi_order_dependent;
mod phi_takes_start_value;
mod phi_type_mismatch;
mod type_mismatch;
mod undefined_value;
mod unknown_block;
mod unknown_function;
mod unreachable_block;
mod unread_update;
mod unsupported;
mod use_before_def;

mod context;
mod evidence;
#[cfg(test)]
mod loop_tests;
#[cfg(test)]
mod tests;

pub use duplicate_function::check as duplicate_functions;

use crate::analysis::{Analysis, Sources, Wiring};
use crate::diagnostic::Diagnostic;
use crate::mir::{BlockIdx, Site};
use context::Context;
use rustc_hash::FxHashSet;

/// A function in which the checks found no error. Invalid IR can crash LLVM, so only this is lowered.
#[derive(Clone, Copy)]
pub struct Verified<'a>(&'a Analysis);

impl<'a> Verified<'a> {
    pub fn analysis(self) -> &'a Analysis {
        self.0
    }
}

/// A function and what the checks found in it.
#[derive(Debug)]
pub struct Checked {
    pub analysis: Analysis,
    /// In file order, with spans that count from the start of the function.
    pub diagnostics: Vec<Diagnostic>,
    is_valid: bool,
}

impl Checked {
    pub fn new(analysis: Analysis) -> Self {
        let diagnostics = check(&analysis);
        let is_valid = analysis.function.is_whole() && !diagnostics.iter().any(Diagnostic::is_error);
        Self { analysis, diagnostics, is_valid }
    }

    pub fn verified(&self) -> Option<Verified<'_>> {
        self.is_valid.then_some(Verified(&self.analysis))
    }
}

fn check(analysis: &Analysis) -> Vec<Diagnostic> {
    let cx = &mut Context::new(analysis);
    duplicate_block::check(cx);
    duplicate_def::check(cx);
    unknown_block::check(cx);
    unreachable_block::check(cx);
    for block in cx.reachable_blocks() {
        missing_terminator::check(cx, block);
        after_terminator::check(cx, block);
        check_instructions(cx, block);
    }
    arity_mismatch::check(cx);
    unknown_function::check(cx);
    if !analysis.loops.headers().is_empty()
        && !cx.found.iter().any(Diagnostic::is_error)
        && analysis.function.is_whole()
    {
        check_loops(cx);
    }
    let mut found = std::mem::take(&mut cx.found);
    found.sort_by_key(|diagnostic| diagnostic.span);
    found
}

/// These look for wrong wiring in valid SSA. In a function with errors they would only echo those.
fn check_loops(cx: &mut Context<'_>) {
    let sources = Sources::new(cx.analysis);
    endless_loop::check(cx, &sources);
    break_misses_update::check(cx, &sources);
    frozen_exit_test::check(cx, &sources);
    phi_takes_start_value::check(cx, &sources);
    unread_update::check(cx);
}

fn check_instructions(cx: &mut Context<'_>, block: BlockIdx) {
    phi_not_first::check(cx, block);
    for (site, inst) in cx.live_insts(block) {
        if inst.op.is_phi() {
            check_phi(cx, site);
            continue;
        }
        let mut checked = FxHashSet::default();
        inst.op.for_each_use(|&used| {
            // Of a value with several definitions, there is no telling which one is meant.
            let is_fine =
                cx.analysis.is_available_at(used.id, site) || cx.analysis.defs.is_redefined(used.id);
            if !is_fine && checked.insert(used.id) {
                undefined_value::check(cx, site, used);
                use_before_def::check(cx, site, used);
                not_dominated::check(cx, site, used);
            }
        });
        type_mismatch::check(cx, site);
        unsupported::check(cx, site);
        hoisted_division::check(cx, site);
    }
}

fn check_phi(cx: &mut Context<'_>, site: Site) {
    if phi_in_entry::check(cx, site) || phi_empty::check(cx, site) {
        return;
    }
    let wiring = Wiring::new(cx.analysis, site);
    phi_not_predecessor::check(cx, site, &wiring);
    phi_duplicate_incoming::check(cx, site, &wiring);
    phi_missing_incoming::check(cx, site, &wiring);
    for (_, input) in &wiring.wired {
        undefined_value::check(cx, site, input.value);
    }
    phi_incoming_not_dominated::check(cx, site, &wiring);
    phi_type_mismatch::check(cx, site, &wiring);
    phi_order_dependent::check(cx, site, &wiring);
}
