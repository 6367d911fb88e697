//! The ways to move through a run, and what each is looking for.

use super::atlas::Atlas;
use super::debugger::Stop;
use crate::run::interpret::Machine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Continue,
    In(Grain),
    Over(Grain),
    Out,
    /// The reverse of `Over`.
    Back(Grain),
    ReverseContinue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    Statement,
    Instruction,
}

impl Motion {
    /// For one that goes forward. `floor` is the least depth since it began.
    pub(super) fn ends_at(self, atlas: &Atlas<'_>, machine: &Machine<'_>, floor: &mut usize) -> bool {
        let has_returned = machine.depth() < *floor;
        *floor = machine.depth().min(*floor);
        match self {
            Motion::In(grain) => grain.begins_at(atlas, machine),
            Motion::Over(grain) => machine.depth() == *floor && grain.begins_at(atlas, machine),
            Motion::Out => has_returned,
            Motion::Continue | Motion::Back(_) | Motion::ReverseContinue => false,
        }
    }
}

impl Grain {
    fn begins_at(self, atlas: &Atlas<'_>, machine: &Machine<'_>) -> bool {
        self == Grain::Instruction
            || atlas.begins_statement((machine.frame().function(), machine.frame().site()))
    }
}

/// A search for the latest stop before some step. It runs forward through one part of the past after another.
pub struct Search {
    /// Without one, only breakpoints count.
    pub grain: Option<Grain>,
    /// The part is the steps after `start`, up to and with `last`.
    pub start: u64,
    pub last: u64,
    /// The least depth that the run has had since the part.
    floor: usize,
    /// The same within the part.
    floor_within: usize,
    /// For each call that is still in progress, its depth and the step at which its last statement began.
    beginnings: Vec<(usize, u64)>,
    breakpoint: Option<(u64, Stop)>,
}

impl Search {
    pub fn new(grain: Option<Grain>, start: u64, last: u64, floor: usize) -> Self {
        Self { grain, start, last, floor, floor_within: floor, beginnings: Vec::new(), breakpoint: None }
    }

    pub fn see(&mut self, atlas: &Atlas<'_>, machine: &Machine<'_>, stop: Option<Stop>) {
        if let Some(stop) = stop {
            self.breakpoint = Some((machine.steps(), stop));
        }
        let (Some(grain), depth) = (self.grain, machine.depth()) else { return };
        self.floor_within = self.floor_within.min(depth);
        let begins = grain.begins_at(atlas, machine);
        while self.beginnings.pop_if(|&mut (at, _)| at > depth || begins && at == depth).is_some() {}
        self.beginnings.extend(begins.then_some((depth, machine.steps())));
    }

    /// Once all of the part has been seen.
    pub fn found(&mut self) -> Option<(u64, Stop)> {
        let beginning = self.beginnings.iter().rfind(|&&(depth, _)| depth <= self.floor);
        let beginning = beginning.map(|&(_, step)| (step, Stop::Step));
        beginning.into_iter().chain(self.breakpoint.take()).max_by_key(|&(step, _)| step)
    }

    /// The search of the part before this one, which begins at `start`.
    pub fn earlier(&self, start: u64) -> Self {
        Self::new(self.grain, start, self.start, self.floor_within)
    }
}
