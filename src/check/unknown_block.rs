//! A jump, a branch, a `catch` or the function's `entry_block` names a block that does not exist.

use super::Context;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Label;

pub fn check(cx: &mut Context<'_>) {
    // The block may be one that could not be read.
    if !cx.function.complete {
        return;
    }
    if let Some(fault) = cx.function.entry.and_then(|entry| unknown(cx, entry)) {
        cx.report(fault.in_function(cx.function).label("named as the entry block"));
    }
    if cx.unknown_targets.is_empty() {
        return;
    }
    let insts: Vec<_> = cx.reachable_blocks().flat_map(|block| cx.live_insts(block)).collect();
    for (site, inst) in insts {
        let mut targets: Vec<_> = inst.op.targets().collect();
        targets.dedup_by_key(|target| target.id);
        for target in targets {
            if let Some(fault) = unknown(cx, target) {
                cx.report(fault.at(cx.function, site));
            }
        }
    }
}

fn unknown(cx: &Context<'_>, label: Label) -> Option<Diagnostic> {
    cx.analysis.cfg.position(label.id).is_none().then(|| {
        let blocks = listed(cx.function.blocks.iter().map(|block| block.label));
        Diagnostic::new(Code::UnknownBlock, label.span, format!("there is no block {label} in this function"))
            .note(format!("its blocks are {blocks}"))
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn the_edge_that_it_lacks_is_not_missed() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %2 = phi [%0, bb0], [%1, bb2]; ret %2
            bb2:
                %1 = const 1
                br label bb9
                ;        ^^^ unknown-block
            ",
        );
    }

    #[test]
    fn a_phi_may_name_the_same_block() {
        check(
            "
            bb0:
                br %0, label bb1, label bb2
                ;                       ^^^ unknown-block
            bb1: br label bb3
            bb3: %1 = phi [%0, bb1], [%0, bb2]; ret %1
            ",
        );
    }

    #[test]
    fn a_handler_must_exist() {
        check(
            "
            bb0:
                catch * %1 -> bb7
              ; ^^^^^ unsupported
                ;             ^^^ unknown-block
                ret %0
            ",
        );
    }
}
