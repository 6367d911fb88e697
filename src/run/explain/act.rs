//! The steps of a stretch that decide what a run does next, and which two runs must have in common.

use std::rc::Rc;

use super::record::{Record, Role, Use};
use super::recorder::Recorder;
use super::shape::{Operation, Shape, agree};
use crate::mir::Op;

/// A store or a watched instruction; or the test on which a branch has turned.
pub struct Act<'a> {
    operation: Option<Operation<'a>>,
    /// The condition, if it is a branch on something other than a comparison.
    flag: Option<Use>,
}

impl<'a> Act<'a> {
    pub fn new(run: &Recorder<'a>, record: &Rc<Record>) -> Option<Self> {
        let Some(test) = run.test(record) else {
            return Some(Self { operation: run.operation(record), flag: None });
        };
        let operation =
            run.operation(&test).filter(|test| matches!(test.shape, Shape::Equality | Shape::Order));
        if operation.is_some() {
            return Some(Self { operation, flag: None });
        }
        // `loop(true)`, and the constants that `&&` and `||` merge, say nothing that other tests have not.
        let cond = record.uses().into_iter().next()?;
        let is_fresh = test.moment.stretch == record.moment.stretch;
        let is_merged = || cond.chain().take(64).any(|used| matches!(used.source.role, Role::Phi { .. }));
        let is_idle = matches!(run.op(&test), Some(Op::Const(_))) && (is_fresh || !is_merged());
        (!is_idle).then_some(Self { operation: None, flag: Some(cond) })
    }

    pub fn repeats(&self, other: &Act<'_>) -> bool {
        match (&self.operation, &other.operation, &self.flag, &other.flag) {
            (Some(ours), Some(theirs), ..) => ours.repeats(theirs),
            (.., Some(ours), Some(theirs)) => agree([ours, theirs]),
            _ => false,
        }
    }

    /// The value that differs, if the two can be the same act.
    pub fn parts_from(&self, other: &Act<'_>) -> Option<[Use; 2]> {
        match (&self.operation, &other.operation, &self.flag, &other.flag) {
            (Some(ours), Some(theirs), ..) if ours.may_be(theirs) => ours.difference(theirs),
            (.., Some(ours), Some(theirs)) if !agree([ours, theirs]) => Some([ours.clone(), theirs.clone()]),
            _ => None,
        }
    }
}
