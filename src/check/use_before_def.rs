//! A value is used earlier in its block than it is defined.

use super::Context;
use crate::diagnostic::Code;
use crate::mir::{Operand, Site};

pub fn check(cx: &mut Context<'_>, site: Site, used: Operand) {
    let Some(def) = cx.analysis.defs.get(used.id) else { return };
    let Some(later) = def.site().filter(|&def| cx.comes_later_in_block(def, site)) else {
        return;
    };
    // A PHI that stands too late has its own error, and so has code after the terminator.
    if cx.function[later].op.is_phi() || !cx.is_live(later) {
        return;
    }
    let fault = cx.fault(Code::UseBeforeDef, site, used.span, format!("{used} is used before it is defined"));
    let (lead, help) = match later == site {
        true => (
            "defined by the same instruction",
            "give the result a new id; a value that changes in a loop needs a PHI",
        ),
        false if cx.analysis.loops.may_repeat(site.block) => (
            "defined later",
            "move the definition above this use; or, if the use is meant to see the last turn's value, add a PHI",
        ),
        false => ("defined later", "move the definition above this use"),
    };
    let fault = cx.with_definition(fault.about(used.id), def, lead);
    cx.report(fault.strict(&format!("silently use 0 for {used}")).help(help));
}
