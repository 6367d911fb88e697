//! An operation always fails on the kinds that its operands are certain to have.

use super::Context;
use crate::analysis::transfer;
use crate::diagnostic::Code;
use crate::mir::{CompareOp, Kinds, Op, Operand, Printable, Site};

pub fn check(cx: &mut Context<'_>, site: Site) {
    let Some((culprit, message)) = mismatch(cx, &cx.function[site].op) else { return };
    let analysis = cx.analysis;
    let mut fault = cx.fault(Code::TypeMismatch, site, culprit.span, message).about(culprit.id);
    if let Some(def) = analysis.defs.get(analysis.defs.origin(culprit.id)) {
        fault = cx.with_definition(fault, def, &format!("{culprit} comes from the value defined"));
    }
    cx.report(fault.note("the program stops with an error if it gets here, as it does on the VM"));
}

fn mismatch(cx: &Context<'_>, op: &Op) -> Option<(Operand, String)> {
    // An operand with no kinds comes from an operation that has been reported already.
    let is_telling = |kinds: &Kinds| !kinds.without(cx.guarded_kinds).is_empty();
    let kinds = |operand: &Operand| Some(cx.analysis.kind(operand.id).set).filter(is_telling);
    let described = |operand: &Operand| format!("{operand} ({})", cx.analysis.kind(operand.id));
    let needs = |operand: &Operand, accepted: Kinds, complaint: &str| {
        (!kinds(operand)?.may_be(accepted)).then(|| (*operand, format!("{} {complaint}", described(operand))))
    };
    let pair = |symbol: &dyn std::fmt::Display, lhs: &Operand, rhs: &Operand| {
        let culprit = if kinds(lhs)?.may_be(Kinds::TESTABLE) { rhs } else { lhs };
        Some((*culprit, format!("`{symbol}` cannot be applied to {} and {}", described(lhs), described(rhs))))
    };
    let objects = Kinds::ANY.without(Kinds::INTEGRAL.or(Kinds::FLOAT).or(Kinds::NULL));
    match op {
        Op::Binary { op, lhs, rhs, .. } if transfer::binary(*op, kinds(lhs)?, kinds(rhs)?).is_empty() => {
            pair(op, lhs, rhs)
        }
        Op::Compare { op: CompareOp::Eq | CompareOp::Ne, .. } => None,
        Op::Compare { op, lhs, rhs, .. }
            if !transfer::can_order(kinds(lhs)?, kinds(rhs)?, cx.function.compares_bools_as_integers()) =>
        {
            pair(op, lhs, rhs)
        }
        Op::Unary { op, src } if transfer::unary(*op, kinds(src)?).is_empty() => {
            Some((*src, format!("`{op}` cannot be applied to {}", described(src))))
        }
        Op::Branch { cond, .. } | Op::While { cond } => {
            needs(cond, Kinds::TESTABLE, "is neither true nor false")
        }
        Op::Select { cond, .. } => needs(cond, Kinds::TESTABLE.or(Kinds::NULL), "is neither true nor false"),
        Op::TypeCast { src, test } => {
            needs(src, test.kinds.unwrap_or(objects), &format!("is never {}", Printable(&test.name)))
        }
        Op::FieldSet { object, .. } => needs(object, Kinds::BOX.or(Kinds::MAP), "has no fields"),
        Op::WeakNew { target } | Op::RefNew { target } => needs(target, objects, "is not an object"),
        Op::VariantTag { value } | Op::VariantProject { value, .. } => {
            needs(value, Kinds::ENUM, "is not an enum value")
        }
        Op::StaticLoad { index, .. } => needs(index, Kinds::INTEGRAL, "is not an index"),
        _ => None,
    }
}
