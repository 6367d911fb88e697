//! Executes one step at a time. Calls use a stack of its own, so recursion cannot overflow Rust's.

use std::mem;

use rustc_hash::FxHashMap;

use super::code::{Action, Edge, Slot};
use super::disk::Changes;
use super::frame::{Frame, FrameView};
use super::heap::Heap;
use super::host::{Effect, Host, Inputs};
use super::lifetimes::{self, Releaser};
use super::program::{Limits, Program};
use super::stop::{Cause, Ending, Fallible, Halt, Stop};
use super::value::Value;
use super::{builtins, operators, other, sealed};
use crate::allocator;
use crate::analysis::{Conversion, Dispatch, EntryArgument, Target, scalar};
use crate::mir::{BlockIdx, ValueId};

/// The most values that the calls in progress may hold together: 768 MiB.
const MAX_SLOTS: usize = 32 << 20;

/// What a step did.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// An instruction gave its result.
    Ran,
    /// The same, and there is an effect to take.
    Acted,
    /// An edge was taken, and its PHIs were assigned.
    Took(&'a Edge),
    /// A function was entered, and its parameters were bound.
    Entered,
    /// A function other than the entry returned, which finished its call.
    Returned,
}

pub struct Machine<'a> {
    program: &'a Program<'a>,
    /// A machine that has reached its limit of steps goes on if that is raised.
    pub limits: Limits,
    /// Whether a frame goes on showing the objects that it will not read again. They then take memory.
    pub keeps_dead_values: bool,
    steps: u64,
    /// For each function, whether it has been called.
    entered: Vec<bool>,
    host: Host<'a>,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    /// The values of every frame. `None` until the definition has run.
    slots: Vec<Option<Value>>,
    /// The arguments of a call, or the inputs of an edge's PHIs, between being read and being used.
    args: Vec<Value>,
    cells: FxHashMap<ValueId, Value>,
    heap: Heap,
    releaser: Releaser,
    /// Those of `Inputs::call`.
    given: Vec<Value>,
    has_asked_outside: bool,
}

impl<'a> Machine<'a> {
    /// A machine that has just entered the function of `Inputs::call`, or the entry function, if there is one.
    pub fn new(program: &'a Program<'a>, limits: Limits, inputs: &'a Inputs) -> Option<Self> {
        let entry = match &inputs.call {
            Some(call) => program.index.function(&call.function)?,
            None => program.index.entry()?,
        };
        let given: Vec<Value> =
            inputs.call.iter().flat_map(|call| &call.arguments).map(Value::from).collect();
        allocator::stop_cleanly_when_exhausted();
        let host = Host::new(inputs);
        let args = entry.entry_arguments().into_iter().map(|argument| match argument {
            EntryArgument::Instance(class) => Value::instance(&class),
            EntryArgument::CommandLine => host.arguments(),
        });
        let frame = Frame::new(program.code(program.index.position(&entry.name)?), 0);
        let (callers, slots, cells, heap, releaser) = Default::default();
        let args = if inputs.call.is_some() { given.clone() } else { args.collect() };
        let mut machine = Self {
            program,
            limits,
            keeps_dead_values: false,
            steps: 0,
            entered: vec![false; program.functions.len()],
            host,
            frame,
            callers,
            slots,
            args,
            cells,
            heap,
            releaser,
            given,
            has_asked_outside: false,
        };
        machine.args.iter().for_each(|argument| machine.heap.adopt(argument));
        machine.bind_parameters();
        Some(machine)
    }

    /// The innermost call.
    pub fn frame(&self) -> FrameView<'_, 'a> {
        FrameView { frame: &self.frame, slots: &self.slots[self.frame.base..] }
    }

    /// The number of calls around the innermost one.
    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// For each function, whether it has been called.
    pub fn entered(&self) -> &[bool] {
        &self.entered
    }

    /// The effect of the step that has just `Acted`.
    pub fn take_effect(&mut self) -> Option<Effect> {
        self.host.effect.take()
    }

    /// The arguments of `Inputs::call`, as the run has left them.
    pub fn given_arguments(&self) -> &[Value] {
        &self.given
    }

    /// Whether a sealed run has depended on more than its arguments.
    pub fn has_asked_outside(&self) -> bool {
        self.has_asked_outside
    }

    /// Frees what dropping it would not: the cycles among its objects.
    pub fn discard(self) {
        let mut heap = self.heap;
        drop((self.slots, self.args, self.cells, self.given));
        heap.collect([].iter());
    }

    /// What the program has written to files.
    pub fn into_changes(self) -> Changes {
        self.host.disk.changes
    }

    pub fn step(&mut self) -> Result<Event<'a>, Ending> {
        self.execute().map_err(|stop| self.ending(*stop))
    }

    /// Takes steps until one has an effect.
    pub fn next_effect(&mut self) -> Result<Effect, Ending> {
        loop {
            match self.execute() {
                Ok(Event::Acted) if let Some(effect) = self.take_effect() => return Ok(effect),
                Ok(_) => {}
                Err(stop) => return Err(self.ending(*stop)),
            }
        }
    }

    /// Describes a stop at the current instruction.
    pub fn halt(&self, cause: Cause) -> Ending {
        let fault_site = if let Cause::Fault(fault) = &cause { fault.place.site } else { None };
        let innermost = (self.frame.code.position, fault_site.unwrap_or(self.frame.step().site));
        let callers = self.callers.iter().rev().map(|frame| (frame.code.position, frame.step().site));
        let (recent_blocks, earlier_blocks) = self.frame.recent_blocks();
        let stack = std::iter::once(innermost).chain(callers).collect();
        Ending::Halted(Box::new(Halt { cause, stack, recent_blocks, earlier_blocks, steps: self.steps }))
    }

    #[cold]
    fn ending(&self, stop: Stop) -> Ending {
        let fault = match stop {
            Stop::Return(value) => return Ending::Returned(value),
            Stop::Exit(status) => return Ending::Exited(status),
            Stop::Halt(cause) => return self.halt(cause),
            Stop::Fault => self.frame().fault_at_instruction(),
            Stop::EdgeFault(edge) => self.frame().fault_on_edge(&self.frame.code.edges[edge]),
            Stop::EntryFault => self.frame().fault_at_entry(),
        };
        self.halt(Cause::Fault(fault.into()))
    }

    #[inline(always)]
    fn execute(&mut self) -> Fallible<Event<'a>> {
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
    fn bind_parameters(&mut self) {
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
