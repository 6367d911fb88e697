//! A block ends without a `jump`, `branch` or `ret`.

use super::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{BlockIdx, Op};

pub fn check(cx: &mut Context<'_>, block: BlockIdx) {
    let last = cx.function[block].insts.last();
    // An instruction that could not be read may have been the terminator.
    if cx.terminator(block).is_some() || last.is_some_and(|inst| inst.op == Op::Invalid) {
        return;
    }
    let label = cx.label(block);
    let mut fault =
        Diagnostic::new(Code::MissingTerminator, label.span, format!("{label} has no terminator"))
            .in_block(cx.function, block)
            .label(if last.is_some() {
                "control falls off the end of this block"
            } else {
                "this block is empty"
            });
    if let Some(last) = last {
        fault = fault.related(last.op_span, "its last instruction");
    }
    let terminators = cx.spelt(["`jump`, `branch` or `ret`", "`br` or `ret`"]);
    let help = format!("end it with {terminators}; there is no fall-through");
    cx.report(fault.strict("silently return 0 here").help(help));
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
          ; ^^^ missing-terminator
                %1 = const 1
            ",
        );
    }
}
