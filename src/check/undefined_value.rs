//! A value is used that nothing in the function defines.

use super::Context;
use crate::diagnostic::Code;
use crate::mir::{Operand, Site};

pub fn check(cx: &mut Context<'_>, site: Site, used: Operand) {
    // The definition may be in a part of the function that could not be read.
    if cx.analysis.defs.get(used.id).is_some() || !cx.function.complete {
        return;
    }
    let fault = cx
        .fault(Code::UndefinedValue, site, used.span, format!("{used} is never defined"))
        .about(used.id)
        .strict(&format!("silently use 0 for {used}"))
        .help(format!(
            "define it, or list it {}; value ids are local to their function",
            cx.spelt(["in `params`", "among the parameters"])
        ));
    cx.report(fault);
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_phis_input_is_a_use() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                %3 = phi [%1, bb1], [%9, bb2]
                ;                    ^^ undefined-value
                ret %3
            ",
        );
    }
}
