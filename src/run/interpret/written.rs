//! A function's result, in the notation of its arguments.

use super::argument::Argument;
use super::value::{Entries, Object, Value};

/// Past these, as in a cycle, a value is only summed up.
const DEEPEST: usize = 100;
const MOST_VALUES: usize = 1 << 20;

impl Value {
    /// JSON, unless it is or holds something that JSON cannot say.
    pub fn written(&self) -> String {
        let mut left = MOST_VALUES;
        argument(self, 0, &mut left).map_or_else(|| self.summary(), |argument| argument.to_string())
    }
}

fn argument(value: &Value, depth: usize, left: &mut usize) -> Option<Argument> {
    *left = left.checked_sub(1)?;
    let mut inner = |value: &Value| if depth < DEEPEST { argument(value, depth + 1, left) } else { None };
    let mut members = |entries: &Entries| -> Option<_> {
        entries.borrow().iter().map(|(key, value)| Some((key.to_string(), inner(value)?))).collect()
    };
    Some(match value {
        Value::Null => Argument::Null,
        Value::Bool(truth) => Argument::Bool(*truth),
        Value::Integer(number) => Argument::Integer(*number),
        Value::Float(number) if number.is_finite() => Argument::Float(*number),
        Value::String(text) => Argument::String(text.to_string()),
        Value::Object(object) => match &**object {
            Object::Array(elements) => {
                Argument::Array(elements.borrow().iter().map(inner).collect::<Option<_>>()?)
            }
            Object::Map(entries) => Argument::Map(members(entries)?),
            Object::Instance { class, fields } => {
                Argument::Box { class: class.clone(), fields: members(fields)? }
            }
            Object::Variant { .. } | Object::Weak(_) | Object::Future { .. } | Object::File(_) => {
                return None;
            }
        },
        Value::Float(_) | Value::Native(_) => return None,
    })
}
