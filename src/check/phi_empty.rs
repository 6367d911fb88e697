//! A PHI has no inputs.

use super::Context;
use crate::diagnostic::Code;
use crate::mir::{Op, Site};

/// Returns whether it reported the PHI.
pub fn check(cx: &mut Context<'_>, site: Site) -> bool {
    let inst = &cx.function[site];
    let (Op::Phi { inputs, .. }, Some(dst)) = (&inst.op, inst.dst) else { return false };
    if inputs.is_empty() {
        let fault = cx.fault(Code::PhiEmpty, site, inst.op_span, format!("the PHI for {dst} has no inputs"));
        let fault = cx.with_predecessors(fault.about(dst.id), site.block);
        cx.report(fault.strict(&format!("use 0 for {dst}")).help("give it one input for each predecessor"));
    }
    inputs.is_empty()
}
