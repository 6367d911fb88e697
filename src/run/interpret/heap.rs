//! Finds the objects that a program can no longer reach.
//!
//! Counting references frees most of them at once. Marking from the roots finds the rest: it empties
//! cycles, so that their counts fall, and it makes weak references expire.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;

use super::value::{Object, Value};

/// A heap of fewer objects than this is not worth marking for its memory.
const SMALLEST_COLLECTED: usize = 1 << 16;

/// The marking that looks at weak references may cause: so much, and so much more for each look.
/// Without a bound, a large tree with weak parents would take quadratic time to walk.
const FIRST_CREDIT: isize = 10_000_000;
const CREDIT_FOR_A_LOOK: isize = 32;

pub struct Heap {
    objects: Vec<Weak<Object>>,
    /// How many objects call for the next collection.
    threshold: usize,
    credit: isize,
}

impl Default for Heap {
    fn default() -> Self {
        Self { objects: Vec::new(), threshold: SMALLEST_COLLECTED, credit: FIRST_CREDIT }
    }
}

impl Heap {
    /// Takes note of an instruction's result, if that is a new object.
    pub fn adopt(&mut self, value: &Value) {
        if let Value::Object(object) = value
            && Rc::weak_count(object) == 0
        {
            self.objects.push(Rc::downgrade(object));
        }
    }

    pub fn is_due(&self) -> bool {
        self.objects.len() >= self.threshold
    }

    /// Brings weak references up to date, because the program is about to look at one.
    pub fn expire<'v>(&mut self, roots: impl Iterator<Item = &'v Value>) {
        self.credit += CREDIT_FOR_A_LOOK;
        if self.credit > 0 {
            self.credit -= self.collect(roots) as isize;
        }
    }

    /// Returns the number of values that it looked at.
    pub fn collect<'v>(&mut self, roots: impl Iterator<Item = &'v Value>) -> usize {
        let (mut marked, mut pending, mut work) = (FxHashSet::default(), Vec::new(), 0);
        let mut mark = |value: &Value, pending: &mut Vec<Rc<Object>>| {
            work += 1;
            if let Value::Object(object) = value
                && marked.insert(Rc::as_ptr(object))
            {
                pending.push(Rc::clone(object));
            }
        };
        roots.for_each(|root| mark(root, &mut pending));
        while let Some(object) = pending.pop() {
            object.for_each_child(|child| mark(child, &mut pending));
        }
        self.objects.retain(|known| {
            let Some(object) = known.upgrade() else { return false };
            if let Object::Weak(target) = &*object {
                target.expire_unless(|target| marked.contains(&target));
            }
            let is_live = marked.contains(&Rc::as_ptr(&object));
            if !is_live {
                object.move_contents_to(&mut Vec::new());
            }
            is_live
        });
        self.threshold = SMALLEST_COLLECTED.max(self.objects.len() + work / 2);
        work
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An array that holds itself, and a way to tell whether it has been freed.
    fn cycle(heap: &mut Heap) -> (Value, Weak<Object>) {
        let array = Value::array(Vec::new());
        heap.adopt(&array);
        let Value::Object(object) = &array else { unreachable!() };
        let Object::Array(elements) = &**object else { unreachable!() };
        elements.borrow_mut().push(array.clone());
        (array.clone(), Rc::downgrade(object))
    }

    #[test]
    fn a_cycle_is_freed_only_when_no_root_leads_to_it() {
        let mut heap = Heap::default();
        let ((kept, kept_probe), (_, lost_probe)) = (cycle(&mut heap), cycle(&mut heap));
        heap.collect([Value::array(vec![kept])].iter());
        assert_eq!((kept_probe.strong_count(), lost_probe.strong_count()), (1, 0));
    }
}
