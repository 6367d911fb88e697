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
        true => {
            fault.strict("silently keep only one of the terminators").help("remove one of the terminators")
        }
        false => fault
            .strict("silently move this code before the terminator")
            .help("move the terminator to the end of the block"),
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_definition_after_the_terminator_is_one_error() {
        check(
            "
            bb0:
                %2 = copy %1
                ret %2
                %1 = const 1
                ;    ^^^^^ after-terminator
            ",
        );
    }

    #[test]
    fn the_edge_that_it_hides_is_not_missed() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %2 = phi [%0, bb0], [%1, bb2]; ret %2
            bb2:
                %1 = const 1
                ret %1
                br label bb1
              ; ^^ after-terminator
            ",
        );
    }
}
