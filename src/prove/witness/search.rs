//! A search that keeps the inputs which take new edges, and follows the clues that they give.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Witness;
use super::clues::{Clue, clue};
use super::expected::expected_kinds;
use super::input::{Input, kind};
use super::mutate::Mutator;
use super::shrink::simpler;
use super::trial::{Difference, Pair, Trial};
use crate::analysis::Analysis;
use crate::mir::Kinds;
use crate::prove::budget::{Budget, Spent};
use crate::prove::module::Module;
use crate::run::interpret::{Argument, Event, Machine};

/// The most steps of the reference in one trial.
const TRIAL_STEPS: u64 = 20_000;

/// What a trial costs besides its steps.
const STEPS_FOR_A_TRIAL: u64 = 100;

/// How long the search goes on for a better witness, and then how long one is made smaller.
const GRACE_TRIALS: usize = 300;
const SHRINKING_STEPS: u64 = 400_000;

const MOST_CLUES: usize = 96;
const LARGEST_INPUT: usize = 400;

pub struct Search<'a> {
    pair: &'a Pair<'a>,
    mutator: Mutator<'a>,
    expected: Vec<Kinds>,
    /// The inputs that did something new, with their clues.
    kept: Vec<(Input, Vec<Clue>)>,
    /// Each edge that has been taken, with about how often in one run.
    seen: FxHashSet<(u64, u32)>,
    /// For each test that the solver has passed, the values of parameters.
    solutions: Vec<Vec<(usize, i64)>>,
    best: Option<(Quality, Witness)>,
}

/// How well a witness shows the fault. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Quality {
    is_plausible: bool,
    /// Whether the reference runs to its end.
    is_whole: bool,
}

impl<'a> Search<'a> {
    /// `functions` are the reference's, and then those whose literals may matter.
    pub fn new(pair: &'a Pair<'a>, module: &Module<'a>, functions: &[&Analysis]) -> Self {
        let expected = expected_kinds(module, functions[0]);
        let mutator = Mutator::new(functions, module.index, expected.clone());
        Self {
            pair,
            mutator,
            expected,
            kept: Vec::new(),
            seen: FxHashSet::default(),
            solutions: Vec::new(),
            best: None,
        }
    }

    pub fn add_solutions(&mut self, solutions: Vec<Vec<(usize, i64)>>) {
        self.mutator.learn(&solutions.iter().flatten().map(|&(_, number)| number).collect::<Vec<_>>());
        self.solutions = solutions;
    }

    /// Goes on from where it last stopped, until it has a witness or no steps left.
    pub fn run(&mut self, budget: &Budget<'_>) -> Option<Witness> {
        let mut grace = GRACE_TRIALS;
        while grace > 0
            && self.best.as_ref().is_none_or(|(quality, _)| !(quality.is_plausible && quality.is_whole))
        {
            grace -= usize::from(self.best.is_some());
            let input = self.next_input();
            if self.try_input(input, budget).is_err() {
                break;
            }
        }
        let (quality, witness) = self.best.take()?;
        Some(self.shrunk(quality, witness))
    }

    fn next_input(&mut self) -> Input {
        if self.kept.is_empty() || self.mutator.below(10) == 0 {
            return self.mutator.fresh();
        }
        // The later ones have mostly gone further.
        let position = self.mutator.below(self.kept.len()).max(self.mutator.below(self.kept.len()));
        let (input, clues) = &self.kept[position];
        let mut input = input.clone();
        for _ in 0..[1, 1, 1, 2, 2, 4][self.mutator.below(6)] {
            match self.mutator.below(8) {
                0 if !self.solutions.is_empty() => {
                    for &(position, number) in &self.solutions[self.mutator.below(self.solutions.len())] {
                        input.arguments[position] = Argument::Integer(number);
                    }
                }
                0..4 if !clues.is_empty() => {
                    let clue = &clues[self.mutator.below(clues.len())];
                    self.mutator.follow(clue, &mut input);
                }
                _ => self.mutator.mutate(&mut input),
            }
        }
        if input.size() > LARGEST_INPUT { self.mutator.fresh() } else { input }
    }

