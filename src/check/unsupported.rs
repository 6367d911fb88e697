//! An instruction has no support in the runtime.

use super::Context;
use crate::analysis::Target;
use crate::diagnostic::Code;
use crate::mir::{Op, Site};

pub fn check(cx: &mut Context<'_>, site: Site) {
    let inst = &cx.function[site];
    let is_indirect =
        matches!(inst.op, Op::Call { .. }) && cx.analysis.targets.get(site) == Some(&Target::Indirect);
    let Some(what) = inst.op.unsupported().or(is_indirect.then_some("call through a value")) else { return };
    let fault = cx.fault(Code::Unsupported, site, inst.op_span, format!("a {what} cannot be compiled"));
    cx.report(fault.note("the rest compiles, and the program stops with a message if it gets here"));
}
