//! Moves a run from one stop to the next, a slice at a time, so that its user can be heard meanwhile.

use anyhow::{Context as _, Result};

use super::Point;
use super::atlas::{Atlas, Place};
use super::breakpoints::{Breakpoint, Breakpoints, Hit};
use super::companion::{Companion, Parting};
use super::debuggee::Debuggee;
use super::inspector::Inspector;
use super::motion::{Grain, Motion, Search};
use super::timeline::Timeline;
use crate::engine::runs::{self, Stopped};
use crate::run::explain::Cuts;
use crate::run::interpret::{Cause, Effect, Ending, Limits, Machine, Probe, Program};

const SLICE: u64 = 1 << 18;

pub enum Stop {
    Entry,
    Step,
    Pause,
    Breakpoint(Vec<Hit>),
    /// The program and its reference part here.
    Parting(String),
    /// The next step fails. The `report` is given the first time only.
    Error {
        message: String,
        report: Option<String>,
    },
    Ended {
        status: u8,
        result: Option<String>,
    },
}

enum Journey {
    /// With the least depth since it began.
    Forward(Motion, usize),
    Backward(Search),
}

pub struct Debugger<'a> {
    debuggee: &'a Debuggee,
    program: &'a Program<'a>,
    pub atlas: Atlas<'a>,
    timeline: Timeline<'a>,
    breakpoints: Breakpoints,
    companion: Option<Companion<'a>>,
    parting: Option<Parting>,
    journey: Option<Journey>,
    /// The step at which the first statement begins.
    entry: u64,
    has_reported_failure: bool,
    is_at_failure: bool,
    pub remarks: String,
}

impl<'a> Debugger<'a> {
    /// The programs are those of the debuggee and of its reference. `perform` gets each effect once.
    pub fn new(
        debuggee: &'a Debuggee,
        (program, other): (&'a Program<'a>, Option<&'a Program<'a>>),
        perform: impl FnMut(Effect) + 'a,
    ) -> Result<Self> {
        let (mut cuts, mut companion, mut parting, mut remarks) =
            (None, None, None, debuggee.remarks.clone());
        if let Some((reference, other)) = debuggee.reference().zip(other) {
            let [ours, theirs] = Cuts::of([program, other]);
            let beside = companion.insert(Companion::new(reference, other, &debuggee.inputs, theirs)?);
            let (found, report) = beside.find_parting(debuggee, reference)?;
            (cuts, parting, remarks) = (Some(ours), found, remarks + &report);
        }
        let timeline =
            Timeline::new(program, &debuggee.inputs, cuts, perform).context("there is nothing to run")?;
        let atlas = Atlas::new(debuggee, &program.functions);
        let breakpoints = Breakpoints::none(&atlas);
        let (journey, entry, has_reported_failure, is_at_failure) = Default::default();
        Ok(Self {
            debuggee,
            program,
            atlas,
            timeline,
            breakpoints,
            companion,
            parting,
            journey,
            entry,
            has_reported_failure,
            is_at_failure,
            remarks,
        })
    }

    /// Says where each has come to lie, or why it is nowhere.
    pub fn set_breakpoints(&mut self, wanted: &[Breakpoint]) -> Vec<Result<Place, String>> {
        let places = self.breakpoints.replace(&self.atlas, wanted, self.timeline.step());
        if self.breakpoints.count_hits() {
            self.timeline.forget_future();
        }
        places
    }

    /// Comes once, before any motion. Gives the stop if there is one before the program gets going.
    pub fn start(&mut self, stops_on_entry: bool) -> Option<Stop> {
        let run = &mut self.timeline.now;
        let hits = self.breakpoints.reached(&run.machine, &mut run.trail, Probe(self.program.index));
        let first = self.atlas.first_point(run.machine.frame().function());
        self.entry = first.map_or(0, |point| self.steps_to(point));
        self.timeline.forget_future();
        if let Some(stop) = hits.map(Stop::Breakpoint).or_else(|| self.parting_at(0)) {
            return Some(self.arrive(stop));
        }
        if stops_on_entry {
            self.seek(self.entry);
            return Some(self.arrive(Stop::Entry));
        }
        self.begin(Motion::Continue);
        None
    }

    /// A function's first statement lies on a straight way, on which there are only copies and constants.
    fn steps_to(&self, point: Point) -> u64 {
        let mut machine = self.timeline.now.machine.duplicate().0;
        let is_there = |it: &Machine<'_>| (it.frame().function(), it.frame().site()) == point;
        while !is_there(&machine) {
            if machine.step().is_err() || machine.depth() > 0 {
                return 0;
            }
        }
        machine.steps()
    }

    /// Runs past all breakpoints, to where the two programs part.
    pub fn start_at_parting(&mut self) -> Option<Stop> {
        let Some(step) = self.parting.as_ref().map(|parting| parting.step) else { return self.start(true) };
        self.start(true);
        self.seek(step);
        self.parting_at(step).map(|stop| self.arrive(stop))
    }

    pub fn is_moving(&self) -> bool {
        self.journey.is_some()
    }

    pub fn begin(&mut self, motion: Motion) {
        let (now, depth) = (self.timeline.step(), self.timeline.now.machine.depth());
        let grain = match motion {
            Motion::Back(grain) => Some(grain),
            Motion::ReverseContinue => None,
            Motion::Continue | Motion::In(_) | Motion::Over(_) | Motion::Out => {
                self.journey = Some(Journey::Forward(motion, depth));
                return;
            }
        };
        let last = now.saturating_sub(1);
        let start = self.rewind_before(last);
        self.journey = Some(Journey::Backward(Search::new(grain, start, last, depth)));
    }

