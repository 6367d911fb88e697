//! The interpreter's implementation of each row of `analysis::builtins`.

mod containers;
mod functions;
mod strings;

pub use functions::{Host, Streams};

use super::stop::{Fallible, Stop, error};
use super::value::{Object, Value};
use super::{objects, text};
use crate::analysis::builtins::Builtin;
use crate::mir::Kinds;
use containers::{ArrayMethod, MapMethod};
use functions::Function;
use strings::StringMethod;

/// A built-in, looked up once so that calling it compares no names.
pub struct Native {
    name: &'static str,
    /// With the receiver, if there is one.
    arity: usize,
    on_string: Option<StringMethod>,
    on_array: Option<ArrayMethod>,
    on_map: Option<MapMethod>,
    on_console: Option<Function>,
    /// A function, or a method that takes any receiver as its first argument.
    otherwise: Option<Function>,
}

/// The arguments of a built-in. It checks their kinds, and names the built-in if one is wrong.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    callee: &'static str,
    values: &'a [Value],
}

impl Native {
    pub fn of(row: &Builtin) -> Option<Self> {
        let key = (row.name(), row.arity);
        let is_method = !row.receivers.is_empty();
        let native = Self {
            name: row.name().trim_end_matches("AfterRepeat"),
            arity: row.arity + usize::from(is_method),
            on_string: strings::method(key).filter(|_| is_method),
            on_array: containers::array_method(key).filter(|_| is_method),
            on_map: containers::map_method(key).filter(|_| is_method),
            on_console: functions::console_method(key).filter(|_| is_method),
            otherwise: if is_method { universal_method(key) } else { functions::function(key) },
        };
        let receivers = Kinds::STRING
            .when(native.on_string.is_some())
            .or(Kinds::ARRAY.when(native.on_array.is_some()))
            .or(Kinds::MAP.when(native.on_map.is_some()))
            .or(Kinds::CONSOLE.when(native.on_console.is_some()));
        (native.otherwise.is_some() || (is_method && receivers == row.receivers)).then_some(native)
    }

    /// Missing arguments are null, and extra ones are dropped.
    pub fn call(&self, host: &mut Host<'_>, values: &mut Vec<Value>) -> Fallible<Value> {
        values.resize(self.arity, Value::Null);
        if let Some(function) = self.otherwise {
            return function(host, Args { callee: self.name, values });
        }
        let (receiver, args) = (&values[0], Args { callee: self.name, values: &values[1..] });
        let result = match (receiver, receiver.object()) {
            (Value::String(text), _) => self.on_string.map(|method| method(text, args)),
            (Value::Console, _) => self.on_console.map(|method| method(host, args)),
            (_, Some(Object::Array(elements))) => self.on_array.map(|method| method(elements, args)),
            (_, Some(Object::Map(entries))) => self.on_map.map(|method| method(entries, args)),
            _ => None,
        };
        result.unwrap_or_else(|| Err(no_method(receiver, self.name)))
    }
}

pub fn no_method(receiver: &Value, name: &str) -> Box<Stop> {
    error(format!("{} has no method `{name}`", receiver.type_name()))
}

fn universal_method(key: (&str, usize)) -> Option<Function> {
    Some(match key {
        ("toString", 0) => |_, args| text::concat(args.values),
        ("stringify", 0) => |_, args| match &args[0] {
            Value::Null => Ok("null".into()),
            Value::String(text) => Ok(strings::quoted(text).into()),
            _ => text::concat(args.values),
        },
        ("getField", 1) => |_, args| Ok(objects::field(&args[0], &args[1].text()?)),
        ("setField", 2) => |_, args| objects::set_field(&args[0], &args[1].text()?, &args[2]),
        _ => return None,
    })
}

impl Args<'_> {
    fn integer(self, position: usize) -> Fallible<i64> {
        match self.values[position] {
            Value::Integer(number) => Ok(number),
            _ => Err(self.mismatch(position, Kinds::INTEGER)),
        }
    }

    /// An integer, forced into `0..=length`.
    fn clamped(self, position: usize, length: usize) -> Fallible<usize> {
        Ok(self.integer(position)?.clamp(0, length as i64) as usize)
    }

    /// An integer, if it is below `end` and not negative.
    fn index(self, position: usize, end: usize) -> Fallible<Option<usize>> {
        Ok(usize::try_from(self.integer(position)?).ok().filter(|&index| index < end))
    }

    fn mismatch(self, position: usize, expected: Kinds) -> Box<Stop> {
        error(format!("`{}` expects {expected}, got {}", self.callee, self.values[position].kind()))
    }
}

impl std::ops::Index<usize> for Args<'_> {
    type Output = Value;

    fn index(&self, position: usize) -> &Value {
        &self.values[position]
    }
}

fn count(number: usize) -> Value {
    Value::Integer(number as i64)
}

/// The result of a search: a position, or -1.
fn found(position: Option<usize>) -> Value {
    position.map_or(Value::Integer(-1), count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::builtins::{FUNCTIONS, METHODS, REPEATED_SEARCHES};

    #[test]
    fn every_row_is_implemented_for_each_of_its_receivers() {
        let rows = METHODS.iter().chain(FUNCTIONS).chain(&REPEATED_SEARCHES);
        let missing: Vec<_> = rows.filter(|row| Native::of(row).is_none()).map(Builtin::name).collect();
        assert_eq!(missing, [""; 0]);
    }
}
