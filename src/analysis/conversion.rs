//! What an operator first makes of operands that it would otherwise refuse. Most modules have no such rule.

use crate::mir::{BinaryOp, Converts, Kinds, Op};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conversion {
    /// Beside a value of one of these kinds, null is 0, 0.0 or `""`.
    pub null_beside: Kinds,
    /// What a comparison says of itself.
    pub converts: Converts,
}

impl Conversion {
    /// `tolerates_null` is the setting in `Declarations`. Nothing else outside `op` has a say.
    pub fn of(op: &Op, tolerates_null: bool) -> Self {
        const WITH_ZERO: Kinds = Kinds::INTEGER.or(Kinds::FLOAT).or(Kinds::STRING);
        let (null_beside, converts) = if let Op::Compare { exact: None, converts, .. } = op {
            (WITH_ZERO, *converts)
        } else if let Op::Binary { op, exact: None, .. } = op {
            let kinds = WITH_ZERO.when(*op == BinaryOp::Add).or(Kinds::INTEGER.when(*op == BinaryOp::Sub));
            (kinds, Converts::default())
        } else {
            return Self::default();
        };
        Self { null_beside: null_beside.when(tolerates_null), converts }
    }

    /// Those of its `converts` that can make a difference to operands of these kinds.
    pub fn in_effect(self, lhs: Kinds, rhs: Kinds) -> Converts {
        let numbers = Kinds::INTEGER.or(Kinds::FLOAT);
        let may_meet =
            |one: Kinds, other: Kinds| one.may_be(Kinds::BOOL) && other.may_be(numbers.or(Kinds::BOOL));
        Converts {
            bools: self.converts.bools && (may_meet(lhs, rhs) || may_meet(rhs, lhs)),
            handles: self.may_make_handle(lhs, rhs) || self.may_make_handle(rhs, lhs),
        }
    }

    /// The kinds of both operands afterwards, but for bools, which stay bools here.
    pub fn apply(self, lhs: Kinds, rhs: Kinds) -> (Kinds, Kinds) {
        let converted = |value, other| self.after_handles(self.after_null(value, other), other);
        (converted(lhs, rhs), converted(rhs, lhs))
    }

    pub fn after_null(self, value: Kinds, other: Kinds) -> Kinds {
        if self.null_beside.is_empty() || !value.may_be(Kinds::NULL) {
            return value;
        }
        let stays = Kinds::NULL.when(!other.without(self.null_beside).is_empty());
        value.without(Kinds::NULL).or(stays).or(other.and(self.null_beside))
    }

    pub fn after_handles(self, value: Kinds, other: Kinds) -> Kinds {
        value.or(Kinds::INTEGER.when(self.may_make_handle(value, other)))
    }

    pub fn may_make_handle(self, value: Kinds, other: Kinds) -> bool {
        let objects = value.without(Kinds::NULL.or(Kinds::INTEGRAL).or(Kinds::FLOAT));
        self.converts.handles && !objects.is_empty() && other.may_be(Kinds::INTEGER)
    }
}
