//! As much arithmetic on constants as tests of loops need. Nothing means that the result is not known.

use std::cmp::Ordering;

use crate::mir::{BinaryOp, CompareOp, Constant, UnaryOp};

/// A bool counts as 0 or 1, which is how the compiler writes one.
pub fn integer(constant: &Constant) -> Option<i64> {
    match *constant {
        Constant::Integer(value) => Some(value),
        Constant::Bool(value) => Some(value.into()),
        Constant::Null | Constant::Float(_) | Constant::String(_) => None,
    }
}

pub fn truth(constant: &Constant) -> Option<bool> {
    integer(constant).map(|value| value != 0)
}

pub fn binary(op: BinaryOp, lhs: &Constant, rhs: &Constant) -> Option<Constant> {
    let (a, b) = (integer(lhs)?, integer(rhs)?);
    let result = match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div => a.checked_div(b),
        BinaryOp::Rem => a.checked_rem(b),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Shl => Some(a.wrapping_shl(b as u32)),
        BinaryOp::Shr => Some(a.wrapping_shr(b as u32)),
    };
    result.map(Constant::Integer)
}

pub fn unary(op: UnaryOp, src: &Constant) -> Option<Constant> {
    Some(match op {
        UnaryOp::Neg => Constant::Integer(integer(src)?.checked_neg()?),
        UnaryOp::Not => Constant::Bool(!truth(src)?),
        UnaryOp::BitNot => Constant::Integer(!integer(src)?),
    })
}

pub fn compare(op: CompareOp, lhs: &Constant, rhs: &Constant) -> Option<bool> {
    let ordering = match (lhs, rhs) {
        (Constant::String(a), Constant::String(b)) => a.cmp(b),
        (Constant::Float(a), Constant::Float(b)) => f64::from_bits(*a).partial_cmp(&f64::from_bits(*b))?,
        (Constant::Null | Constant::String(_), _) | (_, Constant::Null | Constant::String(_)) => {
            return matches!(op, CompareOp::Eq | CompareOp::Ne)
                .then_some((lhs == rhs) == (op == CompareOp::Eq));
        }
        _ => integer(lhs)?.cmp(&integer(rhs)?),
    };
    Some(accepts(op, ordering))
}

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
