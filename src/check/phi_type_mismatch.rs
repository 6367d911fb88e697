//! A PHI's `dst_type` contradicts an input whose kind is certain.

use super::Context;
use crate::analysis::Wiring;
use crate::diagnostic::Code;
use crate::mir::{Kinds, Op, Site};

pub fn check(cx: &mut Context<'_>, site: Site, wiring: &Wiring) {
    let Op::Phi { declared: Some(declared), .. } = &cx.function[site].op else { return };
    let analysis = cx.analysis;
    let accepted = match declared.node.kind {
        // The compiler writes bools as integers, and `void` for what it knows nothing about.
        Kinds::INTEGER | Kinds::BOOL => Kinds::INTEGRAL,
        Kinds::NULL | Kinds::ANY => return,
        Kinds::FOREIGN => Kinds::ANY.without(Kinds::TESTABLE),
        kind => kind,
    };
    let contradicts = |value| {
        let kinds = analysis.kind(value).set.without(Kinds::NULL);
        // The compiler calls every sum an integer, and a PHI inherits that through other PHIs.
        let is_hint_misleading = declared.node.kind == Kinds::INTEGER
            && matches!(
                analysis.defs.origin_op(cx.function, value),
                Some(Op::Binary { .. } | Op::Phi { .. })
            );
        kinds.tag().is_some() && !kinds.may_be(accepted) && !is_hint_misleading
    };
    let Some(&(_, input)) = wiring.wired.iter().find(|(_, input)| contradicts(input.value.id)) else {
        return;
    };
    let (value, kind) = (input.value, analysis.kind(input.value.id));
    let wanted = if declared.node.kind == Kinds::FOREIGN { Kinds::BOX } else { declared.node.kind };
    let message = format!("this PHI is declared with type {wanted}, but its input {value} has type {kind}");
    let fault = cx
        .fault(Code::PhiTypeMismatch, site, value.span, message)
        .about(value.id)
        .related(declared.span, "declared here")
        .note("nyllvm-lsp ignores the declaration; a backend that trusts it would misread the value")
        .help(cx.spelt(["correct or remove `dst_type`", "correct or remove the type after its id"]));
    cx.report(fault);
}
