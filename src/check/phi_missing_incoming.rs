//! A PHI has no input for one of its block's predecessors.

use super::Context;
use crate::analysis::Wiring;
use crate::diagnostic::Code;
use crate::diagnostic::wording::MAX_LISTED;
use crate::mir::{BlockIdx, Site};

pub fn check(cx: &mut Context<'_>, site: Site, wiring: &Wiring) {
    let missing = unexplained(cx, wiring);
    let inst = &cx.function[site];
    let Some(dst) = inst.dst.filter(|_| !missing.is_empty()) else { return };
    let message = format!("the PHI for {dst} has no input for {}", cx.list_blocks(&missing));
    let mut fault =
        cx.with_predecessors(cx.fault(Code::PhiMissingIncoming, site, inst.op_span, message), site.block);
    for &from in missing.iter().take(MAX_LISTED) {
        fault = cx.with_available_values(fault, from);
    }
    let from = cx.label(missing[0]);
    let any = cx.spelt_input(None, from);
    let help = if !cx.analysis.loops.contains(site.block, missing[0]) {
        format!("add {any} with the value that arrives from {from}")
    } else if let Some(update) = cx.analysis.update_on_edge(site, wiring, missing[0]) {
        let input = cx.spelt_input(Some(update), from);
        format!("add {input}: {update} is the update of {dst} that is available on that edge")
    } else {
        let itself = cx.spelt_input(Some(dst.id), from);
        format!("add {any}; {itself} keeps {dst} unchanged, so the loop must not wait for it to change")
    };
    cx.report(
        fault
            .about(dst.id)
            .strict(&format!("fail in LLVM's verifier, or silently give {dst} 0 or another edge's value"))
            .help(help),
    );
}

/// The missing predecessors that no mislabelled input was meant for. Those have their own error.
fn unexplained(cx: &Context<'_>, wiring: &Wiring) -> Vec<BlockIdx> {
    if wiring.missing.len() <= wiring.stale.len() + wiring.conflicts.len() {
        return Vec::new();
    }
    let analysis = cx.analysis;
    let named: Vec<_> = wiring
        .stale
        .iter()
        .take(MAX_LISTED)
        .filter_map(|input| analysis.cfg.position(input.block.id))
        .collect();
    let (explained, mut rest): (Vec<_>, Vec<_>) = wiring
        .missing
        .iter()
        .partition(|&&from| named.iter().any(|&stale| analysis.dominators.dominates(stale, from)));
    let unspent = (wiring.stale.len() + wiring.conflicts.len()).saturating_sub(explained.len());
    rest.split_off(unspent.min(rest.len()))
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn each_reachable_predecessor_needs_an_input() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                %3 = phi [%1, bb1]
                ;    ^^^ phi-missing-incoming: no input for bb2
                ret %3
            ",
        );
    }

    #[test]
    fn an_unreachable_predecessor_may_be_listed_or_left_out() {
        check(
            "
            bb0: br label bb2
            bb1: br label bb2
            bb2: %1 = phi [%0, bb0]; %2 = phi [%0, bb0], [%9, bb1]; ret %1
            ",
        );
    }

    #[test]
    fn a_branch_with_equal_arms_is_one_edge() {
        check(
            "
            bb0: br %0, label bb1, label bb1
            bb1: %1 = phi [%0, bb0]; ret %1
            ",
        );
    }
}
