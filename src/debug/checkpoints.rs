//! Copies of a run as it was, many near the present and few far from it.

use super::trail::Trail;
use crate::run::interpret::Machine;

const MOST: usize = 64;
const MOST_BYTES: usize = 256 << 20;

/// About a millisecond of steps.
const LEAST_INTERVAL: u64 = 1 << 17;
/// So that copying a large heap takes a small part of the time.
const STEPS_FOR_A_COPIED_VALUE: u64 = 16;

pub struct Run<'a> {
    pub machine: Machine<'a>,
    pub trail: Trail,
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.machine.discard();
    }
}

/// In order. The first is the start of the run.
pub struct Checkpoints<'a>(Vec<Checkpoint<'a>>);

struct Checkpoint<'a> {
    run: Run<'a>,
    bytes: usize,
    /// How many steps are to pass before the next.
    interval: u64,
}

impl<'a> Checkpoints<'a> {
    pub fn new(start: &Run<'a>) -> Self {
        Self(vec![Checkpoint::of(start)])
    }

    /// The latest run of which `is_early` holds, or else the first. It must hold of all before that one too.
    pub fn latest(&self, is_early: impl Fn(&Run<'a>) -> bool) -> &Run<'a> {
        &self.0[self.0.partition_point(|it| is_early(&it.run)).saturating_sub(1)].run
    }

    /// The step after `now` at which to `visit`.
    pub fn next_visit(&self, now: u64) -> u64 {
        let later = self.0.partition_point(|it| it.step() <= now);
        let due = (self.0[later - 1].step() + self.0[later - 1].interval).max(now + 1);
        self.0.get(later).map_or(due, |next| due.min(next.step()))
    }

    pub fn visit(&mut self, run: &Run<'a>) {
        let Err(at) = self.0.binary_search_by_key(&run.machine.steps(), Checkpoint::step) else { return };
        self.0.insert(at, Checkpoint::of(run));
        while self.0.len() > MOST
            || self.0.len() > 2 && self.0.iter().map(|it| it.bytes).sum::<usize>() > MOST_BYTES
        {
            self.0.remove(self.least_missed(run.machine.steps()));
        }
    }

    /// Has `run` stand for its own step and all later ones, whose trails no longer hold.
    pub fn forget_after(&mut self, run: &Run<'a>) {
        self.0.retain(|it| it.step() < run.machine.steps());
        self.visit(run);
    }

    /// The one that leaves the smallest gap for its distance from `now`.
    fn least_missed(&self, now: u64) -> usize {
        let loss = |at: usize| {
            let gap = self.0.get(at + 1).unwrap_or(&self.0[at]).step() - self.0[at - 1].step();
            gap as f64 / self.0[at].step().abs_diff(now) as f64
        };
        (1..self.0.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).expect("there are more than two")
    }
}

impl<'a> Checkpoint<'a> {
    fn of(Run { machine, trail }: &Run<'a>) -> Self {
        let (machine, weight) = machine.duplicate();
        let interval = LEAST_INTERVAL.max(weight.values as u64 * STEPS_FOR_A_COPIED_VALUE);
        Self { bytes: weight.bytes() + trail.bytes(), interval, run: Run { machine, trail: trail.clone() } }
    }

    fn step(&self) -> u64 {
        self.run.machine.steps()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::interpret::{Inputs, Limits};
    use crate::testing::module;

    #[test]
    fn only_so_many_are_kept_and_most_of_them_are_recent() {
        let (module, inputs) =
            (module("bb0: br label bb1\nbb1: br label bb1"), Inputs::new(std::io::empty()));
        let program = module.interpreted();
        let machine = Machine::new(&program, Limits::DEFAULT, &inputs).unwrap();
        let mut run = Run { trail: Trail::new(&machine), machine };
        let mut checkpoints = Checkpoints::new(&run);
        for _ in 0..5000 {
            assert!(run.machine.step().is_ok());
            checkpoints.visit(&run);
        }
        let steps = Vec::from_iter(checkpoints.0.iter().map(Checkpoint::step));
        assert_eq!((steps.len(), steps[0], &steps[MOST - 2..]), (MOST, 0, &[4999, 5000][..]));
        assert!(steps[MOST / 2] > 4500, "{steps:?}");
    }
}
