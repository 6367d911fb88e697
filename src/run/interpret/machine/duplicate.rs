//! A machine's double, which goes on exactly as it would have, and shares no object with it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Machine;
use crate::run::interpret::value::{Object, Value, WeakTarget};

/// An object takes about as long to copy, and as much memory, as this many values.
const VALUES_IN_AN_OBJECT: usize = 12;

/// What a double has cost.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    /// The time, in values copied.
    pub values: usize,
    /// The strings and written files that it keeps in memory besides.
    text_bytes: usize,
}

impl Weight {
    pub fn bytes(self) -> usize {
        self.values * size_of::<Value>() + self.text_bytes
    }
}

impl Machine<'_> {
    pub fn duplicate(&self) -> (Self, Weight) {
        let mut copier = Copier::default();
        let double = Self {
            entered: self.entered.clone(),
            host: self.host.clone(),
            frame: self.frame.clone(),
            callers: self.callers.clone(),
            slots: self.slots.iter().map(|slot| slot.as_ref().map(|value| copier.value(value))).collect(),
            args: Vec::new(),
            cells: self.cells.iter().map(|(&cell, value)| (cell, copier.value(value))).collect(),
            heap: self.heap.mapped(|object| copier.object(object)),
            releaser: Default::default(),
            given: self.given.iter().map(|value| copier.value(value)).collect(),
            ..*self
        };
        while let Some([original, copy]) = copier.unfilled.pop() {
            copier.fill(&original, &copy);
        }
        let written = self.host.disk.changes.values().map(|change| change.bytes.len()).sum::<usize>();
        let Weight { values, text_bytes } = copier.weight;
        (double, Weight { values: values + self.slots.len() + written / size_of::<Value>(), text_bytes })
    }
}

/// Makes each object empty at first, so that neither a cycle nor a long chain makes it recurse.
#[derive(Default)]
struct Copier {
    copies: FxHashMap<*const Object, Rc<Object>>,
    unfilled: Vec<[Rc<Object>; 2]>,
    weight: Weight,
}

impl Copier {
    fn value(&mut self, value: &Value) -> Value {
        self.weight.values += 1;
        if let Value::String(text) = value {
            self.weight.text_bytes += text.len();
        }
        if let Value::Object(object) = value { Value::Object(self.object(object)) } else { value.clone() }
    }

    fn object(&mut self, original: &Rc<Object>) -> Rc<Object> {
        let copy = self.copies.entry(Rc::as_ptr(original)).or_insert_with(|| {
            let copy = Rc::new(empty_like(original));
            self.unfilled.push([Rc::clone(original), Rc::clone(&copy)]);
            self.weight.values += VALUES_IN_AN_OBJECT;
            copy
        });
        Rc::clone(copy)
    }

    fn fill(&mut self, original: &Object, copy: &Object) {
        match (original, copy) {
            (Object::Array(elements), Object::Array(copy)) => {
                copy.replace(elements.borrow().iter().map(|element| self.value(element)).collect());
            }
            (Object::Map(entries), Object::Map(copy))
            | (Object::Instance { fields: entries, .. }, Object::Instance { fields: copy, .. }) => {
                // A clone has the same order.
                copy.replace(entries.borrow().clone());
                copy.borrow_mut().values_mut().for_each(|value| *value = self.value(value));
            }
            (Object::Variant { payload: held, .. }, Object::Variant { payload: copy, .. })
            | (Object::Future { result: held, .. }, Object::Future { result: copy, .. }) => {
                copy.replace(self.value(&held.borrow()));
            }
            (Object::Weak(WeakTarget::Object(target)), Object::Weak(WeakTarget::Object(copy))) => {
                if let Some(target) = target.borrow().upgrade() {
                    copy.replace(Rc::downgrade(&self.object(&target)));
                }
            }
            _ => {}
        }
    }
}

fn empty_like(original: &Object) -> Object {
    match original {
        Object::Array(_) => Object::Array(Default::default()),
        Object::Map(_) => Object::Map(Default::default()),
        Object::Instance { class, .. } => {
            Object::Instance { class: class.clone(), fields: Default::default() }
        }
        Object::Variant { enum_name, variant, tag, .. } => Object::Variant {
            enum_name: enum_name.clone(),
            variant: variant.clone(),
            tag: *tag,
            payload: Default::default(),
        },
        Object::Weak(WeakTarget::Native(native)) => Object::Weak(WeakTarget::Native(native.clone())),
        Object::Weak(WeakTarget::Object(_)) => Object::Weak(WeakTarget::Object(Default::default())),
        Object::Future { ready_at, .. } => {
            Object::Future { result: Default::default(), ready_at: ready_at.clone() }
        }
        Object::File(file) => Object::File(file.clone()),
    }
}
