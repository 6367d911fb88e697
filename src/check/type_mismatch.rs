//! An operation always fails on the kinds that its operands are certain to have.

use std::fmt::Display;

use super::Context;
use crate::analysis::transfer;
use crate::diagnostic::Code;
use crate::mir::{CompareOp, Kinds, Op, Operand, Printable, Site};

pub fn check(cx: &mut Context<'_>, site: Site) {
    let Some((culprit, message)) = mismatch(cx, site) else { return };
    let analysis = cx.analysis;
    let mut fault = cx.fault(Code::TypeMismatch, site, culprit.span, message).about(culprit.id);
    let origin = analysis.defs.origin(culprit.id);
    if let Some(def) = analysis.defs.get(origin) {
        let lead = match origin == culprit.id {
            true => format!("{culprit} is defined"),
            false => format!("{culprit} is a copy of {origin}, defined"),
        };
        fault = cx.with_definition(fault, def, &lead);
    }
    cx.report(fault.note("the program stops with an error if it gets here, as it does on the VM"));
}

fn mismatch(cx: &Context<'_>, site: Site) -> Option<(Operand, String)> {
    // An operand with no kinds comes from an operation that has been reported already.
    let is_telling = |kinds: &Kinds| !kinds.without(cx.guarded_kinds).is_empty();
    let kinds = |operand: &Operand| Some(cx.analysis.kind(operand.id).set).filter(is_telling);
    let described = |operand: &Operand| format!("{operand} ({})", cx.analysis.kind(operand.id));
    let needs = |operand: &Operand, accepted: Kinds, complaint: &str| {
        (!kinds(operand)?.may_be(accepted)).then(|| (*operand, format!("{} {complaint}", described(operand))))
    };
    // The left operand is to blame if the operator fails even on two of its kind.
    let pair = |symbol: &dyn Display, lhs: &Operand, rhs: &Operand, works: &dyn Fn(Kinds, Kinds) -> bool| {
        let (left, right) = (kinds(lhs)?, kinds(rhs)?);
        let (left, right) = cx.analysis.targets.conversion(site).apply(left, right);
        (!works(left, right)).then(|| {
            let message =
                format!("`{symbol}` cannot be applied to {} and {}", described(lhs), described(rhs));
            (if works(left, left) { *rhs } else { *lhs }, message)
        })
    };
    let objects = Kinds::ANY.without(Kinds::INTEGRAL.or(Kinds::FLOAT).or(Kinds::NULL));
    match &cx.function[site].op {
        Op::Binary { op, lhs, rhs, .. } => {
            pair(op, lhs, rhs, &|left, right| !transfer::binary(*op, left, right).is_empty())
        }
        Op::Compare { op: CompareOp::Eq | CompareOp::Ne, .. } => None,
        Op::Compare { op, lhs, rhs, converts, .. } => {
            pair(op, lhs, rhs, &|left, right| transfer::can_order(left, right, converts.bools))
        }
        Op::Unary { op, src } if transfer::unary(*op, kinds(src)?).is_empty() => {
            Some((*src, format!("`{op}` cannot be applied to {}", described(src))))
        }
        Op::Branch { cond, .. } => needs(cond, Kinds::TESTABLE, "is neither true nor false"),
        Op::Select { cond, .. } => needs(cond, Kinds::TESTABLE.or(Kinds::NULL), "is neither true nor false"),
        Op::TypeCast { src, test } => needs(
            src,
            cx.analysis.targets.tested(site).kinds(),
            &format!("is never {}", Printable(&test.name)),
        ),
        Op::FieldSet { object, .. } => needs(object, Kinds::BOX.or(Kinds::MAP), "has no fields"),
        Op::WeakNew { target } => {
            needs(target, transfer::WEAK_TARGETS, "cannot be the target of a weak reference")
        }
        Op::RefNew { target } => needs(target, objects, "is not an object"),
        Op::VariantTag { value, .. } | Op::VariantProject { value, .. } => {
            needs(value, Kinds::ENUM, "is not an enum value")
        }
        Op::StaticLoad { index, .. } => needs(index, Kinds::INTEGER, "is not an index"),
        Op::Const(_)
        | Op::Copy { .. }
        | Op::Unary { .. }
        | Op::Phi { .. }
        | Op::Return { .. }
        | Op::Call { .. }
        | Op::TypeCheck { .. }
        | Op::FieldGet { .. }
        | Op::VariantMake { .. }
        | Op::WeakLoad { .. }
        | Op::Load { .. }
        | Op::Nop
        | Op::KeepAlive { .. }
        | Op::ReleaseStrong { .. }
        | Op::Safepoint { .. }
        | Op::Barrier { .. }
        | Op::Debug { .. }
        | Op::Store { .. }
        | Op::Jump { .. }
        | Op::Throw { .. }
        | Op::Closure { .. }
        | Op::LoopForm
        | Op::Catch { .. }
        | Op::Invalid => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn the_operand_that_cannot_work_is_blamed_once() {
        check(
            r#"
            bb0:
                %1 = const "a"; %2 = const 1
                %3 = %1 Sub %2
                ;    ^^ type-mismatch
                %4 = %2 Sub %1
                ;           ^^ type-mismatch
                %5 = %3 Mul %3
                ret %5
            "#,
        );
    }

    #[test]
    fn a_string_is_no_weak_target_and_a_bool_no_index() {
        check(
            r#"
            bb0:
                %1 = const "a"; %2 = const true
                %3 = weakref new %1
                ;                ^^ type-mismatch: weak reference
                %4 = static_data.load T@table[%2]
                ;                       ^^^^^ unknown-function
                ;                             ^^ type-mismatch: not an index
                ret void
            "#,
        );
    }
}
