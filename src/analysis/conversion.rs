//! What an operator first makes of operands that it would otherwise refuse. Most modules have no such rule.

use super::ModuleIndex;
use crate::mir::{BinaryOp, CompareOp, Kinds, Op};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conversion {
    /// Beside a value of one of these kinds, null is 0, 0.0 or `""`.
    pub null_beside: Kinds,
    /// Beside an integer that is not positive, an object is 1, since it stands for a handle.
    pub objects_are_handles: bool,
}

impl Conversion {
    pub(super) fn of(op: &Op, index: &ModuleIndex) -> Option<Self> {
        const WITH_ZERO: Kinds = Kinds::INTEGER.or(Kinds::FLOAT).or(Kinds::STRING);
        let (null_beside, orders) = if let Op::Compare { op, exact: None, .. } = op {
            (WITH_ZERO, !matches!(op, CompareOp::Eq | CompareOp::Ne))
        } else if let Op::Binary { op, exact: None, .. } = op {
            (WITH_ZERO.when(*op == BinaryOp::Add).or(Kinds::INTEGER.when(*op == BinaryOp::Sub)), false)
        } else {
            return None;
        };
        let conversion = Self {
            null_beside: null_beside.when(index.declarations.tolerates_null),
            objects_are_handles: orders && index.uses_handles,
        };
        (conversion != Self::default()).then_some(conversion)
    }

    /// The kinds of both operands afterwards.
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
        self.objects_are_handles && !objects.is_empty() && other.may_be(Kinds::INTEGER)
    }
}
