//! When a program lets go of an object, and when it could notice. Only weak references can tell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Action, Code, Slot};
use super::value::{Object, Value};
use crate::analysis::builtins::{ArrayMethod, Builtin};
use crate::mir::{Kinds, Op};

/// Whether a step may look at a weak reference among its `operands`, or inside one that is an array.
pub fn may_look_at_weak<'v>(action: &Action<'_>, mut operands: impl Iterator<Item = &'v Value>) -> bool {
    use ArrayMethod::{Get, Insert, IsEmpty, Length, Pop, Push, Remove, Set};
    let only_moves = |builtin| {
        matches!(builtin, Builtin::Array(Get | Insert | IsEmpty | Length | Pop | Push | Remove | Set))
    };
    let looks = match action {
        Action::Binary(..) | Action::Compare(..) | Action::Builtin { .. } => Kinds::WEAK.or(Kinds::ARRAY),
        Action::Method { dispatch, .. } if dispatch.builtins.iter().any(|call| only_moves(call.builtin)) => {
            Kinds::WEAK
        }
        Action::Method { .. } => Kinds::WEAK.or(Kinds::ARRAY),
        Action::Other { op, .. } => Kinds::WEAK.when(matches!(op, Op::WeakLoad { .. })),
        Action::Integer(_)
        | Action::Constant(_)
        | Action::Copy(_)
        | Action::Jump(_)
        | Action::Branch(..)
        | Action::Return(_)
        | Action::Call { .. }
        | Action::Release(_)
        | Action::Fault
        | Action::EntryFault => Kinds::NONE,
    };
    !looks.is_empty() && operands.any(|operand| looks.may_be(operand.kind()))
}

/// Lets go of the objects in a call's slots, as far as the call will not read those again.
#[derive(Default)]
pub struct Releaser {
    /// By function, step, slot and whether releasing counts as reading: whether the slot is read from there on.
    is_live: FxHashMap<(usize, usize, Slot, bool), bool>,
    /// The steps that have been searched, until someone takes the count.
    pub work: usize,
}

impl Releaser {
    /// `release_strong`: clears each of `slots` that holds the object in `released` and is not read after `step`.
    pub fn release(&mut self, code: &Code<'_>, step: usize, released: Slot, slots: &mut [Option<Value>]) {
        let Some(Value::Object(object)) = slots[released as usize].clone() else { return };
        if matches!(*object, Object::Weak(_) | Object::Future { .. }) {
            return;
        }
        for (slot, value) in (0..).zip(slots) {
            if matches!(value, Some(Value::Object(held)) if std::rc::Rc::ptr_eq(held, &object))
                && !self.is_live(code, step + 1, slot, false)
            {
                *value = Some(Value::Null);
            }
        }
    }

    /// Empties each of `slots` that holds an object and is not read after `step`, apart from that step's result.
    ///
    /// A loop's first value stays in its slot, and may lead to all that the loop has made since.
    pub fn forget_dead(&mut self, code: &Code<'_>, step: usize, slots: &mut [Option<Value>]) {
        for (slot, value) in (0..).zip(&mut slots[..code.slot_count()]) {
            if matches!(value, Some(Value::Object(_)))
                && slot != code.steps[step].dst
                && !self.is_live(code, step + 1, slot, true)
            {
                *value = None;
            }
        }
    }

    fn is_live(&mut self, code: &Code<'_>, start: usize, slot: Slot, releasing_reads: bool) -> bool {
        let search = || is_read(code, start, slot, releasing_reads, &mut self.work);
        *self.is_live.entry((code.position, start, slot, releasing_reads)).or_insert_with(search)
    }
}

/// Whether some path from the step `start` reads the slot before it assigns it.
fn is_read(code: &Code<'_>, start: usize, slot: Slot, releasing_reads: bool, work: &mut usize) -> bool {
    let (mut pending, mut seen) = (vec![start], FxHashSet::default());
    while let Some(at) = pending.pop() {
        *work += 1;
        let step = &code.steps[at];
        let Some(inst) = code.inst(step.site) else { continue };
        let mut reads = false;
        inst.op.for_each_use(|used| reads |= code.slot(used.id) == slot);
        if reads && (releasing_reads || !matches!(step.action, Action::Release(_))) {
            return true;
        }
        if !inst.op.is_terminator() {
            pending.extend((step.dst != slot).then_some(at + 1));
            continue;
        }
        for edge in code.edges_from(step.site.block) {
            if edge.choices.iter().any(|choice| choice.src == slot) {
                return true;
            }
            if edge.choices.iter().all(|choice| choice.dst != slot) && seen.insert(edge.to) {
                pending.push(code.starts[edge.to.index()]);
            }
        }
    }
    false
}
