//! Finds the objects that a program can no longer reach.
//!
//! Counting references frees most of them at once. Marking from the roots finds the rest: it empties
//! cycles, so that their counts fall, and it makes weak references expire.

use std::rc::{Rc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Object, Value};

/// Less new memory than this, in bytes, is not worth marking for.
const LEAST_ALLOWANCE: usize = 16 << 20;
/// Roughly what an object takes, and what any other step may add to a container.
const OBJECT_BYTES: usize = 256;
const VALUE_BYTES: usize = 32;

/// The marking that looks at weak references may cause: so much, and so much more for each look.
/// Without a bound, a large tree with weak parents would take quadratic time to walk.
const FIRST_CREDIT: isize = 10_000_000;
const CREDIT_FOR_A_LOOK: isize = 32;

pub struct Heap {
    objects: Vec<Weak<Object>>,
    /// The bytes that may still be taken before the next collection.
    allowance: usize,
    credit: isize,
}

impl Default for Heap {
    fn default() -> Self {
        Self { objects: Vec::new(), allowance: LEAST_ALLOWANCE, credit: FIRST_CREDIT }
    }
}

impl Heap {
    /// Takes note of an instruction's result.
    pub fn adopt(&mut self, value: &Value) {
        let bytes = if let Value::Object(object) = value
            && Rc::weak_count(object) == 0
        {
            self.objects.push(Rc::downgrade(object));
            OBJECT_BYTES
                + if let Object::Array(elements) = &**object {
                    VALUE_BYTES * elements.borrow().len()
                } else {
                    0
                }
        } else if let Value::String(text) = value {
            VALUE_BYTES + text.unshared_bytes()
        } else {
            VALUE_BYTES
        };
        self.allowance = self.allowance.saturating_sub(bytes);
    }

    /// The same heap for the copies of its objects.
    pub fn mapped(&self, mut copy_of: impl FnMut(&Rc<Object>) -> Rc<Object>) -> Self {
        let alive = self.objects.iter().filter_map(Weak::upgrade);
        Self { objects: alive.map(|object| Rc::downgrade(&copy_of(&object))).collect(), ..*self }
    }

    pub fn is_due(&self) -> bool {
        self.allowance == 0
    }

    /// Puts the next collection off for long enough to pay for so many steps of work.
    pub fn allow_for(&mut self, work: usize) {
        self.allowance += work * OBJECT_BYTES / 2;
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
        let mut marks = Marks::default();
        roots.for_each(|root| marks.reach(root));
        let mut unreached = Vec::new();
        self.objects.retain(|known| {
            let Some(object) = known.upgrade() else { return false };
            if let Object::Weak(target) = &*object {
                target.expire_unless(|target| marks.reached.contains(&target));
            }
            if !marks.reached.contains(&Rc::as_ptr(&object)) {
                unreached.push(object);
            }
            true
        });
        marks.reach_what_watchers_hold(&unreached);
        for object in unreached.iter().filter(|object| !marks.reached.contains(&Rc::as_ptr(object))) {
            object.move_contents_to(&mut Vec::new());
        }
        drop(unreached);
        self.objects.retain(|known| known.strong_count() > 0);
        self.allowance = LEAST_ALLOWANCE;
        self.allow_for(marks.work);
        marks.work
    }
}

#[derive(Default)]
struct Marks {
    reached: FxHashSet<*const Object>,
    pending: Vec<Rc<Object>>,
    work: usize,
}

impl Marks {
    fn reach(&mut self, root: &Value) {
        self.mark(root);
        while let Some(object) = self.pending.pop() {
            object.for_each_child(|child| self.mark(child));
        }
    }

    fn mark(&mut self, value: &Value) {
        self.work += 1;
        if let Value::Object(object) = value
            && self.reached.insert(Rc::as_ptr(object))
        {
            self.pending.push(Rc::clone(object));
        }
    }

    /// An object that has more references than `unreached` and its members account for is still to be shown.
    fn reach_what_watchers_hold(&mut self, unreached: &[Rc<Object>]) {
        let mut inner = FxHashMap::<_, usize>::default();
        for object in unreached {
            object.for_each_child(|child| {
                if let Value::Object(child) = child {
                    *inner.entry(Rc::as_ptr(child)).or_default() += 1;
                }
            });
        }
        for object in unreached {
            if Rc::strong_count(object) > 1 + inner.get(&Rc::as_ptr(object)).unwrap_or(&0) {
                self.reach(&Value::Object(Rc::clone(object)));
            }
        }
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
        elements.borrow_mut().push_back(array.clone());
        (array.clone(), Rc::downgrade(object))
    }

    #[test]
    fn a_cycle_is_freed_only_when_no_root_leads_to_it() {
        let mut heap = Heap::default();
        let ((kept, kept_probe), (_, lost_probe)) = (cycle(&mut heap), cycle(&mut heap));
        heap.collect([Value::array(vec![kept])].iter());
        assert_eq!((kept_probe.strong_count(), lost_probe.strong_count()), (1, 0));
    }

    #[test]
    fn what_a_watcher_holds_is_left_whole() {
        let mut heap = Heap::default();
        let (watched, _) = cycle(&mut heap);
        heap.collect([].iter());
        assert_eq!(watched.summary(), "[[[[...]]]]");
    }
}
