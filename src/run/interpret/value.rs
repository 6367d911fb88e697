//! The values of an interpreted program.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::string::Str;
use crate::analysis::NativeClass;
use crate::analysis::scalar::{self, Scalar};
use crate::mir::{Constant, Kinds, Name};

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Integer(i64),
    Bool(bool),
    Float(f64),
    Native(Native),
    String(Str),
    Object(Rc<Object>),
}

/// An object of a built-in class that holds nothing.
#[derive(Clone, PartialEq)]
pub enum Native {
    Console,
    Path,
}

#[derive(Clone)]
pub struct OpenFile {
    pub path: String,
    pub access: Access,
}

#[derive(Clone)]
pub enum Access {
    Unread,
    ReadToEnd,
    Writing,
}

pub type Elements = RefCell<VecDeque<Value>>;
pub type Entries = RefCell<FxHashMap<Name, Value>>;

pub enum Object {
    Array(Elements),
    Map(Entries),
    Instance {
        class: Name,
        fields: Entries,
    },
    Variant {
        enum_name: Name,
        variant: Name,
        tag: i64,
        payload: RefCell<Value>,
    },
    Weak(WeakTarget),
    /// Unless it is ready, it has the time at which it will be, by the run's clock.
    Future {
        result: RefCell<Value>,
        ready_at: Cell<Option<i64>>,
    },
    File(RefCell<Option<OpenFile>>),
}

pub enum WeakTarget {
    /// A native box that holds nothing, and so is always there.
    Native(Native),
    Object(RefCell<Weak<Object>>),
}

impl WeakTarget {
    pub fn new(target: &Value) -> Self {
        if let Value::Native(native) = target {
            return Self::Native(native.clone());
        }
        Self::Object(
            if let Value::Object(object) = target { Rc::downgrade(object) } else { Weak::new() }.into(),
        )
    }

    /// Null once it has expired.
    pub fn get(&self) -> Value {
        match self {
            Self::Native(native) => Value::Native(native.clone()),
            Self::Object(object) => object.borrow().upgrade().map_or(Value::Null, Value::Object),
        }
    }

    pub fn has_expired(&self) -> bool {
        matches!(self.get(), Value::Null)
    }

    pub fn expire_unless(&self, is_reachable: impl Fn(*const Object) -> bool) {
        if let Self::Object(object) = self
            && !is_reachable(object.borrow().as_ptr())
        {
            object.take();
        }
    }
}

impl Value {
    pub fn array(elements: Vec<Value>) -> Self {
        Object::Array(RefCell::new(elements.into())).into()
    }

    pub fn instance(class: &Name) -> Self {
        Object::Instance { class: class.clone(), fields: Entries::default() }.into()
    }

    pub fn object(&self) -> Option<&Object> {
        if let Value::Object(object) = self { Some(object) } else { None }
    }

