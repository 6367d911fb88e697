//! Decides claims about the steps of the reference, with as much effort as is allowed.

use super::behaviour::Behaviour;
use super::budget::{Budget, Spent};
use super::solver::{Answer, Solver};
use super::terms::{Symbol, Term, Terms};
use crate::mir::Kinds;

/// Each is tried only if those before it have failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Values are equal if they are one term.
    Terms,
    /// The solver follows conditions, and knows of operators only that equal operands give equal results.
    Structure,
    /// It also knows kinds, and integers bit by bit.
    Arithmetic,
    /// It is also given what loops keep true.
    Invariants,
}

pub struct Judge<'a> {
    pub effort: Effort,
    pub terms: &'a mut Terms,
    reference: &'a Behaviour,
    /// What may be assumed after each of these steps.
    pub assumed: Vec<(usize, Term)>,
    /// Empty until it is needed.
    unfailing: Vec<Term>,
    solver: Option<Solver>,
    budget: &'a Budget<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(
        effort: Effort,
        terms: &'a mut Terms,
        reference: &'a Behaviour,
        budget: &'a Budget<'a>,
    ) -> Self {
        Self { effort, terms, reference, assumed: Vec::new(), unfailing: Vec::new(), solver: None, budget }
    }

    pub fn are_same(&mut self, step: usize, one: Term, other: Term) -> Result<bool, Spent> {
        if one == other || self.effort == Effort::Terms {
            return Ok(one == other);
        }
        let claim = self.terms.same(one, other);
        self.holds(step, claim)
    }

    pub fn is_integer(&mut self, step: usize, value: Term) -> Result<bool, Spent> {
        let claim = self.terms.is_kind(value, Kinds::INTEGER);
        Ok(claim != Term::FALSE && self.holds(step, claim)?)
    }

    /// Whether the claim is shown to be true of every run in which the reference comes to this step.
    pub fn holds(&mut self, step: usize, claim: Term) -> Result<bool, Spent> {
        if claim == Term::TRUE || self.effort == Effort::Terms {
            return Ok(claim == Term::TRUE);
        }
        if self.unfailing.is_empty() {
            self.unfailing = unfailing(self.terms, self.reference, &self.assumed);
        }
        let goal = [(self.unfailing[step], true), (self.reference.steps[step].reach, true), (claim, false)];
        let solver = self.solver.get_or_insert_with(|| Solver::new(self.effort >= Effort::Arithmetic));
        Ok(solver.solve(self.terms, &goal, self.budget)? == Answer::Never)
    }

    /// Whether a condition is true in the run that has just kept a claim from holding.
    pub fn is_true_in_counterexample(&self, condition: Term) -> bool {
        condition == Term::TRUE || self.solver.as_ref().is_some_and(|solver| solver.is_true(condition))
    }
}

/// For each step, the condition that no check before it has failed, and that what is assumed after those holds.
pub fn unfailing(terms: &mut Terms, behaviour: &Behaviour, assumed: &[(usize, Term)]) -> Vec<Term> {
    let mut so_far = Term::TRUE;
    let before_each = behaviour.steps.iter().enumerate().map(|(at, step)| {
        let before = so_far;
        let assumed = assumed.iter().filter(|&&(after, _)| after == at).map(|&(_, condition)| condition);
        for condition in step.needs.into_iter().chain(assumed) {
            let holds = terms.apply(Symbol::Choice, &[step.reach, condition, Term::TRUE]);
            so_far = terms.apply(Symbol::Both, &[so_far, holds]);
        }
        before
    });
    before_each.collect()
}
