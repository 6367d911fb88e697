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
