//! The operators of `analysis::scalar`, with what only a running program knows: texts and identities.

use super::stop::Fallible;
use super::text;
use super::value::Value;
use crate::analysis::Conversion;
use crate::analysis::scalar::{self, Scalar};
use crate::mir::{BinaryOp, CompareOp};

pub fn convert(conversion: Conversion, operands: &mut [Value]) {
    let [lhs, rhs] = operands else { return };
    let converted = <[_; 2]>::from(scalar::convert(conversion, lhs.scalar(), rhs.scalar()));
    // A conversion always gives another kind.
    let changed =
        |side: usize, old: &Value| (converted[side].kind() != old.kind()).then(|| result(converted[side]));
    for (new, old) in [changed(0, lhs), changed(1, rhs)].into_iter().zip(operands) {
        if let Some(new) = new {
            *old = new;
        }
    }
}

pub fn binary(op: BinaryOp, lhs: &Value, rhs: &Value) -> Fallible<Value> {
    if scalar::joins_text(op, lhs.kind(), rhs.kind()) {
        return text::concat(&[lhs, rhs]);
    }
    Ok(result(scalar::arithmetic(op, lhs.scalar(), rhs.scalar())?))
}

pub fn compare(op: CompareOp, lhs: &Value, rhs: &Value) -> Fallible<bool> {
    Ok(if op.orders() {
        scalar::compare(op, lhs.scalar(), rhs.scalar())?
    } else {
        lhs.equals(rhs) == (op == CompareOp::Eq)
    })
}

/// Whether a `select` or a branch that does not fail takes its first arm.
pub fn selects_first(cond: &Value) -> bool {
    scalar::selects_first(cond.scalar()) == Ok(true)
}

/// What an operator has given, which is never an object.
pub fn result(scalar: Scalar<'_>) -> Value {
    scalar.constant().as_ref().map_or(Value::Null, Value::from)
}
