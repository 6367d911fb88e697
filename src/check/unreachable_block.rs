//! No path from the entry leads to a block.

use super::Context;
use crate::diagnostic::{Code, Diagnostic};

pub fn check(cx: &mut Context<'_>) {
    if !cx.has_sound_edges {
        return;
    }
    let cfg = &cx.analysis.cfg;
    for block in cx.function.block_indices().filter(|&block| !cfg.is_reachable(block)) {
        let label = cx.label(block);
        let message = format!("{label} is unreachable from the entry block, {}", cx.label(cfg.entry));
        let fault = Diagnostic::new(Code::UnreachableBlock, label.span, message).in_block(cx.function, block);
        cx.report(fault.label("this block never runs"));
    }
}
