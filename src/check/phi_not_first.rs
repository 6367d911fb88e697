//! A PHI comes after an ordinary instruction of its block.

use super::Context;
use crate::diagnostic::Code;
use crate::diagnostic::wording::abridged;
use crate::mir::{BlockIdx, Op};

pub fn check(cx: &mut Context<'_>, block: BlockIdx) {
    // A PHI in the entry block is wrong wherever it stands, and has its own error.
    if block == cx.analysis.cfg.entry {
        return;
    }
    let mut rest =
        cx.live_insts(block).skip_while(|(_, inst)| matches!(inst.op, Op::Phi { .. } | Op::Invalid));
    let Some((_, obstacle)) = rest.next() else { return };
    for (site, inst) in rest.filter(|(_, inst)| inst.op.is_phi()) {
        let Some(dst) = inst.dst else { continue };
        let message = format!("the PHI for {dst} is not at the start of {}", cx.label(block));
        let fault = cx
            .fault(Code::PhiNotFirst, site, inst.op_span, message)
            .about(dst.id)
            .related(obstacle.op_span, format!("`{}` comes before it", abridged(obstacle)));
        cx.report(
            fault
                .strict("silently move the PHI up")
                .help("put all of a block's PHIs before its other instructions"),
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn its_earlier_uses_are_not_blamed() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                %4 = copy %3
                %3 = phi [%1, bb1], [%2, bb2]
                ;    ^^^ phi-not-first
                ret %4
            ",
        );
    }
}
