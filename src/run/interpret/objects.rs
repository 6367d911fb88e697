//! Objects: making them, their fields and types, enums and weak references.

use super::stop::{Cause, Fallible, error};
use super::value::{Entries, Object, Value};
use crate::analysis::NewObject;
use crate::mir::{Kinds, TypeTest};

pub fn new(object: &NewObject, argument: &Value) -> Fallible<Value> {
    let kind = match object {
        NewObject::User(class) => return Ok(Value::instance(class)),
        NewObject::Plugin(class) => return Err(Cause::NeedsRuntime(format!("class `{class}`")).into()),
        NewObject::Builtin(kind) => *kind,
    };
    Ok(match kind {
        Kinds::ARRAY => Value::array(Vec::new()),
        Kinds::MAP => Object::Map(Entries::default()).into(),
        Kinds::CONSOLE => Value::Console,
        _ if argument.kind() == kind => argument.clone(),
        Kinds::STRING => "".into(),
        Kinds::INTEGER => Value::Integer(0),
        Kinds::BOOL => Value::Bool(false),
        _ => match (argument, argument.integral()) {
            (Value::Null, _) => Value::Float(0.0),
            (_, Some(number)) => Value::Float(number as f64),
            _ => return Err(error(format!("cannot make a FloatBox from {}", argument.kind()))),
        },
    })
}

fn fields(owner: &Value) -> Option<&Entries> {
    match owner.object()? {
        Object::Map(fields) | Object::Instance { fields, .. } => Some(fields),
        _ => None,
    }
}

pub fn field(owner: &Value, name: &str) -> Value {
    fields(owner).and_then(|fields| fields.borrow().get(name).cloned()).unwrap_or_default()
}

pub fn set_field(owner: &Value, name: &str, value: &Value) -> Fallible<Value> {
    let fields = fields(owner).ok_or_else(|| error(format!("cannot set a field of {}", owner.kind())))?;
    let mut fields = fields.borrow_mut();
    match fields.get_mut(name) {
        Some(field) => *field = value.clone(),
        None => drop(fields.insert(name.into(), value.clone())),
    }
    Ok(Value::Null)
}

pub fn has_type(value: &Value, test: &TypeTest) -> bool {
    match (test.kinds, value.object()) {
        (Some(kinds), _) => kinds.may_be(value.kind()),
        (None, Some(Object::Instance { class: name, .. } | Object::Variant { enum_name: name, .. })) => {
            *name == test.name
        }
        (None, _) => false,
    }
}

pub fn cast(value: &Value, test: &TypeTest) -> Fallible<Value> {
    match has_type(value, test) {
        true => Ok(value.clone()),
        false => Err(error(format!("cannot cast {} to {}", value.type_name(), test.name))),
    }
}

pub fn require_object(value: &Value) -> Fallible<Value> {
    match value {
        Value::Console | Value::String(_) | Value::Object(_) => Ok(value.clone()),
        _ => Err(error(format!("expected an object, got {}", value.kind()))),
    }
}

/// The tag and the payload.
pub fn variant(value: &Value) -> Fallible<(i64, &Value)> {
    match value.object() {
        Some(Object::Variant { tag, payload, .. }) => Ok((*tag, payload)),
        _ => Err(error(format!("expected an enum value, got {}", value.kind()))),
    }
}

pub fn project(value: &Value, expected: i64) -> Fallible<Value> {
    match variant(value)? {
        (tag, payload) if tag == expected => Ok(payload.clone()),
        (tag, _) => Err(error(format!("expected the variant with tag {expected}, got tag {tag}"))),
    }
}

pub fn weak_new(target: &Value) -> Fallible<Value> {
    match target.kind() {
        Kinds::ARRAY | Kinds::MAP | Kinds::BOX | Kinds::ENUM | Kinds::CONSOLE => {
            Ok(Object::Weak(target.clone()).into())
        }
        kind => Err(error(format!("cannot make a weak reference to {kind}"))),
    }
}

pub fn weak_load(value: &Value) -> Value {
    if let Some(Object::Weak(target)) = value.object() { target.clone() } else { value.clone() }
}

pub fn table_element(table: &[i64], index: &Value) -> Fallible<Value> {
    let &Value::Integer(index) = index else {
        return Err(error(format!("a table index must be an integer, got {}", index.kind())));
    };
    match usize::try_from(index).ok().and_then(|index| table.get(index)) {
        Some(&element) => Ok(Value::Integer(element)),
        None => Err(error(format!("index {index} is outside a table of length {}", table.len()))),
    }
}
