//! Takes one pair of functions through ever dearer attempts to prove it, and to refute it.

use rustc_hash::FxHashSet;

use super::Verdict;
use super::behaviour::Outline;
use super::budget::Budget;
use super::callees::Callees;
use super::judge::Effort;
use super::obstacle::{Obstacle, Side};
use super::proof::{Attempt, attempt};
use super::sides::Sides;
use super::witness::{Input, Pair, Search, Trial, solved_integers};

/// The steps of each stage. Those of the first two grow with the function, since their work does.
const TERM_STEPS_FOR_A_VALUE: u64 = 2000;
const STRUCTURE_STEPS: u64 = 3_000_000;
const ARITHMETIC_STEPS: u64 = 6_000_000;
const INVARIANT_STEPS: u64 = 20_000_000;
const SEED_STEPS: u64 = 2_000_000;
const SHORT_SEARCH_STEPS: u64 = 150_000;
const LONG_SEARCH_STEPS: u64 = 3_000_000;

/// The most steps for which a function without inputs is run.
const WHOLE_RUN_STEPS: u64 = 8_000_000;

pub struct Case<'a> {
    sides: &'a Sides<'a>,
    callees: &'a Callees<'a>,
    is_wanted: &'a dyn Fn() -> bool,
    outlines: Result<[Outline<'a>; 2], Obstacle>,
    /// What the first attempt has left for the others.
    first: Option<Attempt>,
    /// Where the best attempt so far has stuck.
    obstacle: Obstacle,
}

impl<'a> Case<'a> {
    pub fn new(sides: &'a Sides<'a>, callees: &'a Callees<'a>, is_wanted: &'a dyn Fn() -> bool) -> Self {
        let outlines = Outline::new(Side::Reference, sides.analyses(), callees)
            .and_then(|first| Ok([first, Outline::new(Side::Compiled, sides.analyses(), callees)?]));
        let obstacle = outlines.as_ref().err().cloned().unwrap_or(Obstacle::Budget);
        Self { sides, callees, is_wanted, outlines, first: None, obstacle }
    }

    /// Efforts must be tried in order.
    pub fn is_proved(&mut self, effort: Effort) -> bool {
        let Ok(outlines) = &self.outlines else { return false };
        let values: usize = self.sides.analyses().iter().map(|analysis| analysis.defs.count() + 16).sum();
        let steps = match effort {
            Effort::Terms => values as u64 * TERM_STEPS_FOR_A_VALUE,
            Effort::Structure => values as u64 * TERM_STEPS_FOR_A_VALUE + STRUCTURE_STEPS,
            Effort::Arithmetic => ARITHMETIC_STEPS,
            Effort::Invariants if outlines[0].analysis.loops.headers().is_empty() => return false,
            Effort::Invariants => INVARIANT_STEPS,
        };
        let varying = self.first.as_ref().map_or(&[][..], |first| &first.paired);
        let budget = Budget::new(steps, self.is_wanted);
        let Ok(attempt) = attempt(outlines, self.callees, effort, varying, &budget) else {
            // The first attempt is too weak for its obstacle to tell anything.
            if effort == Effort::Structure {
                self.obstacle = Obstacle::Budget;
            }
            return false;
        };
        let Some(obstacle) = attempt.obstacle.clone() else { return true };
        self.obstacle = obstacle;
        self.first.get_or_insert(attempt);
        false
    }

    /// A run takes the callees to be right, so their proofs must not rest on this one.
    fn calls_only_below(&self) -> bool {
        let (Sides { module, position, .. }, [reference, compiled]) = (self.sides, self.sides.analyses());
        let below: FxHashSet<_> = module.reached_from([reference; 2]).into_iter().collect();
        !below.contains(position) && module.called_by(compiled).all(|callee| below.contains(&callee))
    }

    /// Goes on after the first attempt. `reached` are the positions of the functions that the two can call.
    pub fn decide(mut self, reached: &[usize]) -> Verdict {
        if self.is_proved(Effort::Structure) {
            return Verdict::Proved;
        }
        let (Sides { module, .. }, analyses) = (self.sides, self.sides.analyses());
        let pair = Pair::new(self.sides);
        let mut has_inputs = true;
        if analyses[0].function.params.is_empty() {
            match pair.run(&Input::default(), WHOLE_RUN_STEPS, false, &mut |_, _, _| {}).0 {
                Trial::Agree { is_whole: true, has_inputs: false, gives_object: false }
                    if self.calls_only_below() =>
                {
                    return Verdict::Proved;
                }
                Trial::Differ { witness, .. } => return Verdict::Differs(witness),
                Trial::Agree { has_inputs: true, .. } => {}
                Trial::Agree { .. } | Trial::Unclear => has_inputs = false,
            }
        }
        let functions = analyses.into_iter().chain(reached.iter().map(|&callee| module.functions[callee]));
        let mut search = Search::new(&pair, module, &functions.collect::<Vec<_>>());
        let is_wanted = self.is_wanted;
        let budget = |steps: u64| Budget::new(if has_inputs { steps } else { 0 }, is_wanted);
        if let Some(witness) = search.run(&budget(SHORT_SEARCH_STEPS)) {
            return Verdict::Differs(witness);
        }
        if self.is_proved(Effort::Arithmetic) {
            return Verdict::Proved;
        }
        if let Some(first) = &mut self.first {
            search.add_solutions(solved_integers(&mut first.terms, &budget(SEED_STEPS)).unwrap_or_default());
        }
        // Where all else is proved, there is little left to find.
        let is_nearly_proved = matches!(self.obstacle, Obstacle::MayStop(_));
        if let Some(witness) =
            search.run(&budget(if is_nearly_proved { SHORT_SEARCH_STEPS } else { LONG_SEARCH_STEPS }))
        {
            return Verdict::Differs(witness);
        }
        if self.is_proved(Effort::Invariants) { Verdict::Proved } else { Verdict::Unknown(self.obstacle) }
    }
}
