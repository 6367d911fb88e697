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
    cx.report(
        fault.strict("return 0 here").help("end it with `jump`, `branch` or `ret`; there is no fall-through"),
    );
}
