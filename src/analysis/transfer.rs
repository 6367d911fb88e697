//! The kinds that each operation can give, for the kinds that it is given.
//!
//! An empty result from operands that are not empty means that the operation always fails.

use crate::abi::Passing;
use crate::mir::{BinaryOp, Kinds, UnaryOp};

/// What can come back from the runtime as a handle.
const IMPORTED: Kinds = Kinds::TESTABLE.or(Kinds::NULL).or(Kinds::FOREIGN);

/// What a weak reference can refer to.
pub const WEAK_TARGETS: Kinds =
    Kinds::ARRAY.or(Kinds::MAP).or(Kinds::BOX).or(Kinds::ENUM).or(Kinds::NATIVE).or(Kinds::FOREIGN);

pub fn binary(op: BinaryOp, lhs: Kinds, rhs: Kinds) -> Kinds {
    let both = |kinds| lhs.may_be(kinds) && rhs.may_be(kinds);
    let either_order = |a, b| (lhs.may_be(a) && rhs.may_be(b)) || (lhs.may_be(b) && rhs.may_be(a));
    let integer = Kinds::INTEGER.when(both(Kinds::INTEGRAL));
    match op {
        BinaryOp::Add => integer
            .or(Kinds::FLOAT.when(either_order(Kinds::FLOAT, Kinds::INTEGRAL.or(Kinds::FLOAT))))
            .or(Kinds::STRING.when(either_order(Kinds::STRING, Kinds::ANY.without(Kinds::NULL)))),
        BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => {
            integer.or(Kinds::FLOAT.when(both(Kinds::FLOAT)))
        }
        BinaryOp::And | BinaryOp::Or => Kinds::INTEGER
            .when(either_order(Kinds::INTEGER, Kinds::INTEGRAL))
            .or(Kinds::BOOL.when(both(Kinds::BOOL))),
        BinaryOp::Xor | BinaryOp::Shl | BinaryOp::Shr => integer,
    }
}

pub fn unary(op: UnaryOp, src: Kinds) -> Kinds {
    let integer = Kinds::INTEGER.when(src.may_be(Kinds::INTEGRAL));
    match op {
        UnaryOp::Neg => integer.or(src.and(Kinds::FLOAT)),
        UnaryOp::Not => Kinds::BOOL.when(src.may_be(Kinds::TESTABLE)),
        UnaryOp::BitNot => integer,
    }
}

/// Whether `<` and its like can succeed.
pub fn can_order(lhs: Kinds, rhs: Kinds, bools_are_integers: bool) -> bool {
    let integers = if bools_are_integers { Kinds::INTEGRAL } else { Kinds::INTEGER };
    [integers, Kinds::FLOAT, Kinds::STRING].into_iter().any(|kinds| lhs.may_be(kinds) && rhs.may_be(kinds))
}

/// The result of a call into the runtime or a library. `expected` is the call's `Target`'s.
pub fn imported(passing: Passing, expected: Kinds) -> Kinds {
    match passing {
        Passing::Integer => Kinds::INTEGER,
        Passing::Float => Kinds::FLOAT,
        Passing::CString => Kinds::STRING,
        Passing::Nothing => Kinds::NULL,
        Passing::Mixed if expected.must_be(Kinds::TESTABLE.or(Kinds::NULL)) => expected,
        Passing::Mixed | Passing::Handle => IMPORTED,
    }
}
