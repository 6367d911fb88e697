//! The arguments of a built-in, and its commonest results and failures.

use crate::analysis::builtins::Builtin;
use crate::mir::Kinds;
use crate::run::interpret::stop::{Cause, Fallible, Stop, error};
use crate::run::interpret::value::Value;

/// The arguments of a built-in. It checks their kinds, and names the built-in if one is wrong.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub callee: Builtin,
    pub values: &'a [Value],
}

impl Args<'_> {
    pub fn integer(self, position: usize) -> Fallible<i64> {
        let Value::Integer(number) = self[position] else {
            return Err(self.mismatch(position, Kinds::INTEGER));
        };
        Ok(number)
    }

    /// An integer, forced into `0..=length`.
    pub fn clamped(self, position: usize, length: usize) -> Fallible<usize> {
        Ok(self.integer(position)?.clamp(0, length as i64) as usize)
    }

    /// An integer, if it is below `end` and not negative.
    pub fn index(self, position: usize, end: usize) -> Fallible<Option<usize>> {
        Ok(usize::try_from(self.integer(position)?).ok().filter(|&index| index < end))
    }

    pub fn mismatch(self, position: usize, expected: Kinds) -> Box<Stop> {
        error(format!("`{}` expects {expected}, got {}", self.callee.name(), self[position].kind_name()))
    }
}

impl std::ops::Index<usize> for Args<'_> {
    type Output = Value;

    fn index(&self, position: usize) -> &Value {
        &self.values[position]
    }
}

pub fn count(number: usize) -> Value {
    Value::Integer(number as i64)
}

/// The result of a search: a position, or -1.
pub fn found(position: Option<usize>) -> Value {
    position.map_or(Value::Integer(-1), count)
}

pub fn no_method(receiver: &Value, name: &str) -> Box<Stop> {
    Cause::NoMethod(format!("{} has no method `{name}`", receiver.type_name())).into()
}
