//! A PHI gives one predecessor two different values.

use super::Context;
use crate::analysis::Wiring;
use crate::diagnostic::Code;
use crate::mir::Site;

pub fn check(cx: &mut Context<'_>, site: Site, wiring: &Wiring) {
    for &(first, second) in &wiring.conflicts {
        let from = second.block;
        let message = format!("this PHI takes both {} and {} from {from}", first.value, second.value);
        let fault = cx
            .fault(Code::PhiDuplicateIncoming, site, from.span, message)
            .about(second.value.id)
            .related(first.block.span, format!("{from} already gives {} here", first.value));
        let help = match wiring.missing[..] {
            [] => "keep the one whose edge remains; if two edges are meant, give each a block of its own"
                .to_owned(),
            _ => format!(
                "there is no input for {}; perhaps one of these is meant for it",
                cx.list_blocks(&wiring.missing)
            ),
        };
        let mut fault = cx.with_predecessors(fault, site.block);
        if wiring.missing.is_empty() {
            fault = fault.note(
                "such an input is often left over from an edge that was removed, or merged with this one",
            );
        }
        cx.report(fault.strict("silently keep only one of them").help(help));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_repeated_label_is_not_also_a_missing_input() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                %3 = phi [%1, bb1], [%2, bb1]
                ;                        ^^^ phi-duplicate-incoming
                ret %3
            ",
        );
    }

    #[test]
    fn an_exact_repeat_is_valid() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                %3 = phi [%2, bb2], [%1, bb1], [%1, bb1]
                ret %3
            ",
        );
    }
}
