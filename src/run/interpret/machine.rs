//! The loop that executes steps. Calls use a stack of its own, so recursion cannot overflow Rust's.

use std::mem;

use rustc_hash::FxHashMap;

use super::builtins::{self, Host};
use super::code::{Action, Code, Slot};
use super::frame::Frame;
use super::stop::{Cause, Fallible, Halt, Stop, error};
use super::value::Value;
use super::{Event, Limits, Observer, operators, other};
use crate::analysis::{Dispatch, EntryArgument, ModuleIndex, Signature};
use crate::mir::{BlockIdx, ValueId};

/// The most values that the calls in progress may hold together: 768 MiB.
const MAX_SLOTS: usize = 32 << 20;

struct Machine<'a, 's, 'o> {
    functions: &'a [Code<'a>],
    index: &'a ModuleIndex,
    limits: Limits,
    host: Host<'s>,
    observer: Option<&'o mut dyn Observer>,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    /// The values of every frame. `None` until the definition has run.
    slots: Vec<Option<Value>>,
    /// The arguments of a call, or the inputs of an edge's PHIs, between being read and being used.
    args: Vec<Value>,
    cells: FxHashMap<ValueId, Value>,
}

pub fn run<'a>(
    functions: &'a [Code<'a>],
    index: &'a ModuleIndex,
    entry: &Signature,
    limits: Limits,
    host: Host<'_>,
    observer: Option<&mut dyn Observer>,
) -> Result<u8, Halt> {
    let Some(position) = index.position(&entry.name) else { return Ok(0) };
    let args = entry.entry_arguments().into_iter().map(|argument| match argument {
        EntryArgument::Instance(class) => Value::instance(&class),
        EntryArgument::CommandLine => Value::array(Vec::new()),
    });
    let mut machine = Machine {
        functions,
        index,
        limits,
        host,
        observer,
        frame: Frame::new(&functions[position], 0),
        callers: Vec::new(),
        slots: Vec::new(),
        args: args.collect(),
        cells: FxHashMap::default(),
    };
    match machine.begin_frame().and_then(|()| machine.execute()) {
        Ok(result) => Ok(result.integral().unwrap_or(0) as u8),
        Err(stop) => machine.frame.finish(*stop, &machine.callers, &machine.slots),
    }
}

impl<'a> Machine<'a, '_, '_> {
    fn execute(&mut self) -> Fallible<Value> {
        for _ in 0..self.limits.steps {
            let code = self.frame.code;
            let step = &code.steps[self.frame.next];
            self.frame.next += 1;
            // Integers take paths of their own, on which no `Value` is cloned or passed through memory.
            let value = match step.action {
                Action::Integer(number) => {
                    self.set(step.dst, Value::Integer(number))?;
                    continue;
                }
                Action::Constant(ref value) => value.clone(),
                Action::Copy(src) => match self.get(src)? {
                    &Value::Integer(number) => {
                        self.set(step.dst, Value::Integer(number))?;
                        continue;
                    }
                    value => value.clone(),
                },
                Action::Binary(op, lhs, rhs) => match (self.get(lhs)?, self.get(rhs)?) {
                    (&Value::Integer(a), &Value::Integer(b)) => {
                        self.set(step.dst, Value::Integer(operators::integers(op, a, b)?))?;
                        continue;
                    }
                    (lhs, rhs) => operators::binary(op, lhs, rhs)?,
                },
                Action::Compare(op, lhs, rhs) => {
                    let holds = match (self.get(lhs)?, self.get(rhs)?) {
                        (&Value::Integer(a), &Value::Integer(b)) => operators::compare_integers(op, a, b),
                        (lhs, rhs) => operators::compare(
                            op,
                            lhs,
                            rhs,
                            code.analysis.function.compares_bools_as_integers(),
                        )?,
                    };
                    self.set(step.dst, Value::Bool(holds))?;
                    continue;
                }
                Action::Builtin { builtin, ref args } => {
                    self.load(args)?;
                    builtins::call(builtin, &mut self.host, &mut self.args)?
                }
                Action::Method { dispatch, ref args } => match self.call_method(dispatch, args)? {
                    Some(value) => value,
                    None => continue,
                },
                Action::Other { op, ref args } => {
                    self.load(args)?;
                    let target = || code.analysis.targets.get(step.site);
                    other::evaluate(op, &self.args, target, self.index, &mut self.cells)?
                }
                ref action => match self.transfer(action)? {
                    Some(result) => return Ok(result),
                    None => continue,
                },
            };
            self.set(step.dst, value)?;
        }
        self.frame.next += 1;
        Err(Cause::StepLimit(self.limits.steps).into())
    }

