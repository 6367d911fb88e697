//! Objects: making them, their fields and types, enums and weak references.

use super::stop::{Fallible, error};
use super::value::{Entries, Object, Value, WeakTarget};
use crate::analysis::{Type, transfer};
use crate::mir::ExactType;

fn fields(owner: &Value) -> Option<&Entries> {
    match owner.object()? {
        Object::Map(fields) | Object::Instance { fields, .. } => Some(fields),
        Object::Array(_)
        | Object::Variant { .. }
        | Object::Weak(_)
        | Object::Future { .. }
        | Object::File(_) => None,
    }
}

pub fn field(owner: &Value, name: &str) -> Value {
    fields(owner).and_then(|fields| fields.borrow().get(name).cloned()).unwrap_or_default()
}

pub fn set_field(owner: &Value, name: &str, value: &Value) -> Fallible<Value> {
    let fields =
        fields(owner).ok_or_else(|| error(format!("cannot set a field of {}", owner.kind_name())))?;
    let mut fields = fields.borrow_mut();
    match fields.get_mut(name) {
        Some(field) => *field = value.clone(),
        None => drop(fields.insert(name.into(), value.clone())),
    }
    Ok(Value::Null)
}

pub fn check_field_range(field: &str, exact: ExactType, value: &Value) -> Fallible<()> {
    let (min, max) = exact.range();
    let &Value::Integer(number) = value else {
        return Err(error(format!("`{field}` expects integer, got {}", value.kind_name())));
    };
    if !(min..=max).contains(&number) {
        return Err(error(format!("`{field}` expects {min}..={max}, got {number}")));
    }
    Ok(())
}

/// `name` is the type's, as the instruction spells it.
pub fn has_type(value: &Value, tested: Type, name: &str) -> bool {
    match tested {
        Type::Kinds(kinds) => kinds.may_be(value.kind()),
        Type::Native(class) => value.native_class() == Some(class),
        Type::Named => matches!(
            value.object(),
            Some(Object::Instance { class: own, .. } | Object::Variant { enum_name: own, .. }) if own == name
        ),
    }
}

pub fn cast(value: &Value, tested: Type, name: &str) -> Fallible<Value> {
    if !has_type(value, tested, name) {
        return Err(error(format!("cannot cast {} to {name}", value.type_name())));
    }
    Ok(value.clone())
}

pub fn require_object(value: &Value) -> Fallible<Value> {
    match value {
        Value::Native(_) | Value::String(_) | Value::Object(_) => Ok(value.clone()),
        Value::Null | Value::Integer(_) | Value::Bool(_) | Value::Float(_) => {
            Err(error(format!("expected an object, got {}", value.kind_name())))
        }
    }
}

/// The tag and the payload.
pub fn variant(value: &Value) -> Fallible<(i64, Value)> {
    match value.object() {
        Some(Object::Variant { tag, payload, .. }) => Ok((*tag, payload.borrow().clone())),
        _ => Err(error(format!("expected an enum value, got {}", value.kind_name()))),
    }
}

pub fn project(value: &Value, expected: i64) -> Fallible<Value> {
    match variant(value)? {
        (tag, payload) if tag == expected => Ok(payload),
        (tag, _) => Err(error(format!("expected the variant with tag {expected}, got tag {tag}"))),
    }
}

pub fn weak_new(target: &Value) -> Fallible<Value> {
    if !transfer::WEAK_TARGETS.may_be(target.kind()) {
        return Err(error(format!("cannot make a weak reference to {}", target.kind_name())));
    }
    Ok(Object::Weak(WeakTarget::new(target)).into())
}

pub fn weak_load(value: &Value) -> Value {
    if let Some(Object::Weak(target)) = value.object() { target.get() } else { value.clone() }
}

pub fn table_element(table: &[i64], index: &Value) -> Fallible<Value> {
    let &Value::Integer(index) = index else {
        return Err(error(format!("a table index must be an integer, got {}", index.kind_name())));
    };
    match usize::try_from(index).ok().and_then(|index| table.get(index)) {
        Some(&element) => Ok(Value::Integer(element)),
        None => Err(error(format!("index {index} is outside a table of length {}", table.len()))),
    }
}
