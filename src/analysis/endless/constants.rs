//! Constants as the tests of loops see them. Nothing means that the program would stop.

use crate::analysis::Conversion;
use crate::analysis::scalar::{self, Scalar};
use crate::mir::{CompareOp, Constant, Converts};

pub fn integer(constant: &Constant) -> Option<i64> {
    Scalar::from(constant).integral()
}

pub fn truth(constant: &Constant) -> Option<bool> {
    scalar::truth(constant.into()).ok()
}

/// A bool counts as 0 or 1, so that a branch is a comparison with zero.
pub fn compare(op: CompareOp, lhs: &Constant, rhs: &Constant) -> Option<bool> {
    let conversion =
        Conversion { converts: Converts { bools: true, handles: false }, ..Conversion::default() };
    let (lhs, rhs) = scalar::convert(conversion, lhs.into(), rhs.into());
    scalar::compare(op, lhs, rhs).ok()
}
