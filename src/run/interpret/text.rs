//! The text of a value: for the program, and for a person who watches it.

use std::borrow::Cow;
use std::fmt;

use super::stop::{Cause, Fallible};
use super::string::{Str, require_room};
use super::value::{Elements, Native, Object, Value};
use crate::diagnostic::wording::abridged;

const DEEPEST_ARRAY: usize = 1000;

/// A shorter string costs little to copy.
const SHORTEST_PREPENDED_TO: usize = 256;

/// The texts of several values, as one string.
pub fn concat(values: &[impl std::borrow::Borrow<Value>]) -> Fallible<Value> {
    let mut values = values.iter().map(|value| value.borrow());
    let first = values.next().unwrap_or(&Value::Null);
    let start =
        if let Value::String(text) = first { text.clone() } else { first.text()?.into_owned().into() };
    let add = |text: Str, value: &Value| {
        if let Value::String(longer) = value
            && longer.len() > text.len().max(SHORTEST_PREPENDED_TO)
        {
            return Ok(longer.prepend(&text)?);
        }
        Ok(text.append(&value.text()?)?)
    };
    values.try_fold(start, add).map(Value::String)
}

pub fn join(elements: &Elements, separator: &str) -> Fallible<Value> {
    let mut writer = Writer::default();
    writer.elements(elements, separator)?;
    Ok(writer.text.into())
}

impl Value {
    pub fn text(&self) -> Fallible<Cow<'_, str>> {
        if let Value::String(text) = self {
            return Ok(Cow::Borrowed(text));
        }
        let mut writer = Writer::default();
        writer.value(self)?;
        Ok(Cow::Owned(writer.text))
    }

    /// A short form that tells the kinds apart: `1`, `1.0`, `"1"`.
    pub fn summary(&self) -> String {
        abridged(Summary { value: self, depth: 0 })
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    /// The arrays around the value that is being written.
    open: Vec<*const Elements>,
}

impl Writer {
    fn push(&mut self, piece: &str) -> Fallible<()> {
        require_room(self.text.len() + piece.len())?;
        self.text.push_str(piece);
        Ok(())
    }

    fn value(&mut self, value: &Value) -> Fallible<()> {
        match value {
            Value::Null | Value::Integer(_) | Value::Bool(_) | Value::Float(_) => {
                self.push(&value.scalar().text().unwrap_or_default())
            }
            Value::Native(Native::Console) => self.push("<console>"),
            Value::Native(Native::Path) => self.push("PathBox"),
            Value::String(text) => self.push(text),
            Value::Object(object) => match &**object {
                Object::Array(elements) => self.array(elements),
                Object::Map(entries) => self.push(&format!("MapBox(size={})", entries.borrow().len())),
                Object::Instance { class, .. } => self.push(&format!("<{class} instance>")),
                Object::Variant { enum_name, variant, .. } => self.push(&format!("{enum_name}::{variant}")),
                Object::Weak(target) if target.has_expired() => self.push("WeakRef(dropped)"),
                Object::Weak(_) => self.push("WeakRef(alive)"),
                Object::Future { .. } => self.push("<future>"),
                Object::File(_) => self.push("FileBox()"),
            },
        }
    }

    fn array(&mut self, elements: &Elements) -> Fallible<()> {
        if self.open.contains(&std::ptr::from_ref(elements)) {
            return self.push("[...]");
        }
        if self.open.len() == DEEPEST_ARRAY {
            return Err(Cause::Exhausted("arrays are nested more than 1000 deep").into());
        }
        self.push("[")?;
        self.open.push(elements);
        self.elements(elements, ", ")?;
        self.open.pop();
        self.push("]")
    }

    fn elements(&mut self, elements: &Elements, separator: &str) -> Fallible<()> {
        for (position, element) in elements.borrow().iter().enumerate() {
            self.push(if position == 0 { "" } else { separator })?;
            self.value(element)?;
        }
        Ok(())
    }
}

struct Summary<'a> {
    value: &'a Value,
    depth: usize,
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DEEPEST_SHOWN: usize = 3;
        match (self.value, self.value.object()) {
            (Value::Null, _) => f.write_str("null"),
            (Value::Float(number), _) => write!(f, "{number:?}"),
            (Value::String(text), _) => write!(f, "{:?}", abridged(&**text)),
            (_, Some(Object::Array(_))) if self.depth == DEEPEST_SHOWN => f.write_str("[...]"),
            (_, Some(Object::Array(elements))) => {
                let depth = self.depth + 1;
                f.write_str("[")?;
                for (position, value) in elements.borrow().iter().enumerate() {
                    write!(f, "{}{}", if position == 0 { "" } else { ", " }, Summary { value, depth })?;
                }
                f.write_str("]")
            }
            (value, _) => f.write_str(&value.text().map_err(|_| fmt::Error)?),
        }
    }
}
