//! What the operators mean, as pure functions. The interpreter and the analyses have no other account of it.

use std::cmp::Ordering;
use std::fmt;

use super::conversion::Conversion;
use super::kind::NativeClass;
use crate::mir::{BinaryOp, CompareOp, Constant, ExactType, Kinds, Op, UnaryOp};

/// A value, as much of it as an operator looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    Null,
    Integer(i64),
    Bool(bool),
    Float(f64),
    String(&'a str),
    /// Any other value, by its kind. Its text and its identity are for the caller to know.
    Object(Kinds, Option<NativeClass>),
}

/// Why an operator stops the program, worded as compiled code words it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trap(pub String);

#[cold]
fn trap<T>(message: impl fmt::Display) -> Result<T, Trap> {
    Err(Trap(message.to_string()))
}

/// The result of an operator or a `select` on constants, in the order of `Op::for_each_use`.
///
/// `None` for any other op.
pub fn fold(op: &Op, operands: &[Constant], tolerates_null: bool) -> Option<Result<Constant, Trap>> {
    let scalars: Vec<_> = operands.iter().map(Scalar::from).collect();
    let converted = |lhs, rhs| convert(Conversion::of(op, tolerates_null), lhs, rhs);
    let result = if let (&Op::Binary { op, exact, .. }, &[lhs, rhs]) = (op, &scalars[..]) {
        let (lhs, rhs) = converted(lhs, rhs);
        match exact.filter(|_| op.can_overflow()) {
            Some(exact) => exact_binary(op, exact, lhs, rhs).map(Scalar::Integer),
            None if joins_text(op, lhs.kind(), rhs.kind()) => {
                return Some(Ok(Constant::String(format!("{}{}", lhs.text()?, rhs.text()?).into())));
            }
            None => arithmetic(op, lhs, rhs),
        }
    } else if let (&Op::Compare { op, exact, .. }, &[lhs, rhs]) = (op, &scalars[..]) {
        let (lhs, rhs) = converted(lhs, rhs);
        exact
            .map_or_else(|| compare(op, lhs, rhs), |exact| exact_compare(op, exact, lhs, rhs))
            .map(Scalar::Bool)
    } else if let (&Op::Unary { op, .. }, &[src]) = (op, &scalars[..]) {
        unary(op, src)
    } else if let (Op::Select { .. }, &[cond, first, second]) = (op, &scalars[..]) {
        selects_first(cond).map(|holds| if holds { first } else { second })
    } else {
        return None;
    };
    result.map(Scalar::constant).transpose()
}

/// Both operands, as the operator sees them.
pub fn convert<'a>(conversion: Conversion, lhs: Scalar<'a>, rhs: Scalar<'a>) -> (Scalar<'a>, Scalar<'a>) {
    let converted = |value, other: Scalar<'_>| match (value, other) {
        (Scalar::Null, _) if !conversion.null_beside.may_be(other.kind()) => value,
        (Scalar::Null, Scalar::Float(_)) => Scalar::Float(0.0),
        (Scalar::Null, Scalar::String(_)) => Scalar::String(""),
        (Scalar::Null, _) => Scalar::Integer(0),
        (Scalar::Bool(truth), _) if conversion.converts.bools => Scalar::Integer(truth.into()),
        (Scalar::String(_) | Scalar::Object(..), Scalar::Integer(..=0)) if conversion.converts.handles => {
            Scalar::Integer(1)
        }
        _ => value,
    };
    (converted(lhs, rhs), converted(rhs, lhs))
}

/// Whether the result is the texts of the operands, joined. Otherwise it is their `arithmetic`.
pub fn joins_text(op: BinaryOp, lhs: Kinds, rhs: Kinds) -> bool {
    op == BinaryOp::Add && lhs.or(rhs).may_be(Kinds::STRING) && !lhs.or(rhs).may_be(Kinds::NULL)
}

