//! A value is used where some path has not defined it.

use super::Context;
use crate::analysis::{Analysis, Def};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{BlockIdx, Operand, Site};

/// How far up the dominator tree advice is looked for, so that a flood of errors takes linear time.
const MAX_DOMINATORS: usize = 256;

pub fn check(cx: &mut Context<'_>, site: Site, used: Operand) {
    let Some(def) = cx.analysis.defs.get(used.id) else { return };
    if def.site().is_some_and(|def| cx.comes_later_in_block(def, site)) {
        return;
    }
    let message = format!("{used} is not defined on every path to {}", cx.label(site.block));
    let fault = cx.fault(Code::NotDominated, site, used.span, message).about(used.id);
    if let Some(fault) = explain(cx, fault, def, site.block, None) {
        let help =
            missing_loop_phi(cx, used, def, site.block).unwrap_or_else(|| missing_merge(cx, def, site.block));
        cx.report(
            fault
                .strict(&format!(
                    "fail in LLVM's verifier, or silently use 0 for {used}, perhaps on every path"
                ))
                .help(help),
        );
    }
}

/// The advice for a value that can reach `goal` only by going round a loop, or that a loop should carry out.
pub fn missing_loop_phi(cx: &mut Context<'_>, value: Operand, def: Def, goal: BlockIdx) -> Option<String> {
    let Analysis { cfg, dominators, loops, .. } = cx.analysis;
    let def = def.site()?.block;
    let mut around = dominators.chain(def).take(MAX_DOMINATORS);
    let header = around.find(|&block| loops.contains(block, def) && dominators.dominates(block, goal))?;
    let is_on_every_turn = cfg.predecessors(header).iter().any(|&latch| dominators.dominates(def, latch));
    let is_carried_out = is_on_every_turn && !loops.contains(header, goal);
    let is_the_cause = is_carried_out || goal == header || cx.search()?.path(def, goal, header).is_none();
    let header = cx.label(header);
    is_the_cause.then(|| {
        format!(
            "the loop headed by {header} lacks a PHI for {value}: add one that takes its value from before the \
             loop, and {value} on the way round, and read that here"
        )
    })
}

fn missing_merge(cx: &Context<'_>, def: Def, goal: BlockIdx) -> String {
    let Analysis { cfg, dominators, .. } = cx.analysis;
    let def = def.site().map(|site| site.block);
    let is_common = |block| def.is_some_and(|def| dominators.dominates(block, def));
    let above: Vec<_> = dominators.chain(goal).take(MAX_DOMINATORS).collect();
    let (below, common) =
        above.split_at(above.iter().position(|&block| is_common(block)).unwrap_or(above.len()));
    let merge = below.iter().rfind(|&&block| cfg.predecessors(block).len() > 1);
    let help = merge.map_or("merge it with a PHI where the paths meet".to_owned(), |&block| {
        format!("merge it with a PHI in {}, giving a value for each predecessor", cx.label(block))
    });
    common.first().map_or(help.clone(), |&block| format!("{help}, or define it in {}", cx.label(block)))
}

/// Adds the definition and a way around it. Gives nothing if another fault is the likely cause.
pub fn explain(
    cx: &mut Context<'_>,
    fault: Diagnostic,
    def: Def,
    goal: BlockIdx,
    beyond: Option<BlockIdx>,
) -> Option<Diagnostic> {
    let site = def.site()?;
    if !cx.has_sound_edges && !cx.analysis.cfg.is_reachable(site.block) {
        return None;
    }
    let fault = cx.with_definition(fault, def, "defined only");
    Some(cx.with_path(fault, site.block, goal, beyond))
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_definition_in_unreachable_code_reaches_nothing() {
        check(
            "
            bb0: br label bb2
            bb1: %1 = const 1; br label bb2
            bb2:
                ret %1
                ;   ^^ not-dominated: nothing leads to bb1
            ",
        );
    }

    #[test]
    fn the_path_around_a_definition_is_a_shortest_one() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb5
            bb2: br %0, label bb3, label bb4
            bb3: br label bb4
            bb4: br label bb5
            bb5:
                ret %1
                ;   ^^ not-dominated: the path bb0 → bb2 → bb4 → bb5 avoids
            ",
        );
    }

    #[test]
    fn the_block_where_the_paths_meet_is_named() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                br label bb4
            bb4:
                ret %1
                ;   ^^ not-dominated: merge it with a PHI in bb3
            ",
        );
    }

    #[test]
    fn a_value_that_must_come_round_a_loop_names_the_loop() {
        check(
            "
            bb0: br label bb1
            bb1: br %0, label bb2, label bb3
            bb2: %1 = const 1; br label bb1
            bb3:
                ret %1
                ;   ^^ not-dominated: the loop headed by bb1 lacks a PHI for v1
            ",
        );
        check(
            "
            bb0: br label bb1
            bb1: br %0, label bb2, label bb3
            bb2: %1 = const 1; br %0, label bb1, label bb3
            bb3:
                ret %1
                ;   ^^ not-dominated: the loop headed by bb1 lacks a PHI for v1
            ",
        );
        check(
            "
            bb0: br label bb1
            bb1:
                br %1, label bb2, label bb3
                ;  ^^ not-dominated: the loop headed by bb1 lacks a PHI for v1
            bb2: %1 = const 1; br label bb1
            bb3: ret %0
            ",
        );
    }

    #[test]
    fn a_merge_within_one_turn_is_no_fault_of_the_loop() {
        check(
            "
            bb0: br label bb1
            bb1: br %0, label bb2, label bb3
            bb2: %1 = const 1; br label bb3
            bb3:
                br %1, label bb1, label bb4
                ;  ^^ not-dominated: merge it with a PHI in bb3
            bb4: ret %0
            ",
        );
    }
}
