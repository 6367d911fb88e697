//! Runs two programs again, and finds the first value that one of them acts on wrongly.
//!
//! A compiler keeps the calls, returns, effects and loop turns of its source, so those cut both runs
//! into the same stretches. Within a stretch it may reorder, so tests and stores are matched by what
//! they read. Up to the first that differs, both runs have taken one path and have equal heaps.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::act::Act;
use super::cuts::Cuts;
use super::record::{Moment, Record, Use};
use super::recorder::{Recorder, Step};
use super::shape::{Operation, agree};
use crate::mir::{BlockIdx, Name, Op, Site, split_arity};
use crate::run::interpret::Event;
use crate::run::lockstep::Happening;

/// A loop that is not a natural one has no turns, so its stretch could be of any length.
const MOST_ACTS: usize = 256;

pub enum Parting {
    /// The suspect's use has another value than the reference's.
    Value([Use; 2]),
    /// Each run ends the stretch in its own way, and no value shows why.
    Path([Stretch; 2]),
}

pub struct Stretch {
    /// The branches, stores and watched instructions.
    acts: Vec<Rc<Record>>,
    pub end: End,
    pub last: Rc<Record>,
    /// The values that it hands on: arguments, a result, or what is printed.
    passed: Vec<Use>,
}

pub enum End {
    Turn((usize, BlockIdx)),
    Call(Name),
    Return,
    Seen(Happening),
}

impl End {
    pub fn is_step_limit(&self) -> bool {
        matches!(self, End::Seen(happening) if happening.is_still_running())
    }
}

pub struct Aligner<'r, 'a> {
    runs: &'r mut [Recorder<'a>; 2],
    cuts: [Cuts<'a>; 2],
    /// For each side, an instruction whose operands are compared each time that it runs.
    watched: Option<[(usize, Site); 2]>,
    /// For each side's loops, the other's.
    loops: [FxHashMap<(usize, BlockIdx), (usize, BlockIdx)>; 2],
}