pub fn arithmetic(op: BinaryOp, lhs: Scalar<'_>, rhs: Scalar<'_>) -> Result<Scalar<'static>, Trap> {
    use Scalar::{Bool, Float};
    Ok(match (op, lhs, rhs) {
        (BinaryOp::And, Bool(a), Bool(b)) => Bool(a & b),
        (BinaryOp::Or, Bool(a), Bool(b)) => Bool(a | b),
        _ if let (Some(a), Some(b)) = (lhs.integral(), rhs.integral()) => {
            Scalar::Integer(integers(op, a, b)?)
        }
        (BinaryOp::Add, Float(a), Float(b)) => Float(a + b),
        (BinaryOp::Sub, Float(a), Float(b)) => Float(a - b),
        (BinaryOp::Mul, Float(a), Float(b)) => Float(a * b),
        (BinaryOp::Div, Float(_), Float(0.0)) => return trap("division by zero"),
        (BinaryOp::Div, Float(a), Float(b)) => Float(a / b),
        (BinaryOp::Rem, Float(a), Float(b)) => Float(a % b),
        (BinaryOp::Add, Float(a), other) | (BinaryOp::Add, other, Float(a))
            if let Some(b) = other.integral() =>
        {
            Float(a + b as f64)
        }
        _ => return trap(format_args!("cannot apply `{op}` to {} and {}", lhs.noun(), rhs.noun())),
    })
}

