//! Steps a machine, and keeps a record of its latest steps.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::record::{Moment, Record, Role, When};
use crate::analysis::{Analysis, Def, Target};
use crate::mir::{BlockIdx, Op, Operand, Site, UnaryOp, ValueId};
use crate::run::interpret::{Edge, Ending, Event, Machine, Program, selects_first};

/// How many records are kept: about 100 MB of them.
pub const WINDOW: usize = 1 << 19;

type Inputs = Vec<(Operand, Rc<Record>)>;

pub struct Recorder<'a> {
    pub program: &'a Program<'a>,
    pub machine: Machine<'a>,
    /// The oldest first.
    pub records: VecDeque<Rc<Record>>,
    pub moment: Moment,
    time: u64,
    calls: Vec<Call>,
    /// False if the machine had run before it was recorded.
    counts_turns: bool,
}

/// What is known of a call in progress.
#[derive(Default)]
struct Call {
    values: FxHashMap<ValueId, Rc<Record>>,
    /// By the loop's header.
    turns: FxHashMap<BlockIdx, u64>,
    last_loop: Option<BlockIdx>,
}

pub struct Step<'a> {
    pub outcome: Result<Event<'a>, Ending>,
    /// The instruction, with all of its operands.
    pub record: Rc<Record>,
}

impl<'a> Recorder<'a> {
    pub fn new(program: &'a Program<'a>, machine: Machine<'a>) -> Self {
        let (records, moment, counts_turns) = (VecDeque::new(), Moment::default(), machine.steps() == 0);
        let calls = std::iter::repeat_with(Call::default).take(machine.depth() + 1).collect();
        Self { program, machine, records, moment, time: 0, calls, counts_turns }
    }

