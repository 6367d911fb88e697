//! One program's run, which can be taken to any of its steps.

use super::checkpoints::{Checkpoints, Run};
use super::trail::Trail;
use crate::run::explain::Cuts;
use crate::run::interpret::{Effect, Ending, Event, Inputs, Limits, Machine, Program};

pub struct Timeline<'a> {
    pub now: Run<'a>,
    checkpoints: Checkpoints<'a>,
    /// Only for a run that has another beside it.
    cuts: Option<Cuts<'a>>,
    /// The last step whose effect has been performed.
    last_effect: u64,
    perform: Box<dyn FnMut(Effect) + 'a>,
}

impl<'a> Timeline<'a> {
    /// Nothing if the program lacks the function at which it is to start.
    pub fn new(
        program: &'a Program<'a>,
        inputs: &'a Inputs,
        cuts: Option<Cuts<'a>>,
        perform: impl FnMut(Effect) + 'a,
    ) -> Option<Self> {
        // A person can pause what does not end.
        let mut machine = Machine::new(program, Limits { steps: u64::MAX, ..Limits::DEFAULT }, inputs)?;
        machine.keeps_dead_values = true;
        let now = Run { trail: Trail::new(&machine), machine };
        Some(Self {
            checkpoints: Checkpoints::new(&now),
            now,
            cuts,
            last_effect: 0,
            perform: Box::new(perform),
        })
    }

    pub fn step(&self) -> u64 {
        self.now.machine.steps()
    }

    /// Runs to the step `until`, or to the first after which `stops` says so, and tells whether it did.
    ///
    /// After an ending the run is of no use, until it has been `rewound`.
    #[inline]
    pub fn advance(
        &mut self,
        until: u64,
        mut stops: impl FnMut(&Machine<'a>, &mut Trail) -> bool,
    ) -> Result<bool, Ending> {
        let mut has_stopped = false;
        while !has_stopped && self.step() < until {
            let visit = self.checkpoints.next_visit(self.step());
            let (Run { machine, trail }, bound) = (&mut self.now, until.min(visit));
            machine.run_until(|machine, event| {
                trail.follow(machine, event, self.cuts.as_ref());
                if let Event::Acted = event
                    && let Some(effect) = machine.take_effect()
                    && machine.steps() > self.last_effect
                {
                    self.last_effect = machine.steps();
                    (self.perform)(effect);
                }
                has_stopped = stops(machine, trail);
                has_stopped || machine.steps() >= bound
            })?;
            if self.step() == visit {
                self.checkpoints.visit(&self.now);
            }
        }
        Ok(has_stopped)
    }

    /// Goes to the latest checkpoint of which `is_early` holds, or else to the start.
    pub fn rewind(&mut self, is_early: impl Fn(&Run<'a>) -> bool) {
        let Run { machine, trail } = self.checkpoints.latest(is_early);
        self.now = Run { machine: machine.duplicate().0, trail: trail.clone() };
    }

    pub fn forget_future(&mut self) {
        self.checkpoints.forget_after(&self.now);
    }
}
