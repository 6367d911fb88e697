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

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn unreachable_code_is_not_checked() {
        check(
            "
            bb0: ret %0
            bb1: ret %9
            bb2: %1 = const 1
            bb3: ret %0; %3 = const 1
            bb4: %4 = copy %5; %5 = phi; br label bb9
            ",
        );
    }

    #[test]
    fn each_block_of_a_dead_cycle_is_marked() {
        check(
            "
            bb0: ret %0
            bb1: br label bb2
          ; ^^^ unreachable-block
            bb2: br label bb1
          ; ^^^ unreachable-block
            ",
        );
    }
}
