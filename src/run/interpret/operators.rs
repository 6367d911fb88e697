//! Arithmetic, comparisons and conditions.

use std::cmp::Ordering;
use std::rc::Rc;

use super::stop::{Fallible, error};
use super::text;
use super::value::{Object, Value};
use crate::analysis::Conversion;
use crate::mir::{BinaryOp, CompareOp, ExactType, UnaryOp};

pub fn convert(conversion: Conversion, operands: &mut [Value]) {
    let converted = |value: &Value, other: &Value| match (value, other) {
        (Value::Null, _) if !conversion.null_beside.may_be(other.kind()) => None,
        (Value::Null, Value::Float(_)) => Some(Value::Float(0.0)),
        (Value::Null, Value::String(_)) => Some("".into()),
        (Value::Null, _) => Some(Value::Integer(0)),
        (Value::String(_) | Value::Native(_) | Value::Object(_), Value::Integer(..=0)) => {
            conversion.objects_are_handles.then_some(Value::Integer(1))
        }
        _ => None,
    };
    for side in [0, 1] {
        if let Some(value) = converted(&operands[side], &operands[1 - side]) {
            operands[side] = value;
        }
    }
}

pub fn binary(op: BinaryOp, lhs: &Value, rhs: &Value) -> Fallible<Value> {
    use Value::{Bool, Float, Null, String};
    Ok(match (op, lhs, rhs) {
        (BinaryOp::And, Bool(a), Bool(b)) => Bool(a & b),
        (BinaryOp::Or, Bool(a), Bool(b)) => Bool(a | b),
        _ if let (Some(a), Some(b)) = (lhs.integral(), rhs.integral()) => Value::Integer(integers(op, a, b)?),
        (BinaryOp::Add, Float(a), Float(b)) => Float(a + b),
        (BinaryOp::Sub, Float(a), Float(b)) => Float(a - b),
        (BinaryOp::Mul, Float(a), Float(b)) => Float(a * b),
        (BinaryOp::Div, Float(_), Float(b)) if *b == 0.0 => return Err(error("division by zero")),
        (BinaryOp::Div, Float(a), Float(b)) => Float(a / b),
        (BinaryOp::Rem, Float(a), Float(b)) => Float(a % b),
        (BinaryOp::Add, Float(a), other) | (BinaryOp::Add, other, Float(a))
            if let Some(b) = other.integral() =>
        {
            Float(a + b as f64)
        }
        (BinaryOp::Add, String(_), other) | (BinaryOp::Add, other, String(_)) if !matches!(other, Null) => {
            text::concat(&[lhs, rhs])?
        }
        _ => {
            return Err(error(format!("cannot apply `{op}` to {} and {}", lhs.kind_name(), rhs.kind_name())));
        }
    })
}

#[inline(always)]
pub fn integers(op: BinaryOp, a: i64, b: i64) -> Fallible<i64> {
    let divided = |result: Option<i64>| {
        result.ok_or_else(|| error(if b == 0 { "division by zero" } else { "integer overflow in division" }))
    };
    Ok(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div => divided(a.checked_div(b))?,
        BinaryOp::Rem => divided(a.checked_rem(b))?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a.wrapping_shl(b as u32),
        BinaryOp::Shr => a.wrapping_shr(b as u32),
    })
}

pub fn unary(op: UnaryOp, value: &Value) -> Fallible<Value> {
    match (op, value, value.integral()) {
        (UnaryOp::Not, ..) => Ok(Value::Bool(!truth(value)?)),
        (UnaryOp::Neg, Value::Float(number), _) => Ok(Value::Float(-number)),
        (UnaryOp::Neg, _, Some(number)) => Ok(Value::Integer(number.wrapping_neg())),
        (UnaryOp::BitNot, _, Some(number)) => Ok(Value::Integer(!number)),
        (UnaryOp::Neg, ..) => Err(error(format!("cannot apply `-` to {}", value.kind_name()))),
        (UnaryOp::BitNot, ..) => Err(error(format!("cannot apply `~` to {}", value.kind_name()))),
    }
}

#[inline]
pub fn truth(value: &Value) -> Fallible<bool> {
    match value {
        Value::Bool(truth) => Ok(*truth),
        Value::Integer(number) => Ok(*number != 0),
        Value::Float(number) => Ok(*number != 0.0),
        Value::String(text) => Ok(!text.is_empty()),
        Value::Null | Value::Native(_) | Value::Object(_) => {
            Err(error(format!("cannot use {} as a condition", value.kind_name())))
        }
    }
}

/// The same for `select`, to which null is false.
pub fn select(cond: &Value) -> Fallible<bool> {
    Ok(!matches!(cond, Value::Null) && truth(cond)?)
}