    #[inline]
    pub fn scalar(&self) -> Scalar<'_> {
        match self {
            Value::Null => Scalar::Null,
            Value::Integer(number) => Scalar::Integer(*number),
            Value::Bool(truth) => Scalar::Bool(*truth),
            Value::Float(number) => Scalar::Float(*number),
            Value::String(text) => Scalar::String(text),
            Value::Native(_) | Value::Object(_) => Scalar::Object(self.kind(), self.native_class()),
        }
    }

    /// A bool counts as 0 or 1.
    pub fn integral(&self) -> Option<i64> {
        self.scalar().integral()
    }

    pub fn class(&self) -> Option<&Name> {
        if let Object::Instance { class, .. } = self.object()? { Some(class) } else { None }
    }

    pub fn native_class(&self) -> Option<NativeClass> {
        let Value::Native(native) = self else {
            return matches!(self.object()?, Object::File(_)).then_some(NativeClass::File);
        };
        Some(match native {
            Native::Console => NativeClass::Console,
            Native::Path => NativeClass::Path,
        })
    }

    pub fn kind(&self) -> Kinds {
        match self {
            Value::Null => Kinds::NULL,
            Value::Integer(_) => Kinds::INTEGER,
            Value::Bool(_) => Kinds::BOOL,
            Value::Float(_) => Kinds::FLOAT,
            Value::Native(_) => Kinds::NATIVE,
            Value::String(_) => Kinds::STRING,
            Value::Object(object) => match **object {
                Object::Array(_) => Kinds::ARRAY,
                Object::Map(_) => Kinds::MAP,
                Object::Instance { .. } => Kinds::BOX,
                Object::Variant { .. } => Kinds::ENUM,
                Object::Weak(_) => Kinds::WEAK,
                Object::Future { .. } => Kinds::FUTURE,
                Object::File(_) => Kinds::NATIVE,
            },
        }
    }

    /// The language's `==`.
    pub fn equals(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Native(a), Value::Native(b)) => a == b,
            (Value::Object(a), Value::Object(b)) => match (&**a, &**b) {
                // A target is never a weak reference itself, so this goes no deeper.
                (Object::Weak(a), Object::Weak(b)) => a.get().equals(&b.get()),
                _ => Rc::ptr_eq(a, b),
            },
            (Value::Null, Value::Object(object)) | (Value::Object(object), Value::Null) => {
                matches!(&**object, Object::Weak(target) if target.has_expired())
            }
            _ => scalar::equal(self.scalar(), other.scalar()),
        }
    }

    /// Whether a value of another run is the same, as far as can be told without looking into objects.
    pub fn looks_like(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
            (Value::Object(_), Value::Object(_)) => {
                self.kind() == other.kind() && self.class() == other.class()
            }
            _ => self.kind() == other.kind() && self.equals(other),
        }
    }

    /// What messages call its kind.
    pub fn kind_name(&self) -> String {
        self.scalar().noun()
    }

    /// A user box's class, or any other value's kind.
    pub fn type_name(&self) -> String {
        self.class().map_or_else(|| self.kind_name(), Name::to_string)
    }
}

impl From<&Constant> for Value {
    fn from(constant: &Constant) -> Self {
        match constant {
            Constant::Null => Value::Null,
            Constant::Integer(number) => Value::Integer(*number),
            Constant::Bool(truth) => Value::Bool(*truth),
            Constant::Float(bits) => Value::Float(f64::from_bits(*bits)),
            Constant::String(text) => text.as_str().into(),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Value::String(text.into())
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Value::Object(Rc::new(object))
    }
}

impl Object {
    /// Visits the values that it keeps alive.
    pub fn for_each_child(&self, mut visit: impl FnMut(&Value)) {
        match self {
            Object::Array(elements) => elements.borrow().iter().for_each(visit),
            Object::Map(entries) | Object::Instance { fields: entries, .. } => {
                entries.borrow().values().for_each(visit)
            }
            Object::Variant { payload: value, .. } | Object::Future { result: value, .. } => {
                visit(&value.borrow())
            }
            Object::Weak(_) | Object::File(_) => {}
        }
    }

    pub fn move_contents_to(&self, pending: &mut Vec<Value>) {
        match self {
            Object::Array(elements) => pending.extend(elements.take()),
            Object::Map(entries) | Object::Instance { fields: entries, .. } => {
                pending.extend(entries.take().into_values())
            }
            Object::Variant { payload: value, .. } | Object::Future { result: value, .. } => {
                pending.push(value.take())
            }
            Object::Weak(_) | Object::File(_) => {}
        }
    }
}

/// A linked list can be longer than the stack is deep, so objects are freed from a work list.
impl Drop for Object {
    fn drop(&mut self) {
        let mut pending = Vec::new();
        self.move_contents_to(&mut pending);
        while let Some(value) = pending.pop() {
            if let Value::Object(shared) = value
                && let Some(last) = Rc::into_inner(shared)
            {
                last.move_contents_to(&mut pending);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_chain_of_objects_is_freed_without_recursion() {
        let last = Rc::new(Object::Array(Elements::default()));
        let chain = (0..200_000).fold(Value::Object(Rc::clone(&last)), |next, link| match link % 2 {
            0 => Value::array(vec![next]),
            _ => Object::Map(FxHashMap::from_iter([("next".into(), next)]).into()).into(),
        });
        drop(chain);
        assert_eq!(Rc::strong_count(&last), 1);
    }
}
