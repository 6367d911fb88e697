//! A PHI has no inputs.

use super::Context;
use crate::diagnostic::Code;
use crate::mir::{Op, Site};

/// Returns whether it reported the PHI.
pub fn check(cx: &mut Context<'_>, site: Site) -> bool {
    let inst = &cx.function[site];
    let (Op::Phi { inputs, .. }, Some(dst)) = (&inst.op, inst.dst) else { return false };
    if inputs.is_empty() {
        let fault = cx.fault(Code::PhiEmpty, site, inst.op_span, format!("the PHI for {dst} has no inputs"));
        let fault = cx.with_predecessors(fault.about(dst.id), site.block);
        cx.report(fault.strict("fail in LLVM's parser").help("give it one input for each predecessor"));
    }
    inputs.is_empty()
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn it_is_not_also_missing_inputs() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                %3 = phi
                ;    ^^^ phi-empty
                ret %3
            ",
        );
    }
}
