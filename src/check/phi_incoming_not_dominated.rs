//! A PHI's input is not defined on every path to the edge that it is for.

use rustc_hash::FxHashSet;

use super::{Context, Wiring, not_dominated};
use crate::diagnostic::Code;
use crate::mir::Site;

pub fn check(cx: &mut Context<'_>, site: Site, wiring: &Wiring) {
    let crossed = wiring.crossed(cx.analysis, site);
    let partners: FxHashSet<_> = crossed.values().map(|partner| partner.from).collect();
    for (from, input) in wiring.unavailable(cx.analysis) {
        let value = input.value;
        let Some(def) = cx.analysis.defs.get(value.id) else { continue };
        if partners.contains(&from) {
            continue;
        }
        let partner = crossed.get(&from);
        let message = match partner {
            Some(partner) => {
                let verb = if partner.is_sure { "are" } else { "may be" };
                format!("the inputs for {} and {} {verb} crossed", input.block, partner.input.block)
            }
            None => format!(
                "{value} is not defined on every path to the edge {} → {}",
                input.block,
                cx.label(site.block)
            ),
        };
        let fault = cx.fault(Code::PhiIncomingNotDominated, site, value.span, message).about(value.id);
        let Some(fault) = not_dominated::explain(cx, fault, def, from, Some(site.block)) else { continue };
        let strict =
            "fail in LLVM's verifier, or silently give the PHI another value, such as 0 on every edge";
        let fault = match partner {
            Some(partner) => {
                let other = partner.input;
                let remark = match cx.analysis.is_available_after(other.value.id, partner.from) {
                    true => format!(
                        "{value} is available from {}, and {} on both edges",
                        other.block, other.value
                    ),
                    false => format!("{} is not available from {} either", other.value, other.block),
                };
                fault.related(other.value.span, remark).strict(strict).help(format!(
                    "exchange them: [{}, {}], [{value}, {}]",
                    other.value, input.block, other.block
                ))
            }
            None => {
                // The PHI of a loop's own header is not one that the loop lacks.
                let is_in_header =
                    def.site().is_some_and(|def| cx.analysis.loops.contains(site.block, def.block));
                let help =
                    if is_in_header { None } else { not_dominated::missing_loop_phi(cx, value, def, from) };
                let help = help.unwrap_or_else(|| {
                    format!(
                        "name a value that is available at the end of {}, or add a PHI on the way",
                        input.block
                    )
                });
                cx.with_available_values(fault, from).strict(strict).help(help)
            }
        };
        cx.report(fault);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn crossed_inputs_are_one_error() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2: %2 = const 2; br label bb3
            bb3:
                %3 = phi [%2, bb1], [%1, bb2]
                ;         ^^ phi-incoming-not-dominated: are crossed
                ret %3
            ",
        );
    }

    #[test]
    fn an_input_is_crossed_with_an_available_one_only_if_the_exchange_mends_it() {
        check(
            "
            bb0: %1 = const 1; br label bb1
            bb1:
                %2 = phi [%3, bb0], [%1, bb2]
                ;         ^^ phi-incoming-not-dominated: the inputs for bb0 and bb2 are crossed
                br %2, label bb2, label bb9
            bb2: %3 = %2 Add %1; br label bb1
            bb9: ret %2
            ",
        );
        check(
            "
            bb0: %1 = const 1; br label bb1
            bb1:
                %2 = phi [%3, bb0], [%1, bb2], [%0, bb3]
                ;         ^^ phi-incoming-not-dominated: may be crossed
                br %2, label bb2, label bb9
            bb2: %3 = %2 Add %1; br %3, label bb1, label bb3
            bb3: br label bb1
            bb9: ret %2
            ",
        );
        check(
            "
            bb0: %1 = const 1; br label bb1
            bb1:
                %2 = phi [%1, bb0], [%3, bb2], [%2, bb3]
                ;                    ^^ phi-incoming-not-dominated: on every path to the edge bb2 → bb1
                br %2, label bb2, label bb9
            bb2: br %0, label bb1, label bb3
            bb3: %3 = %2 Add %1; br label bb1
            bb9: ret %2
            ",
        );
    }

    #[test]
    fn a_value_that_must_come_round_a_loop_names_the_loop() {
        check(
            "
            bb0: br label bb1
            bb1: br %0, label bb2, label bb3
            bb2: %1 = const 1; br label bb1
            bb3:
                %2 = phi [%1, bb1]
                ;         ^^ phi-incoming-not-dominated: the loop headed by bb1 lacks a PHI for v1
                ret %2
            ",
        );
    }
}
