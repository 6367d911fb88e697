//! A value is used that nothing in the function defines.

use super::Context;
use crate::diagnostic::Code;
use crate::mir::{Operand, Site};

pub fn check(cx: &mut Context<'_>, site: Site, used: Operand) {
    // The definition may be in a part of the function that could not be read.
    if cx.analysis.defs.get(used.id).is_some() || !cx.function.complete {
        return;
    }
    let fault = cx
        .fault(Code::UndefinedValue, site, used.span, format!("{used} is never defined"))
        .about(used.id)
        .strict(&format!("use 0 for {used}"))
        .help("define it, or list it in `params`; value ids are local to their function");
    cx.report(fault);
}
