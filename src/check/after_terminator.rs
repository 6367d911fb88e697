//! A block goes on after its terminator.

use super::Context;
use crate::diagnostic::Code;
use crate::diagnostic::wording::counted;
use crate::mir::{BlockIdx, Op, Site};

pub fn check(cx: &mut Context<'_>, block: BlockIdx) {
    let Some((end, terminator)) = cx.terminator(block) else { return };
    let rest = &cx.function[block].insts[end.position as usize + 1..];
    let Some(first) = rest.first().filter(|first| first.op != Op::Invalid) else { return };
    let site = Site { block, position: end.position + 1 };
    let count = counted(rest.len(), "instruction");
    let message = format!("{} has {count} after its terminator", cx.label(block));
    let fault = cx
        .fault(Code::AfterTerminator, site, first.op_span, message)
        .related(terminator.op_span, format!("the block ends here, at `{terminator}`"));
    cx.report(match rest.iter().all(|inst| inst.ends_block()) {
        true => fault.strict("keep only one of the terminators").help("remove one of the terminators"),
        false => fault
            .strict("move this code before the terminator")
            .help("move the terminator to the end of the block"),
    });
}