impl<'r, 'a> Aligner<'r, 'a> {
    pub fn new(runs: &'r mut [Recorder<'a>; 2], watched: Option<[(usize, Site); 2]>) -> Self {
        let cuts = Cuts::of(runs.each_ref().map(|run| run.program));
        Self { runs, cuts, watched, loops: Default::default() }
    }

    pub fn first_parting(mut self) -> Parting {
        loop {
            let stretches = [0, 1].map(|side| self.next_stretch(side));
            let [ours, theirs] = &stretches;
            if let Some(uses) = self.differing_act(ours, theirs) {
                return Parting::Value(uses);
            }
            let passed = ours.passed.iter().rev().zip(theirs.passed.iter().rev());
            let wrong =
                passed.map(<[&Use; 2]>::from).rfind(|pair| !agree(*pair)).map(|pair| pair.map(Use::clone));
            let (is_alike, goes_on) = self.compare_ends(&ours.end, &theirs.end);
            match wrong {
                Some(uses) if is_alike => return Parting::Value(uses),
                _ if goes_on => {}
                _ => return self.failing_operand(ours).map_or(Parting::Path(stretches), Parting::Value),
            }
        }
    }

    fn next_stretch(&mut self, side: usize) -> Stretch {
        let (run, cuts) = (&mut self.runs[side], &self.cuts[side]);
        let is_shared =
            |run: &Recorder<'_>| run.machine.depth() == 0 || cuts.at_call(run.machine.frame().function());
        let mut acts = Vec::new();
        loop {
            let was_shared = is_shared(run);
            let Step { outcome, record } = run.step();
            let is_watched =
                self.watched.is_some_and(|watched| watched[side] == (record.function, record.site));
            let is_test = matches!(run.op(&record), Some(Op::Branch { .. } | Op::Select { .. }));
            let is_store = matches!(outcome, Ok(Event::Ran)) && run.changes_object(&record);
            if (is_watched || is_test || is_store) && was_shared && acts.len() < MOST_ACTS {
                acts.push(Rc::clone(&record));
            }
            let mut passed = Vec::new();
            let end = match outcome {
                Ok(Event::Took(edge)) if was_shared && cuts.at_edge(record.function, edge) => {
                    End::Turn((record.function, edge.to))
                }
                Ok(Event::Entered) if is_shared(run) => {
                    passed = arguments(run);
                    End::Call(run.machine.frame().analysis().function.name.node.clone())
                }
                Ok(Event::Returned) if was_shared => End::Return,
                Ok(Event::Acted) if let Some(effect) = run.machine.take_effect() => {
                    End::Seen(Happening::Effect(effect))
                }
                Ok(_) => continue,
                Err(ending) => End::Seen(Happening::End(ending)),
            };
            if matches!(end, End::Return | End::Seen(_)) {
                passed = record.uses();
            }
            run.moment = Moment { stretch: run.moment.stretch + 1, tests: 0 };
            return Stretch { acts, end, last: record, passed };
        }
    }

    /// Whether two ends are of one kind, and whether both runs go on alike after them.
    fn compare_ends(&mut self, ours: &End, theirs: &End) -> (bool, bool) {
        let is_same = match (ours, theirs) {
            (&End::Turn(ours), &End::Turn(theirs)) => {
                *self.loops[0].entry(ours).or_insert(theirs) == theirs
                    && *self.loops[1].entry(theirs).or_insert(ours) == ours
            }
            (End::Call(ours), End::Call(theirs)) => ours == theirs,
            (End::Return, End::Return) => true,
            (End::Seen(Happening::Effect(ours)), End::Seen(Happening::Effect(theirs))) => {
                return (true, ours == theirs);
            }
            (End::Seen(ours @ Happening::End(_)), End::Seen(theirs @ Happening::End(_))) => {
                return (ours.halt().is_none() && theirs.halt().is_none(), false);
            }
            _ => false,
        };
        (is_same, is_same)
    }

    /// Finds an act of the reference that the suspect has not repeated, but has done with another value.
    ///
    /// A compiler may test a condition twice, or drop a test whose outcome it knows.
    fn differing_act(&self, ours: &Stretch, theirs: &Stretch) -> Option<[Use; 2]> {
        let acts = |side: usize, stretch: &Stretch| -> Vec<Act<'a>> {
            stretch.acts.iter().filter_map(|record| Act::new(&self.runs[side], record)).collect()
        };
        let (ours, theirs) = (acts(0, ours), acts(1, theirs));
        let is_alone = |act: &Act<'_>, others: &[Act<'_>]| !others.iter().any(|other| other.repeats(act));
        let spare: Vec<_> = ours.iter().filter(|act| is_alone(act, &theirs)).collect();
        let mut missed = theirs.iter().filter(|act| is_alone(act, &ours));
        missed.find_map(|act| spare.iter().find_map(|ours| ours.parts_from(act)))
    }

    /// If the suspect has stopped at an operation that the reference has got past: the operand that differs.
    fn failing_operand(&self, ours: &Stretch) -> Option<[Use; 2]> {
        let End::Seen(happening) = &ours.end else { return None };
        happening.halt().filter(|halt| halt.cause.is_run_time_error())?;
        let failed = self.runs[0].operation(&ours.last)?;
        let done = |side: usize| {
            let run = &self.runs[side];
            run.stretch(ours.last.moment.stretch).filter_map(|record| run.operation(record))
        };
        let is_its_twin = |theirs: &Operation<'_>| {
            failed.may_be(theirs)
                && (failed.uses.len() == 1 || failed.shares_an_operand_with(theirs))
                && !done(0).any(|ours| ours.repeats(theirs))
        };
        failed.difference(&done(1).find(is_its_twin)?)
    }
}

/// The arguments that the source passes to the function just entered: `me` and as many as its `/N` says.
fn arguments(run: &mut Recorder<'_>) -> Vec<Use> {
    let function = &run.machine.frame().analysis().function;
    let count = split_arity(&function.name.node).1.map_or(usize::MAX, |count| count.saturating_add(1));
    let params: Vec<_> =
        function.params.iter().take(count).filter_map(|param| run.current(param.id)).collect();
    params.iter().flat_map(Record::uses).collect()
}
