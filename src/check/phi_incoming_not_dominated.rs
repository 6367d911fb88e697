//! A PHI's input is not defined on every path to the edge that it is for.

use super::{Context, Wiring, not_dominated};
use crate::diagnostic::Code;
use crate::mir::Site;

pub fn check(cx: &mut Context<'_>, site: Site, wiring: &Wiring) {
    let unavailable = wiring.unavailable(cx.analysis);
    let crossed = Wiring::crossed(cx.analysis, &unavailable);
    for (position, &(from, input)) in unavailable.iter().enumerate() {
        let value = input.value;
        let Some(def) = cx.analysis.defs.get(value.id) else { continue };
        if crossed.iter().any(|&(_, second)| second == position) {
            continue;
        }
        let partner =
            crossed.iter().find(|&&(first, _)| first == position).map(|&(_, second)| unavailable[second].1);
        let message = match partner {
            Some(other) => format!("the inputs for {} and {} are crossed", input.block, other.block),
            None => format!(
                "{value} is not defined on every path to the edge {} → {}",
                input.block,
                cx.label(site.block)
            ),
        };
        let fault = cx.fault(Code::PhiIncomingNotDominated, site, value.span, message).about(value.id);
        let Some(fault) = not_dominated::explain(cx, fault, def, from, Some(site.block)) else { continue };
        let strict = format!("use 0 for {value} on that edge");
        let fault = match partner {
            Some(other) => fault
                .related(
                    other.value.span,
                    format!("{} is not available from {} either", other.value, other.block),
                )
                .strict(&strict)
                .help(format!(
                    "exchange them: [{}, {}], [{value}, {}]",
                    other.value, input.block, other.block
                )),
            None => cx.with_available_values(fault, from).strict(&strict).help(format!(
                "name a value that is available at the end of {}, or add a PHI on the way",
                input.block
            )),
        };
        cx.report(fault);
    }
}
