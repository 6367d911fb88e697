//! A division runs whether or not the test that guards it against a zero divisor has passed.

use super::Context;
use crate::analysis::Analysis;
use crate::diagnostic::{Code, quoted};
use crate::mir::{BinaryOp, CompareOp, Constant, Effect, Op, Operand, Site, ValueId};

/// How many of the instructions that an arm of a `select` is computed by are looked at.
const MAX_SEARCHED: usize = 16;

pub fn check(cx: &mut Context<'_>, select: Site) {
    let Op::Select { cond, then_value, else_value } = cx.function[select].op else { return };
    let analysis = cx.analysis;
    let Some((guard, tested, is_true_for_zero)) = test_of_zero(analysis, cond.id) else { return };
    let guarded = if is_true_for_zero { else_value } else { then_value };
    let Some((division, divisor)) = division_by(analysis, tested, guarded.id, select) else { return };
    let message = format!("this divides by {divisor} even when it is 0: the guard only chooses the result");
    let hint = cx
        .fault(Code::HoistedDivision, division, divisor.span, message)
        .about(divisor.id)
        .related(cx.function[guard].op_span, format!("the guard, in {}", quoted(cx.function, guard)))
        .related(
            cx.function[select].op_span,
            format!("both sides have run by {}", quoted(cx.function, select)),
        );
    cx.report(hint.help("branch on the guard, and divide in the arm where it holds"));
}

/// If `cond` compares a value with 0: where, which value, and the outcome when that is 0.
fn test_of_zero(analysis: &Analysis, cond: ValueId) -> Option<(Site, ValueId, bool)> {
    let defs = &analysis.defs;
    let (site, Op::Compare { op, lhs, rhs, .. }) = analysis.definition(defs.origin(cond))? else {
        return None;
    };
    let is_zero = |side: &Operand| {
        defs.origin_op(&analysis.function, side.id) == Some(&Op::Const(Constant::Integer(0)))
    };
    let (tested, _) = [(lhs, rhs), (rhs, lhs)].into_iter().find(|(_, other)| is_zero(other))?;
    Some((site, defs.origin(tested.id), matches!(op, CompareOp::Eq | CompareOp::Le | CompareOp::Ge)))
}

/// A division by `divisor`, in the block of `select`, that `value` is computed from.
fn division_by(
    analysis: &Analysis,
    divisor: ValueId,
    value: ValueId,
    select: Site,
) -> Option<(Site, Operand)> {
    let mut pending = vec![value];
    for _ in 0..MAX_SEARCHED {
        let definition = analysis.definition(analysis.defs.origin(pending.pop()?));
        let Some((site, op)) = definition.filter(|(site, _)| site.block == select.block) else { continue };
        if let Op::Binary { op: BinaryOp::Div | BinaryOp::Rem, rhs, .. } = op
            && analysis.defs.origin(rhs.id) == divisor
        {
            return Some((site, *rhs));
        }
        if op.effect() == Effect::Computes {
            op.for_each_use(|used| pending.push(used.id));
        }
    }
    None
}
