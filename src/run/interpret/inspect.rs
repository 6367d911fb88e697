//! What a person may ask of the values of a stopped program. Nothing here changes one.

use std::collections::BTreeSet;
use std::ops::Range;
use std::{fmt, io};

use super::host::{Host, Inputs};
use super::stop::{Fallible, Stop};
use super::value::{Object, Value};
use super::{builtins, objects, operators};
use crate::analysis::ModuleIndex;
use crate::analysis::scalar::{self, Trap};
use crate::diagnostic::wording::listed;
use crate::mir::{BinaryOp, CompareOp, Name, UnaryOp};

const METHODS_THAT_ONLY_LOOK: [&str; 8] =
    ["length", "size", "get", "has", "contains", "indexOf", "substring", "isEmpty"];

/// The way from an object to one of its members.
#[derive(Clone)]
pub enum Key {
    Index(usize),
    Entry(Name),
    Field(Name),
    /// What a variant, a future or a weak reference holds.
    Content,
}

/// The language's operations, with failures in words.
#[derive(Clone, Copy)]
pub struct Probe<'a>(pub &'a ModuleIndex);

impl Probe<'_> {
    pub fn count_members(self, owner: &Value) -> usize {
        match owner.object() {
            Some(Object::Array(elements)) => elements.borrow().len(),
            Some(Object::Map(entries)) => entries.borrow().len(),
            _ => self.keys(owner, 0..usize::MAX).len(),
        }
    }

    /// A part of the keys, in their order.
    pub fn keys(self, owner: &Value, part: Range<usize>) -> Vec<Key> {
        let all = match owner.object() {
            Some(Object::Array(elements)) => {
                return (part.start..part.end.min(elements.borrow().len())).map(Key::Index).collect();
            }
            Some(Object::Map(entries)) => {
                BTreeSet::from_iter(entries.borrow().keys()).into_iter().cloned().map(Key::Entry).collect()
            }
            Some(Object::Instance { class, fields }) => {
                let (declared, fields) = (self.0.fields(class), fields.borrow());
                let others = BTreeSet::from_iter(fields.keys().filter(|name| !declared.contains(name)));
                declared.iter().chain(others).cloned().map(Key::Field).collect()
            }
            Some(Object::Variant { .. } | Object::Future { .. } | Object::Weak(_)) => vec![Key::Content],
            Some(Object::File(_)) | None => Vec::new(),
        };
        all.into_iter().skip(part.start).take(part.len()).collect()
    }

    pub fn member(self, owner: &Value, key: &Key) -> Option<Value> {
        match (owner.object()?, key) {
            (Object::Array(elements), &Key::Index(index)) => elements.borrow().get(index).cloned(),
            (Object::Map(entries), Key::Entry(name) | Key::Field(name)) => {
                entries.borrow().get(name).cloned()
            }
            (Object::Instance { class, fields }, Key::Field(name)) => {
                let is_known = fields.borrow().contains_key(name) || self.0.fields(class).contains(name);
                is_known.then(|| objects::field(owner, name))
            }
            (Object::Variant { payload: held, .. } | Object::Future { result: held, .. }, Key::Content) => {
                Some(held.borrow().clone())
            }
            (Object::Weak(target), Key::Content) => Some(target.get()),
            _ => None,
        }
    }

    /// `values` begins with the receiver.
    pub fn call_method(self, name: &Name, mut values: Vec<Value>) -> Result<Value, String> {
        if !METHODS_THAT_ONLY_LOOK.contains(&name.as_str()) || values[0].class().is_some() {
            let methods = listed(METHODS_THAT_ONLY_LOOK.iter());
            return Err(format!(
                "no code of the program is run here; strings, arrays and maps have {methods}"
            ));
        }
        let (dispatch, inputs) = (self.0.dispatch(name, values.len() - 1, false), Inputs::new(io::empty()));
        in_words(builtins::call_method(&dispatch, self.0, &mut Host::new(&inputs), &mut values))
    }

    pub fn unary(op: UnaryOp, operand: &Value) -> Result<Value, String> {
        scalar::unary(op, operand.scalar()).map(operators::result).map_err(|Trap(message)| message)
    }

    pub fn binary(op: BinaryOp, lhs: &Value, rhs: &Value) -> Result<Value, String> {
        in_words(operators::binary(op, lhs, rhs))
    }

    pub fn compare(op: CompareOp, lhs: &Value, rhs: &Value) -> Result<Value, String> {
        in_words(operators::compare(op, lhs, rhs)).map(Value::Bool)
    }

    pub fn truth(value: &Value) -> Result<bool, String> {
        scalar::truth(value.scalar()).map_err(|Trap(message)| message)
    }
}

fn in_words<T>(outcome: Fallible<T>) -> Result<T, String> {
    outcome.map_err(|stop| {
        if let Stop::Halt(cause) = *stop { cause.message() } else { "it has no value".to_owned() }
    })
}

/// As it is written after its owner.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Index(index) => write!(f, "[{index}]"),
            Key::Entry(name) => write!(f, "[{:?}]", name.as_str()),
            Key::Field(name) => write!(f, ".{name}"),
            Key::Content => f.write_str(".content"),
        }
    }
}
