//! Two blocks of a function have the same id.

use super::Context;
use crate::diagnostic::{Code, Diagnostic};

pub fn check(cx: &mut Context<'_>) {
    for block in cx.function.block_indices() {
        let label = cx.label(block);
        let Some(first) = cx.analysis.cfg.position(label.id).filter(|&first| first != block) else {
            continue;
        };
        let fault =
            Diagnostic::new(Code::DuplicateBlock, label.span, format!("{label} is defined more than once"))
                .in_block(cx.function, block)
                .label("defined again here")
                .related(cx.label(first).span, "first defined here")
                .strict("silently send every jump to the last of them")
                .help("give one of the blocks an id of its own");
        cx.report(fault);
    }
}
