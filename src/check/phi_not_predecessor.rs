//! A PHI's input names a block that does not jump to the PHI's block.

use super::Context;
use crate::analysis::Wiring;
use crate::diagnostic::Code;
use crate::mir::Site;

pub fn check(cx: &mut Context<'_>, site: Site, wiring: &Wiring) {
    let cfg = &cx.analysis.cfg;
    for input in &wiring.stale {
        let (named, here) = (input.block, cx.label(site.block));
        let from = cfg.position(named.id);
        // The edge may be missing only because of a fault that has been reported.
        let is_explained = match from {
            Some(from) => !cx.has_sound_edges && cfg.is_reachable(from) && !cx.ends_soundly(from),
            None => !cx.function.complete || cx.unknown_targets.contains(&named.id),
        };
        if is_explained {
            continue;
        }
        let message = match from {
            Some(_) => format!("{named} is not a predecessor of {here}"),
            None => format!("{named} is not a predecessor of {here}: there is no such block"),
        };
        let mut fault = cx.fault(Code::PhiNotPredecessor, site, named.span, message).about(input.value.id);
        if let Some((_, terminator)) = from.and_then(|from| cx.terminator(from)) {
            fault = fault.related(terminator.op_span, format!("{named} ends with `{terminator}`"));
        }
        fault = cx.with_predecessors(fault, site.block);
        let help = match wiring.missing[..] {
            _ if wiring.reversed(cx.analysis, *input).is_some() => {
                format!(
                    "the value and the block seem to have changed places: v{} from bb{}",
                    named.id.0, input.value.id.0
                )
            }
            [] => "remove this input: every predecessor already has one".to_owned(),
            [only] => {
                fault = cx.with_available_values(fault, only);
                format!("name {}, the predecessor that has no input", cx.label(only))
            }
            _ => format!("name a predecessor that has no input: {}", cx.list_blocks(&wiring.missing)),
        };
        cx.report(
            fault
                .strict("fail in LLVM's verifier, or silently use 0, or this input on another edge")
                .help(help),
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_wrong_label_is_not_also_a_missing_input() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                %3 = phi [%1, bb1], [%2, bb0]
                ;                        ^^^ phi-not-predecessor: name bb2
                ret %3
            ",
        );
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                %3 = phi [%1, bb1], [%2, bb9]
                ;                        ^^^ phi-not-predecessor: no such block
                ret %3
            ",
        );
    }

    #[test]
    fn a_pair_written_block_first_is_recognised() {
        check(
            "
            bb5: %1 = const 1; br label bb6
            bb6:
                %2 = phi [%5, bb1]
                ;             ^^^ phi-not-predecessor: changed places: v1 from bb5
                ret %2
            ",
        );
    }
}
