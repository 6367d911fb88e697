//! What each kind of step does.

use std::mem;

use super::{Event, Machine};
use crate::analysis::{Conversion, Dispatch, Target, scalar};
use crate::mir::BlockIdx;
use crate::run::interpret::code::{Action, Slot};
use crate::run::interpret::frame::Frame;
use crate::run::interpret::stop::{Cause, Fallible, Stop};
use crate::run::interpret::value::Value;
use crate::run::interpret::{builtins, lifetimes, operators, other, sealed};

/// The most values that the calls in progress may hold together: 768 MiB.
const MAX_SLOTS: usize = 32 << 20;

impl<'a> Machine<'a> {
    #[inline(always)]
    pub(super) fn execute(&mut self) -> Fallible<Event<'a>> {
        if self.steps >= self.limits.steps {
            return Err(Cause::StepLimit(self.steps).into());
        }
        self.steps += 1;
        let (code, step) = (self.frame.code, self.frame.step());
        // Integers take paths of their own, on which no `Value` is cloned or passed through memory.
        let value = match step.action {
            Action::Integer(number) => return self.finish(step.dst, Value::Integer(number)),
            Action::Constant(ref value) => return self.finish(step.dst, value.clone()),
            Action::Copy(src) => {
                let value = self.get(src)?;
                if let &Value::Integer(number) = value {
                    return self.finish(step.dst, Value::Integer(number));
                }
                return self.finish(step.dst, value.clone());
            }
            Action::Binary(op, lhs, rhs, conversion) => {
                if let (&Value::Integer(a), &Value::Integer(b)) = (self.get(lhs)?, self.get(rhs)?) {
                    return self.finish(step.dst, Value::Integer(scalar::integers(op, a, b)?));
                }
                self.load_operands(lhs, rhs, conversion)?;
                operators::binary(op, &self.args[0], &self.args[1])?
            }
            Action::Compare(op, lhs, rhs, conversion) => {
                if let (&Value::Integer(a), &Value::Integer(b)) = (self.get(lhs)?, self.get(rhs)?) {
                    return self.finish(step.dst, Value::Bool(scalar::accepts(op, a.cmp(&b))));
                }
                self.load_operands(lhs, rhs, conversion)?;
                Value::Bool(operators::compare(op, &self.args[0], &self.args[1])?)
            }
            Action::Jump(edge) => return self.take(edge),
            Action::Branch(cond, then_edge, else_edge) => {
                return self.take(if scalar::truth(self.get(cond)?.scalar())? {
                    then_edge
                } else {
                    else_edge
                });
            }
            Action::Return(slot) => return self.leave(slot),
            Action::Call { function, ref args } => {
                self.load(args)?;
                return self.enter(function);
            }
            Action::Builtin { ref args, .. } | Action::Other { ref args, .. }
                if self.host.is_sealed()
                    && let Some(value) = self.stand_in(args)? =>
            {
                value
            }
            Action::Builtin { builtin, ref args } => {
                self.load(args)?;
                builtins::call(builtin, self.program.index, &mut self.host, &mut self.args)?
            }
            Action::Method { dispatch, ref args } => {
                self.load(args)?;
                if let Some(function) = self.own_method(dispatch) {
                    return self.enter(function);
                }
                builtins::call_method(dispatch, self.program.index, &mut self.host, &mut self.args)?
            }
            Action::Other { op, ref args } => {
                self.load(args)?;
                other::evaluate(
                    op,
                    &self.args,
                    (code.analysis, step.site),
                    self.program.index,
                    &mut self.cells,
                )?
            }
            Action::Release(ref released) => self.release(released)?,
            Action::Fault => return Err(Stop::Fault.into()),
            Action::EntryFault => return Err(Stop::EntryFault.into()),
        };
        self.heap.adopt(&value);
        self.finish(step.dst, value)?;
        if self.heap.is_due() {
            self.collect();
        }
        Ok(if self.host.effect.is_some() { Event::Acted } else { Event::Ran })
    }

    /// In a sealed run: the result of the current step, if that is not the interpreter's to work out.
    #[inline(never)]
    fn stand_in(&mut self, args: &[Slot]) -> Fallible<Option<Value>> {
        let (analysis, site) = (self.frame.code.analysis, self.frame.step().site);
        let target = analysis.targets.get(site);
        self.has_asked_outside |= sealed::asks_outside(&analysis.function[site].op, target)?;
        let Some(Target::Library { name, .. }) = target else { return Ok(None) };
        self.load(args)?;
        Ok(Some(self.host.call_extern(name, &self.args)))
    }

    /// Comes after a step that has finished.
    #[cold]
    fn collect(&mut self) {
        if !self.keeps_dead_values && !self.program.has_weak_references {
            let callers = self.callers.iter().map(|frame| (frame, frame.at));
            for (frame, step) in callers.chain([(&self.frame, self.frame.at - 1)]) {
                self.releaser.forget_dead(frame.code, step, &mut self.slots[frame.base..]);
            }
        }
        self.heap.collect(self.slots.iter().flatten().chain(self.cells.values()));
        self.heap.allow_for(self.slots.len() / 8 + mem::take(&mut self.releaser.work));
    }

    #[inline(always)]
    fn get(&self, slot: Slot) -> Fallible<&Value> {
        self.slots[self.frame.base + slot as usize].as_ref().ok_or_else(|| Stop::Fault.into())
    }

    #[inline(always)]
    fn finish(&mut self, dst: Slot, result: Value) -> Fallible<Event<'a>> {
        self.slots[self.frame.base + dst as usize] = Some(result);
        self.frame.at += 1;
        Ok(Event::Ran)
    }

    /// Reads the current step's operands.
    fn load(&mut self, slots: &[Slot]) -> Fallible<()> {
        self.args.clear();
        for &slot in slots {
            self.args.push(self.get(slot)?.clone());
        }
        if self.program.has_weak_references {
            // A result that nothing names is not a root.
            for frame in self.callers.last().into_iter().chain([&self.frame]) {
                self.slots[frame.base + frame.code.unnamed_slot() as usize] = None;
            }
            if lifetimes::may_look_at_weak(&self.frame.step().action, self.args.iter()) {
                self.heap.expire(self.slots.iter().flatten().chain(self.cells.values()));
            }
        }
        Ok(())
    }

    fn load_operands(&mut self, lhs: Slot, rhs: Slot, conversion: Conversion) -> Fallible<()> {
        self.load(&[lhs, rhs])?;
        if conversion != Conversion::default() {
            operators::convert(conversion, &mut self.args);
        }
        Ok(())
    }

    fn release(&mut self, released: &[Slot]) -> Fallible<Value> {
        for &slot in released {
            self.get(slot)?;
            if self.program.has_weak_references {
                self.releaser.release(
                    self.frame.code,
                    self.frame.at,
                    slot,
                    &mut self.slots[self.frame.base..],
                );
            }
        }
        Ok(Value::Null)
    }

    /// Every PHI reads its input before any is assigned.
    fn take(&mut self, number: Option<u32>) -> Fallible<Event<'a>> {
        let number = number.ok_or(Stop::Fault)? as usize;
        let edge = &self.frame.code.edges[number];
        self.frame.remember(edge.to);
        if !edge.is_wired {
            return Err(Stop::EdgeFault(number).into());
        }
        self.args.clear();
        for choice in &edge.choices {
            self.args.push(self.get(choice.src).map_err(|_| Stop::EdgeFault(number))?.clone());
        }
        if edge.is_back {
            self.forget_last_turn(edge.to);
        }
        self.frame.at = self.frame.code.starts[edge.to.index()];
        for (choice, value) in edge.choices.iter().zip(&mut self.args) {
            self.slots[self.frame.base + choice.dst as usize] = Some(mem::take(value));
        }
        Ok(Event::Took(edge))
    }

    /// A value left from a loop's last turn must not hide that this turn bypasses its definition.
    fn forget_last_turn(&mut self, header: BlockIdx) {
        let code = self.frame.code;
        for &(slot, block) in &code.bypassed {
            if code.analysis.dominators.dominates(header, block) {
                self.slots[self.frame.base + slot as usize] = None;
            }
        }
    }

    /// The module's own method for the receiver in `args`, which then holds that function's arguments.
    fn own_method(&mut self, dispatch: &Dispatch) -> Option<usize> {
        let own = dispatch.overrides.get(self.args[0].class()?)?;
        let function = self.program.index.position(&own.callee.name)?;
        self.args.drain(usize::from(own.takes_receiver)..=usize::from(own.drops_repeat));
        Some(function)
    }

    fn enter(&mut self, function: usize) -> Fallible<Event<'a>> {
        if self.callers.len() + 1 >= self.limits.depth {
            return Err(Cause::DepthLimit(self.limits.depth).into());
        }
        if self.slots.len() > MAX_SLOTS {
            return Err(Cause::StackFull.into());
        }
        let callee = Frame::new(self.program.code(function), self.slots.len());
        self.callers.push(mem::replace(&mut self.frame, callee));
        self.bind_parameters();
        Ok(Event::Entered)
    }

    /// Missing arguments are null, and extra ones are dropped.
    pub(super) fn bind_parameters(&mut self) {
        let Frame { code, base, .. } = self.frame;
        self.entered[code.position] = true;
        self.slots.resize_with(base + code.slot_count(), || None);
        let mut args = self.args.drain(..);
        for &param in &code.params {
            self.slots[base + param as usize] = Some(args.next().unwrap_or_default());
        }
    }

    fn leave(&mut self, result: Option<Slot>) -> Fallible<Event<'a>> {
        let value = result.map_or(Ok(Value::Null), |slot| self.get(slot).cloned())?;
        let Some(caller) = self.callers.pop() else { return Err(Stop::Return(value).into()) };
        self.slots.truncate(self.frame.base);
        self.frame = caller;
        self.finish(self.frame.step().dst, value).map(|_| Event::Returned)
    }
}
