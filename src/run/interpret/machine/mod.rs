//! A run in progress. Calls use a stack of its own, so recursion cannot overflow Rust's.

mod duplicate;
mod execute;

use rustc_hash::FxHashMap;

use super::code::Edge;
use super::disk::Changes;
use super::frame::{Frame, FrameView};
use super::heap::Heap;
use super::host::{Effect, Host, Inputs};
use super::lifetimes::Releaser;
use super::program::{Limits, Program};
use super::stop::{Cause, Ending, Halt, Stop};
use super::value::Value;
use crate::allocator;
use crate::analysis::EntryArgument;
use crate::mir::ValueId;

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

    /// The call that has `depth` others around it.
    pub fn frame_at(&self, depth: usize) -> Option<FrameView<'_, 'a>> {
        let frame = if depth == self.depth() { &self.frame } else { self.callers.get(depth)? };
        Some(FrameView { frame, slots: &self.slots[frame.base..] })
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

    /// Frees what dropping it would not: the cycles among its objects. It can do no more after that.
    pub fn discard(&mut self) {
        (self.slots, self.args, self.cells, self.given) = Default::default();
        self.heap.collect([].iter());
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

    /// Takes steps until `stops` says so after one.
    #[inline(always)]
    pub fn run_until(&mut self, mut stops: impl FnMut(&mut Self, Event<'a>) -> bool) -> Result<(), Ending> {
        loop {
            match self.execute() {
                Ok(event) if stops(self, event) => return Ok(()),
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
}