#[inline(always)]
pub fn integers(op: BinaryOp, a: i64, b: i64) -> Result<i64, Trap> {
    let divided = |result: Option<i64>| {
        result.map_or_else(
            || trap(if b == 0 { "division by zero" } else { "integer overflow in division" }),
            Ok,
        )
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

pub fn unary(op: UnaryOp, value: Scalar<'_>) -> Result<Scalar<'static>, Trap> {
    match (op, value, value.integral()) {
        (UnaryOp::Not, ..) => Ok(Scalar::Bool(!truth(value)?)),
        (UnaryOp::Neg, Scalar::Float(number), _) => Ok(Scalar::Float(-number)),
        (UnaryOp::Neg, _, Some(number)) => Ok(Scalar::Integer(number.wrapping_neg())),
        (UnaryOp::BitNot, _, Some(number)) => Ok(Scalar::Integer(!number)),
        (UnaryOp::Neg | UnaryOp::BitNot, ..) => trap(format_args!("cannot apply `{op}` to {}", value.noun())),
    }
}

/// Whether a branch takes its first arm.
#[inline]
pub fn truth(value: Scalar<'_>) -> Result<bool, Trap> {
    match value {
        Scalar::Bool(truth) => Ok(truth),
        Scalar::Integer(number) => Ok(number != 0),
        Scalar::Float(number) => Ok(number != 0.0),
        Scalar::String(text) => Ok(!text.is_empty()),
        Scalar::Null | Scalar::Object(..) => trap(format_args!("cannot use {} as a condition", value.noun())),
    }
}

/// The same for `select`, to which null is false.
pub fn selects_first(cond: Scalar<'_>) -> Result<bool, Trap> {
    Ok(cond != Scalar::Null && truth(cond)?)
}

pub fn compare(op: CompareOp, lhs: Scalar<'_>, rhs: Scalar<'_>) -> Result<bool, Trap> {
    if !op.orders() {
        return Ok(equal(lhs, rhs) == (op == CompareOp::Eq));
    }
    let ordering = match (lhs, rhs) {
        (Scalar::Integer(a), Scalar::Integer(b)) => Some(a.cmp(&b)),
        (Scalar::Float(a), Scalar::Float(b)) => a.partial_cmp(&b),
        (Scalar::String(a), Scalar::String(b)) => Some(a.cmp(b)),
        _ => {
            let (less, more) =
                if matches!(op, CompareOp::Gt | CompareOp::Ge) { (rhs, lhs) } else { (lhs, rhs) };
            return trap(format_args!("cannot order {} and {}", less.noun(), more.noun()));
        }
    };
    Ok(ordering.is_some_and(|ordering| accepts(op, ordering)))
}

/// Whether the comparison holds of operands in this order.
#[inline(always)]
pub fn accepts(op: CompareOp, ordering: Ordering) -> bool {
    match op {
        CompareOp::Eq => ordering.is_eq(),
        CompareOp::Ne => ordering.is_ne(),
        CompareOp::Lt => ordering.is_lt(),
        CompareOp::Le => ordering.is_le(),
        CompareOp::Gt => ordering.is_gt(),
        CompareOp::Ge => ordering.is_ge(),
    }
}

/// An object equals nothing here, not even itself.
pub fn equal(lhs: Scalar<'_>, rhs: Scalar<'_>) -> bool {
    match (lhs, rhs) {
        (Scalar::Integer(integer), Scalar::Float(float))
        | (Scalar::Float(float), Scalar::Integer(integer)) => {
            integer as f64 == float && float as i64 == integer
        }
        (Scalar::Object(..), _) => false,
        _ => lhs == rhs,
    }
}

/// An operation with a declared type. One that cannot overflow has no need of it.
pub fn exact_binary(op: BinaryOp, exact: ExactType, lhs: Scalar<'_>, rhs: Scalar<'_>) -> Result<i64, Trap> {
    let (min, max) = exact.range();
    let a = within("operand", exact.range(), lhs)?;
    let operand = || within("operand", exact.range(), rhs);
    let count = || within("shift count", (0, i64::from(exact.bits) - 1), rhs);
    let result = match op {
        BinaryOp::Add => i128::from(a) + i128::from(operand()?),
        BinaryOp::Sub => i128::from(a) - i128::from(operand()?),
        BinaryOp::Mul => i128::from(a) * i128::from(operand()?),
        BinaryOp::Shl => i128::from(a) << count()?,
        BinaryOp::Shr => i128::from(a) >> count()?,
        BinaryOp::Div | BinaryOp::Rem | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
            integers(op, a, operand()?)?.into()
        }
    };
    let fitting = i64::try_from(result).ok().filter(|result| (min..=max).contains(result));
    fitting.map_or_else(|| trap(format_args!("result is outside {min}..={max}")), Ok)
}

pub fn exact_compare(
    op: CompareOp,
    exact: ExactType,
    lhs: Scalar<'_>,
    rhs: Scalar<'_>,
) -> Result<bool, Trap> {
    let operand = |value| within("operand", exact.range(), value);
    Ok(accepts(op, operand(lhs)?.cmp(&operand(rhs)?)))
}

fn within(role: &str, (min, max): (i64, i64), value: Scalar<'_>) -> Result<i64, Trap> {
    let Scalar::Integer(number) = value else {
        return trap(format_args!("exact arithmetic expects integer, got {}", value.noun()));
    };
    if !(min..=max).contains(&number) {
        return trap(format_args!("{role} {number} is outside {min}..={max}"));
    }
    Ok(number)
}

impl Scalar<'_> {
    pub fn kind(self) -> Kinds {
        match self {
            Scalar::Null => Kinds::NULL,
            Scalar::Integer(_) => Kinds::INTEGER,
            Scalar::Bool(_) => Kinds::BOOL,
            Scalar::Float(_) => Kinds::FLOAT,
            Scalar::String(_) => Kinds::STRING,
            Scalar::Object(kind, _) => kind,
        }
    }

    /// What messages call its kind.
    pub fn noun(self) -> String {
        if let Scalar::Object(_, Some(class)) = self {
            class.noun().to_owned()
        } else {
            self.kind().to_string()
        }
    }

    /// A bool counts as 0 or 1.
    pub fn integral(self) -> Option<i64> {
        match self {
            Scalar::Integer(number) => Some(number),
            Scalar::Bool(truth) => Some(truth.into()),
            Scalar::Null | Scalar::Float(_) | Scalar::String(_) | Scalar::Object(..) => None,
        }
    }

    /// What `+` and `toString` make of it.
    pub fn text(self) -> Option<String> {
        Some(match self {
            Scalar::Null => "void".to_owned(),
            Scalar::Integer(number) => number.to_string(),
            Scalar::Bool(truth) => truth.to_string(),
            Scalar::Float(number) => number.to_string(),
            Scalar::String(text) => text.to_owned(),
            Scalar::Object(..) => return None,
        })
    }

    pub fn constant(self) -> Option<Constant> {
        Some(match self {
            Scalar::Null => Constant::Null,
            Scalar::Integer(number) => Constant::Integer(number),
            Scalar::Bool(truth) => Constant::Bool(truth),
            Scalar::Float(number) => Constant::Float(number.to_bits()),
            Scalar::String(text) => Constant::String(text.into()),
            Scalar::Object(..) => return None,
        })
    }
}

impl<'a> From<&'a Constant> for Scalar<'a> {
    fn from(constant: &'a Constant) -> Self {
        match constant {
            Constant::Null => Scalar::Null,
            Constant::Integer(number) => Scalar::Integer(*number),
            Constant::Bool(truth) => Scalar::Bool(*truth),
            Constant::Float(bits) => Scalar::Float(f64::from_bits(*bits)),
            Constant::String(text) => Scalar::String(text),
        }
    }
}