    /// Gives the stop, if the motion has come to one.
    pub fn proceed(&mut self) -> Option<Stop> {
        let stop = match self.journey.take()? {
            Journey::Forward(motion, floor) => self.forward(motion, floor),
            Journey::Backward(search) => self.backward(search),
        };
        stop.map(|stop| self.arrive(stop))
    }

    pub fn pause(&mut self) -> Option<Stop> {
        match self.journey.take()? {
            Journey::Backward(search) => self.seek(search.last),
            Journey::Forward(..) => {}
        }
        Some(self.arrive(Stop::Pause))
    }

    pub fn inspector(&self) -> Inspector<'_, 'a> {
        Inspector::new(&self.atlas, &self.timeline.now, self.companion.as_ref())
    }

    fn arrive(&mut self, stop: Stop) -> Stop {
        self.is_at_failure = matches!(stop, Stop::Error { .. });
        if !matches!(stop, Stop::Ended { .. }) {
            self.companion.iter_mut().for_each(|companion| companion.follow(&self.timeline.now));
        }
        stop
    }

    fn parting_at(&self, step: u64) -> Option<Stop> {
        let parting = self.parting.as_ref().filter(|parting| parting.step == step);
        parting.map(|parting| Stop::Parting(parting.message.clone()))
    }

    fn forward(&mut self, motion: Motion, mut floor: usize) -> Option<Stop> {
        let Self { atlas, breakpoints, timeline, .. } = self;
        let (now, probe, mut hits) = (timeline.step(), Probe(self.program.index), None);
        let parting = self.parting.as_ref().map(|parting| parting.step).filter(|&step| step > now);
        let until = parting.unwrap_or(u64::MAX).min(now + SLICE);
        let outcome = match motion {
            Motion::Continue => timeline.advance(until, |machine, trail| {
                breakpoints.reached(machine, trail, probe).map(|found| hits = Some(found)).is_some()
            }),
            Motion::In(_) | Motion::Over(_) | Motion::Out | Motion::Back(_) | Motion::ReverseContinue => {
                timeline.advance(until, |machine, trail| {
                    hits = breakpoints.reached(machine, trail, probe);
                    hits.is_some() || motion.ends_at(atlas, machine, &mut floor)
                })
            }
        };
        match outcome {
            Err(ending) => Some(self.end(&ending)),
            Ok(has_stopped) => {
                let stop = self.parting_at(self.timeline.step()).or(hits.map(Stop::Breakpoint));
                let stop = stop.or(has_stopped.then_some(Stop::Step));
                self.journey = stop.is_none().then_some(Journey::Forward(motion, floor));
                stop
            }
        }
    }

    /// A failure is stopped at first. To go on from there is to end.
    fn end(&mut self, ending: &Ending) -> Stop {
        let (Debuggee { subject, inputs, .. }, program) = (self.debuggee, self.program);
        let Some(halt) = ending.halt().filter(|_| !self.is_at_failure) else {
            let (status, result) = runs::conclusion(ending, inputs);
            return Stop::Ended { status, result };
        };
        let report = (!std::mem::replace(&mut self.has_reported_failure, true)).then(|| {
            let stopped = Stopped { module: &subject.module, program, limits: Limits::DEFAULT, inputs, halt };
            let needs_runtime = matches!(halt.cause, Cause::NeedsRuntime(_));
            subject.report_stop(
                &stopped,
                needs_runtime.then_some("an executable with `-g` can be debugged in gdb"),
            )
        });
        self.seek(halt.steps - 1);
        Stop::Error { message: halt.cause.message(), report }
    }

    fn backward(&mut self, mut search: Search) -> Option<Stop> {
        let Self { atlas, breakpoints, timeline, parting, .. } = self;
        let (until, probe) = (search.last.min(timeline.step() + SLICE), Probe(self.program.index));
        let replayed = timeline.advance(until, |machine, trail| {
            let hits = breakpoints.reached(machine, trail, probe).map(Stop::Breakpoint);
            let parting = parting.as_ref().filter(|parting| parting.step == machine.steps());
            search.see(atlas, machine, parting.map(|it| Stop::Parting(it.message.clone())).or(hits));
            false
        });
        if let Err(ending) = replayed {
            return Some(self.end(&ending));
        }
        if until == search.last {
            if let Some((step, stop)) = search.found() {
                self.seek(step);
                return Some(stop);
            }
            if search.start == 0 {
                self.seek(if search.grain == Some(Grain::Instruction) { 0 } else { self.entry });
                return Some(Stop::Entry);
            }
            search = search.earlier(self.rewind_before(search.start));
        }
        self.journey = Some(Journey::Backward(search));
        None
    }

    /// Goes to the latest checkpoint before `step`, or else to the start, and says where that is.
    fn rewind_before(&mut self, step: u64) -> u64 {
        self.timeline.rewind(|run| run.machine.steps() < step);
        self.timeline.step()
    }

    /// `step` is one that the run is known to reach.
    fn seek(&mut self, step: u64) {
        if self.timeline.step() > step {
            self.rewind_before(step + 1);
        }
        let probe = Probe(self.program.index);
        _ = self.timeline.advance(step, |machine, trail| {
            self.breakpoints.reached(machine, trail, probe);
            false
        });
    }
}