    /// Executes a step that moves control, and gives the entry's result if that ends the program.
    #[inline(always)]
    fn transfer(&mut self, action: &Action<'a>) -> Fallible<Option<Value>> {
        match *action {
            Action::Jump(edge) => self.take(edge)?,
            Action::Branch(cond, then_edge, else_edge) => {
                self.take(if operators::truth(self.get(cond)?)? { then_edge } else { else_edge })?;
            }
            Action::Call { function, ref args } => {
                self.load(args)?;
                self.call(function)?;
            }
            Action::Return(slot) => {
                let value = slot.map_or(Ok(Value::Null), |slot| self.get(slot).cloned())?;
                self.observe(Event::Return { value: &value })?;
                let Some(caller) = self.callers.pop() else { return Ok(Some(value)) };
                self.slots.truncate(self.frame.base);
                self.frame = caller;
                self.set(self.frame.current().dst, value)?;
            }
            _ => return Err(Stop::Fault.into()),
        }
        Ok(None)
    }

    #[inline(always)]
    fn get(&self, slot: Slot) -> Fallible<&Value> {
        self.slots[self.frame.base + slot as usize].as_ref().ok_or_else(|| Stop::Fault.into())
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, value: Value) -> Fallible<()> {
        if self.observer.is_some() && (slot as usize) < self.frame.code.analysis.defs.count() {
            self.observe(Event::Define { number: slot as usize, value: &value.clone() })?;
        }
        self.slots[self.frame.base + slot as usize] = Some(value);
        Ok(())
    }

    fn load(&mut self, slots: &[Slot]) -> Fallible<()> {
        self.args.clear();
        for &slot in slots {
            self.args.push(self.get(slot)?.clone());
        }
        Ok(())
    }

    #[inline(always)]
    fn observe(&mut self, event: Event<'_>) -> Fallible<()> {
        let Some(observer) = &mut self.observer else { return Ok(()) };
        let observed = observer.observe(self.frame.code.position, self.callers.len(), event);
        observed.map_err(|cause| error(format!("cannot write the trace: {cause}")))
    }

    /// Every PHI reads its input before any is assigned.
    fn take(&mut self, number: Option<u32>) -> Fallible<()> {
        let number = number.ok_or(Stop::Fault)? as usize;
        let edge = &self.frame.code.edges[number];
        self.observe(Event::Edge { from: edge.from, to: edge.to })?;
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
        self.frame.next = self.frame.code.starts[edge.to.index()];
        for (position, choice) in edge.choices.iter().enumerate() {
            let value = mem::take(&mut self.args[position]);
            self.observe(Event::Phi {
                site: choice.phi,
                from: edge.from,
                input: choice.input.id,
                value: &value,
            })?;
            self.set(choice.dst, value)?;
        }
        Ok(())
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

    /// Gives a built-in method's result, or enters one of the module's.
    fn call_method(&mut self, dispatch: &Dispatch, args: &[Slot]) -> Fallible<Option<Value>> {
        self.load(args)?;
        if let Some(own) = self.args[0].class().and_then(|class| dispatch.overrides.get(class))
            && let Some(function) = self.index.position(&own.callee.name)
        {
            if own.drops_repeat {
                self.args.remove(1);
            }
            if !own.takes_receiver {
                self.args.remove(0);
            }
            return self.call(function).map(|()| None);
        }
        match dispatch.builtins.iter().find(|call| builtins::answers(call.builtin, &self.args[0])) {
            Some(call) => {
                if call.drops_repeat {
                    self.args.remove(1);
                }
                builtins::call(call.builtin, &mut self.host, &mut self.args).map(Some)
            }
            None if dispatch.is_birth() => Ok(Some(Value::Null)),
            None => Err(builtins::no_method(&self.args[0], dispatch.canonical_name())),
        }
    }

    fn call(&mut self, function: usize) -> Fallible<()> {
        if self.callers.len() + 1 >= self.limits.depth {
            return Err(Cause::DepthLimit(self.limits.depth).into());
        }
        if self.slots.len() > MAX_SLOTS {
            return Err(Cause::StackFull.into());
        }
        let callee = Frame::new(&self.functions[function], self.slots.len());
        self.callers.push(mem::replace(&mut self.frame, callee));
        self.begin_frame()
    }

    /// Binds the parameters. Missing arguments are null, and extra ones are dropped.
    fn begin_frame(&mut self) -> Fallible<()> {
        let code = self.frame.code;
        self.slots.resize_with(self.frame.base + code.slot_count(), || None);
        let mut args = mem::take(&mut self.args);
        args.resize(code.params.len(), Value::Null);
        self.observe(Event::Call { args: &args })?;
        for (&param, value) in code.params.iter().zip(args.drain(..)) {
            self.set(param, value)?;
        }
        self.args = args;
        if code.can_be_entered { Ok(()) } else { Err(Stop::EntryFault.into()) }
    }
}