    fn try_input(&mut self, input: Input, budget: &Budget<'_>) -> Result<(), Spent> {
        let mut edges = FxHashMap::<u64, u32>::default();
        let mut count_edge = |is_compiled, machine: &Machine<'_>, event: Event<'_>| {
            if let Event::Took(edge) = event {
                let edge = (is_compiled, machine.frame().function() as u32, edge.from, edge.to);
                *edges.entry(FxBuildHasher.hash_one(edge)).or_default() += 1;
            }
        };
        // A long run seldom shows what a short one does not, and costs as much as many.
        let steps = if self.mutator.below(16) == 0 { TRIAL_STEPS } else { TRIAL_STEPS / 10 };
        let (trial, mut cost) = self.pair.run(&input, steps, true, &mut count_edge);
        let is_whole = matches!(trial, Trial::Agree { is_whole: true, .. });
        // A run that stops between two edges is known by how long it took.
        let ending = (u64::from(is_whole), if is_whole { 0 } else { cost.min(64) as u32 });
        let features = edges
            .into_iter()
            .map(|(edge, count)| (edge, if count < 4 { count } else { 2 + count.ilog2().min(4) }));
        let known = self.seen.len();
        self.seen.extend(features.chain([ending]));
        if self.seen.len() > known {
            self.kept.push((input.clone(), self.clues(&input)));
            cost *= 4;
        }
        if let Some((quality, hasty)) = self.graded(trial)
            && self.best.as_ref().is_none_or(|(best, _)| quality > *best)
        {
            let (confirmed, more) = self.confirmed(hasty);
            self.best = confirmed.or(self.best.take());
            cost += more;
        }
        budget.spend(cost + STEPS_FOR_A_TRIAL)
    }

    /// The last clues of the reference's run, since those are about what stopped it.
    fn clues(&self, input: &Input) -> Vec<Clue> {
        let mut clues = Vec::new();
        self.pair.run(input, TRIAL_STEPS / 10, true, &mut |is_compiled, machine, _| {
            if !is_compiled
                && let Some(clue) = clue(machine.frame())
                && !clues.contains(&clue)
            {
                clues.drain(..usize::from(clues.len() == MOST_CLUES));
                clues.push(clue);
            }
        });
        clues
    }

    /// An operator that refuses an argument of a kind that nobody would pass is no ground to accuse.
    fn graded(&self, trial: Trial) -> Option<(Quality, Witness)> {
        let Trial::Differ { witness, is_whole } = trial else { return None };
        let arguments = &witness.input.arguments;
        let is_plausible =
            arguments.iter().zip(&self.expected).all(|(argument, kinds)| kinds.may_be(kind(argument)));
        let is_flat = arguments.iter().all(|argument| kind(argument).may_be(Kinds::TESTABLE.or(Kinds::NULL)));
        let may_be_misuse = matches!(witness.difference, Difference::Stop { is_at_operator: true, .. });
        (!may_be_misuse || is_plausible && is_flat).then_some((Quality { is_plausible, is_whole }, witness))
    }

    /// Gives a function that seemed endless all the time that it may need.
    fn confirmed(&self, hasty: Witness) -> (Option<(Quality, Witness)>, u64) {
        let (trial, cost) = self.pair.run(&hasty.input, TRIAL_STEPS, false, &mut |_, _, _| {});
        (self.graded(trial), cost / 8)
    }

    fn shrunk(&self, mut quality: Quality, witness: Witness) -> Witness {
        let (mut smallest, mut cost) = (witness.clone(), 0);
        let mut tried = FxHashSet::default();
        while cost < SHRINKING_STEPS {
            let Some(simpler) = simpler(&smallest.input).find_map(|input| {
                if cost >= SHRINKING_STEPS || !tried.insert(format!("{input:?}")) {
                    return None;
                }
                let (trial, steps) =
                    self.pair.run(&input, witness.steps.max(TRIAL_STEPS / 10), true, &mut |_, _, _| {});
                cost += steps + STEPS_FOR_A_TRIAL;
                self.graded(trial).filter(|(own, _)| *own >= quality)
            }) else {
                break;
            };
            (quality, smallest) = simpler;
        }
        self.confirmed(smallest).0.map_or(witness, |(_, confirmed)| confirmed)
    }
}
