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
        let strict = format!("use 0 for {value} on that edge");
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
                fault.related(other.value.span, remark).strict(&strict).help(format!(
                    "exchange them: [{}, {}], [{value}, {}]",
                    other.value, input.block, other.block
                ))
            }
            None => cx.with_available_values(fault, from).strict(&strict).help(format!(
                "name a value that is available at the end of {}, or add a PHI on the way",
                input.block
            )),
        };
        cx.report(fault);
    }
}
