//! Decides whether conditions can hold together.
//!
//! The SAT solver first gets only their logic. Each solution is then checked against what terms mean,
//! and what it violates is added, as in de Moura and Rueß ("Lemmas on Demand", 2002). Only true lemmas
//! are ever added, so `Never` can be trusted. `Perhaps` cannot, and nothing rests on it.

mod circuit;
mod integers;
mod lemmas;
mod strings;
mod words;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, Spent};
use super::terms::{Symbol, Term, Terms};
use crate::mir::Kinds;
use circuit::{Bit, Circuit};
use words::Word;

/// One search gives up after this many conflicts.
const MOST_CONFLICTS: u64 = 4000;
/// A search cannot be stopped by its steps, so a conflict is reckoned to cost one for this many bits of the circuit.
const BITS_FOR_A_STEP: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Never,
    Perhaps,
}

pub struct Solver {
    circuit: Circuit,
    knows_arithmetic: bool,
    /// For a condition, whether it is `true`.
    truths: FxHashMap<Term, Bit>,
    /// The terms in which every choice has a bit for its condition.
    included: FxHashSet<Term>,
    words: FxHashMap<Term, Word>,
    /// The terms whose words follow from those of their arguments.
    defined: FxHashSet<Term>,
    /// For two terms, the lower first, whether they are the same.
    equalities: FxHashMap<[Term; 2], Bit>,
    /// The equalities that have been tied to the words.
    linked: FxHashSet<[Term; 2]>,
    /// The lengths and substrings that have been defined, by their receiver.
    string_calls: FxHashMap<Term, Vec<Term>>,
}

impl Solver {
    pub fn new(knows_arithmetic: bool) -> Self {
        let (truths, included, words, defined, equalities, linked, string_calls) = Default::default();
        Self {
            circuit: Circuit::new(),
            knows_arithmetic,
            truths,
            included,
            words,
            defined,
            equalities,
            linked,
            string_calls,
        }
    }

    /// Whether each condition of the goal can be true or not, as it says.
    pub fn solve(
        &mut self,
        terms: &Terms,
        goal: &[(Term, bool)],
        budget: &Budget<'_>,
    ) -> Result<Answer, Spent> {
        let mut wanted = Vec::new();
        for &(condition, is_true) in goal {
            let truth = self.include(terms, condition);
            wanted.push(if is_true { truth } else { !truth });
        }
        loop {
            budget.spend(self.circuit.take_steps() + terms.count() as u64 / 4)?;
            let affordable = budget.left() / self.circuit.bits().div_ceil(BITS_FOR_A_STEP);
            let is_possible = self.circuit.solve(&wanted, affordable.clamp(1, MOST_CONFLICTS));
            budget.spend(self.circuit.take_steps())?;
            match is_possible {
                Some(false) => return Ok(Answer::Never),
                Some(true) if self.refute_solution(terms, goal, budget)? => {}
                Some(true) | None => return Ok(Answer::Perhaps),
            }
        }
    }

    /// Whether a condition holds in the last solution.
    pub fn is_true(&self, condition: Term) -> bool {
        self.truths.get(&condition).is_some_and(|&truth| self.circuit.is_set(truth))
    }

    /// A term's value in the last solution, if that is an integer.
    pub fn integer(&self, term: Term) -> Option<i64> {
        let (tag, number) = self.circuit.value(self.words.get(&term)?);
        (Some(tag as u64) == Kinds::INTEGER.tag()).then_some(number)
    }

    /// Gives a bit to a condition, and to every condition in it.
    fn include(&mut self, terms: &Terms, condition: Term) -> Bit {
        let (mut pending, mut conditions) = (vec![(condition, true)], Vec::new());
        let mut found = FxHashSet::default();
        while let Some((term, is_condition)) = pending.pop() {
            let is_new_condition = is_condition && !self.truths.contains_key(&term) && found.insert(term);
            conditions.extend(is_new_condition.then_some(term));
            if self.included.insert(term) || is_new_condition {
                let symbol = terms.symbol(term);
                pending.extend(terms.arguments(term).iter().enumerate().map(|(position, &argument)| {
                    let is_chosen = *symbol == Symbol::Choice && (position == 0 || is_condition);
                    (argument, is_chosen || *symbol == Symbol::Both)
                }));
            }
        }
        conditions.sort_unstable();
        for term in conditions {
            let of = |argument| self.truths[argument];
            let truth = match (terms.symbol(term), terms.arguments(term)) {
                (Symbol::Constant(_), _) => self.circuit.constant(term == Term::TRUE),
                (Symbol::Choice, [test, first, second]) => {
                    self.circuit.choice(of(test), of(first), of(second))
                }
                (Symbol::Both, [one, other]) => self.circuit.and(of(one), of(other)),
                (Symbol::Same, &[one, other]) => self.equality(one, other),
                _ => self.circuit.fresh(),
            };
            self.truths.insert(term, truth);
            self.tie_truth_to_word(term);
        }
        self.truths[&condition]
    }

    fn equality(&mut self, one: Term, other: Term) -> Bit {
        if one == other {
            return self.circuit.always;
        }
        *self.equalities.entry([one.min(other), one.max(other)]).or_insert_with(|| self.circuit.fresh())
    }

    fn word(&mut self, terms: &Terms, term: Term) -> Word {
        if let Some(&word) = self.words.get(&term) {
            return word;
        }
        let word = match terms.as_constant(term) {
            Some(constant) => self.circuit.constant_word(constant, term.index()),
            None => self.circuit.any_word(terms.symbol(term).certain_kinds()),
        };
        self.words.insert(term, word);
        self.tie_truth_to_word(term);
        word
    }

    /// Makes a term's word follow from those of its arguments.
    fn define(&mut self, terms: &Terms, term: Term) {
        let values = terms.arguments(term).iter().filter(|&&argument| !terms.is_history(argument));
        if let Some([condition, first, second]) = terms.as_choice(term) {
            let arms = [first, second].map(|arm| self.word(terms, arm));
            let chosen = self.circuit.chosen_word(self.truths[&condition], &arms[0], &arms[1]);
            let word = *self.words.entry(term).or_insert(chosen);
            self.circuit.require_same(self.circuit.always, &word, &chosen);
            self.tie_truth_to_word(term);
        } else {
            let operands: Vec<_> = values.map(|&argument| self.word(terms, argument)).collect();
            let result = self.word(terms, term);
            self.circuit.define(terms.symbol(term), &operands, &result);
            self.define_string(terms, term);
        }
    }

    fn tie_truth_to_word(&mut self, term: Term) {
        if let (Some(&truth), Some(word)) = (self.truths.get(&term), self.words.get(&term)) {
            let is_true = self.circuit.is_true(word);
            self.circuit.require_equal(self.circuit.always, truth, is_true);
        }
    }
}