/// Whether a `select` or a branch that does not fail takes its first arm.
pub fn selects_first(cond: &Value) -> bool {
    matches!(select(cond), Ok(true))
}

pub fn compare(op: CompareOp, lhs: &Value, rhs: &Value, bools_are_integers: bool) -> Fallible<bool> {
    let [lhs, rhs] = [lhs, rhs].map(|value| match (value, bools_are_integers) {
        (Value::Bool(false), true) => &Value::Integer(0),
        (Value::Bool(true), true) => &Value::Integer(1),
        _ => value,
    });
    Ok(match op {
        CompareOp::Eq => equal(lhs, rhs),
        CompareOp::Ne => !equal(lhs, rhs),
        CompareOp::Lt => order(lhs, rhs)?.is_some_and(Ordering::is_lt),
        CompareOp::Le => order(lhs, rhs)?.is_some_and(Ordering::is_le),
        CompareOp::Gt => order(rhs, lhs)?.is_some_and(Ordering::is_lt),
        CompareOp::Ge => order(rhs, lhs)?.is_some_and(Ordering::is_le),
    })
}

#[inline(always)]
pub fn compare_integers(op: CompareOp, a: i64, b: i64) -> bool {
    match op {
        CompareOp::Eq => a == b,
        CompareOp::Ne => a != b,
        CompareOp::Lt => a < b,
        CompareOp::Le => a <= b,
        CompareOp::Gt => a > b,
        CompareOp::Ge => a >= b,
    }
}

pub fn equal(lhs: &Value, rhs: &Value) -> bool {
    match (lhs, rhs) {
        (Value::Null, Value::Null) => true,
        (Value::Native(a), Value::Native(b)) => a == b,
        (Value::Integer(a), Value::Integer(b)) => a == b,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Float(a), Value::Float(b)) => a == b,
        (Value::String(a), Value::String(b)) => **a == **b,
        (&Value::Integer(integer), &Value::Float(float))
        | (&Value::Float(float), &Value::Integer(integer)) => {
            integer as f64 == float && float as i64 == integer
        }
        (Value::Object(a), Value::Object(b)) => match (&**a, &**b) {
            // A target is never a weak reference itself, so this goes no deeper.
            (Object::Weak(a), Object::Weak(b)) => equal(&a.get(), &b.get()),
            _ => Rc::ptr_eq(a, b),
        },
        (Value::Null, other) | (other, Value::Null) => {
            matches!(other.object(), Some(Object::Weak(target)) if target.has_expired())
        }
        _ => false,
    }
}

/// `None` if either is NaN.
fn order(lhs: &Value, rhs: &Value) -> Fallible<Option<Ordering>> {
    match (lhs, rhs) {
        (Value::Integer(a), Value::Integer(b)) => Ok(Some(a.cmp(b))),
        (Value::Float(a), Value::Float(b)) => Ok(a.partial_cmp(b)),
        (Value::String(a), Value::String(b)) => Ok(Some(str::cmp(a, b))),
        _ => Err(error(format!("cannot order {} and {}", lhs.kind_name(), rhs.kind_name()))),
    }
}

pub fn exact_binary(op: BinaryOp, exact: ExactType, lhs: &Value, rhs: &Value) -> Fallible<Value> {
    let (min, max) = exact.range();
    let a = i128::from(exact_operand(exact, lhs)?);
    let operand = || exact_operand(exact, rhs).map(i128::from);
    let count = || within("shift count", (0, i64::from(exact.bits) - 1), rhs);
    let result = match op {
        BinaryOp::Add => a + operand()?,
        BinaryOp::Sub => a - operand()?,
        BinaryOp::Mul => a * operand()?,
        BinaryOp::Shl => a << count()?,
        BinaryOp::Shr => a >> count()?,
        BinaryOp::Div | BinaryOp::Rem | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
            return binary(op, lhs, rhs);
        }
    };
    let fitting = i64::try_from(result).ok().filter(|result| (min..=max).contains(result));
    fitting.map(Value::Integer).ok_or_else(|| error(format!("result is outside {min}..={max}")))
}

pub fn exact_operand(exact: ExactType, value: &Value) -> Fallible<i64> {
    within("operand", exact.range(), value)
}

fn within(role: &str, (min, max): (i64, i64), value: &Value) -> Fallible<i64> {
    let Value::Integer(number) = *value else {
        return Err(error(format!("exact arithmetic expects integer, got {}", value.kind_name())));
    };
    if (min..=max).contains(&number) {
        Ok(number)
    } else {
        Err(error(format!("{role} {number} is outside {min}..={max}")))
    }
}