    pub fn analysis(&self, record: &Record) -> &'a Analysis {
        self.program.functions[record.function]
    }

    /// `None` for a parameter or a call's result, and past the end of a block.
    pub fn op(&self, record: &Record) -> Option<&'a Op> {
        let block = self.analysis(record).function.blocks.get(record.site.block.index())?;
        let inst = block.insts.get(record.site.position as usize)?;
        (record.role != Role::Crosses).then_some(&inst.op)
    }

    /// The records of one stretch, as far as they are kept. Of a very long one, the last few thousand.
    pub fn stretch(&self, stretch: u64) -> impl DoubleEndedIterator<Item = &Rc<Record>> + Clone {
        let [start, end] = [stretch, stretch + 1]
            .map(|at| self.records.partition_point(|record| record.moment.stretch < at));
        self.records.range(start.max(end.saturating_sub(4096))..end)
    }

    /// If this is a branch or a `select`: what computed its condition, negations aside.
    pub fn test(&self, record: &Rc<Record>) -> Option<Rc<Record>> {
        if !matches!(self.op(record)?, Op::Branch { .. } | Op::Select { .. }) {
            return None;
        }
        let operand =
            |record: &Rc<Record>| record.inputs.borrow().first().map(|(_, source)| source.computation());
        let is_negation =
            |test: &Rc<Record>| matches!(self.op(test), Some(Op::Unary { op: UnaryOp::Not, .. }));
        std::iter::successors(operand(record), |test| if is_negation(test) { operand(test) } else { None })
            .last()
    }

    /// The record that a value of the innermost call has. One from before the recording is made up now.
    pub fn current(&mut self, id: ValueId) -> Option<Rc<Record>> {
        let frame = self.machine.frame();
        let value = frame.value(id)?;
        let (function, analysis) = (frame.function(), frame.analysis());
        let made_up = || {
            let def = analysis.defs.get(id).and_then(Def::site);
            let (role, site) = def.map_or((Role::Crosses, frame.site()), |site| (Role::Computes, site));
            let (moment, when, inputs) = Default::default();
            let (value, variable) = (value.clone(), analysis.function.variables.get(&id).cloned());
            Rc::new(Record {
                time: 0,
                step: 0,
                moment,
                when,
                function,
                site,
                role,
                value,
                variable,
                origin: None,
                inputs,
            })
        };
        Some(Rc::clone(self.calls.last_mut()?.values.entry(id).or_insert_with(made_up)))
    }

    pub fn step(&mut self) -> Step<'a> {
        let frame = self.machine.frame();
        let (place, inst) = ((frame.function(), frame.site()), frame.inst());
        let mut inputs = Inputs::new();
        inst.inspect(|inst| {
            inst.op.for_each_use(|&used| inputs.extend(self.current(used.id).map(|source| (used, source))))
        });
        let when = self.when(place);
        let outcome = self.machine.step();
        let record = match outcome {
            Ok(Event::Ran | Event::Acted) => self.finish(place, inputs),
            Ok(Event::Returned) => {
                self.calls.pop();
                let caller = self.machine.frame();
                let dst = caller.analysis().function[caller.finished().0].dst;
                self.define(place, when, Role::Crosses, dst, inputs)
            }
            Ok(Event::Entered | Event::Took(_)) | Err(_) => {
                self.define(place, when, Role::Computes, None, inputs)
            }
        };
        if matches!(outcome, Ok(Event::Took(_)))
            && self.test(&record).is_some_and(|test| matches!(self.op(&test), Some(Op::Compare { .. })))
        {
            self.moment.tests = self.moment.tests.saturating_add(1);
        }
        match outcome {
            Ok(Event::Entered) => self.bind_parameters(&record),
            Ok(Event::Took(edge)) => self.assign_phis(edge),
            Ok(Event::Ran | Event::Acted | Event::Returned) | Err(_) => {}
        }
        Step { outcome, record }
    }

    /// Records an instruction that has given its result.
    fn finish(&mut self, place: (usize, Site), mut inputs: Inputs) -> Rc<Record> {
        let inst = &self.program.functions[place.0].function[place.1];
        let passed = match inputs[..] {
            [(_, ref cond), _, _] if matches!(inst.op, Op::Select { .. }) => {
                Some(if selects_first(&cond.value) { 1 } else { 2 })
            }
            _ => matches!(inst.op, Op::Copy { .. } | Op::RefNew { .. } | Op::TypeCast { .. }).then_some(0),
        };
        // The condition of a `select` stays, before the value that is passed on.
        if let Some(passed @ 1..) = passed {
            inputs.remove(3 - passed);
        }
        let role = if passed.is_some() { Role::Copies } else { Role::Computes };
        self.define(place, self.when(place), role, inst.dst, inputs)
    }

    fn bind_parameters(&mut self, call: &Rc<Record>) {
        let (callee, inputs) = (self.machine.frame().analysis(), call.inputs.borrow().clone());
        let passed = match (self.analysis(call).targets.get(call.site), inputs.split_first()) {
            (Some(Target::Method { dispatch, .. }), Some((receiver, args))) => {
                let method = receiver.1.value.class().and_then(|class| dispatch.overrides.get(class));
                method.map(|method| method.arguments(receiver.clone(), args))
            }
            _ => None,
        };
        let mut passed = passed.unwrap_or(inputs).into_iter();
        self.calls.push(Call::default());
        for &param in &callee.function.params {
            self.define(
                (call.function, call.site),
                call.when,
                Role::Crosses,
                Some(param),
                Vec::from_iter(passed.next()),
            );
        }
    }

    fn assign_phis(&mut self, edge: &Edge) {
        let frame = self.machine.frame();
        let (function, analysis) = (frame.function(), frame.analysis());
        let Some(call) = self.calls.last_mut() else { return };
        let sources: Vec<_> =
            edge.choices.iter().map(|choice| call.values.get(&choice.input.id).cloned()).collect();
        let mut when = None;
        if analysis.loops.is_header(edge.to) {
            let turn = call.turns.entry(edge.to).or_default();
            *turn = if edge.is_back { *turn + 1 } else { 1 };
            let header = analysis.function[edge.to].label.id;
            when = (edge.is_back && self.counts_turns).then(|| When::AfterTurn(header, *turn - 1));
        }
        call.last_loop = analysis.loops.innermost(edge.from).or(call.last_loop);
        if edge.is_back {
            // They come after all else in the turn, however many tests that had.
            self.moment.tests = u32::MAX;
        }
        for (choice, source) in edge.choices.iter().zip(sources) {
            let (dst, inputs) = (
                analysis.function[choice.phi].dst,
                Vec::from_iter(source.map(|source| (choice.input, source))),
            );
            let place = (function, choice.phi);
            self.define(
                place,
                when.unwrap_or_else(|| self.when(place)),
                Role::Phi { from: edge.from },
                dst,
                inputs,
            );
        }
    }

    fn when(&self, (function, site): (usize, Site)) -> When {
        let analysis = self.program.functions[function];
        let Some(call) = self.calls.last() else { return When::Whenever };
        if !self.counts_turns || analysis.function.blocks.is_empty() {
            return When::Whenever;
        }
        let id = |header: BlockIdx| analysis.function[header].label.id;
        match (analysis.loops.innermost(site.block), call.last_loop) {
            (Some(header), _) => When::InTurn(id(header), call.turns.get(&header).copied().unwrap_or(1)),
            (None, Some(header)) => When::AfterLoop(id(header)),
            (None, None) => When::Whenever,
        }
    }

    /// Records the value that `dst` now has in the innermost call.
    fn define(
        &mut self,
        place: (usize, Site),
        when: When,
        role: Role,
        dst: Option<Operand>,
        inputs: Inputs,
    ) -> Rc<Record> {
        self.time += 1;
        let frame = self.machine.frame();
        let passed = if role == Role::Computes { None } else { inputs.last().map(|(_, source)| source) };
        let record = Rc::new(Record {
            time: self.time,
            step: self.machine.steps(),
            moment: self.moment,
            when,
            function: place.0,
            site: place.1,
            role,
            value: dst
                .and_then(|dst| frame.value(dst.id))
                .or(passed.map(|source| &source.value))
                .cloned()
                .unwrap_or_default(),
            variable: dst.and_then(|dst| frame.analysis().function.variables.get(&dst.id).cloned()),
            origin: passed.map(Record::computation),
            inputs: inputs.into(),
        });
        if let (Some(dst), Some(call)) = (dst, self.calls.last_mut()) {
            call.values.insert(dst.id, Rc::clone(&record));
        }
        if self.records.len() == WINDOW
            && let Some(oldest) = self.records.pop_front()
        {
            oldest.inputs.take();
        }
        self.records.push_back(Rc::clone(&record));
        record
    }
}

/// Records form chains that are longer than the stack is deep.
impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        self.records.iter().for_each(|record| drop(record.inputs.take()));
    }
}
