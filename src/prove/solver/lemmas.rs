//! Finds where a solution gives two results to one computation, and forbids that.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Solver;
use crate::prove::budget::{Budget, Spent};
use crate::prove::terms::{Symbol, Term, Terms};

/// What a term is needed for. A value may be a condition too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Unused,
    Condition,
    Value,
}

/// For each term that the solution depends on, the first term that it takes for the same.
type Classes = Vec<Term>;

/// Two terms that must be the same, and that the solution tells apart.
type Clash = [Term; 2];

impl Solver {
    /// Adds what the last solution violates, and says whether there was anything.
    pub(super) fn refute_solution(
        &mut self,
        terms: &Terms,
        goal: &[(Term, bool)],
        budget: &Budget<'_>,
    ) -> Result<bool, Spent> {
        let roles = self.roles(terms, goal);
        let used: Vec<_> = terms.all().filter(|term| roles[term.index()] != Role::Unused).collect();
        budget.spend(used.len() as u64 * 4)?;
        let (shapes, clashes) = self.classify(terms, &used, |_| None);
        if !clashes.is_empty() {
            self.explain(terms, clashes, &shapes, budget)?;
            return Ok(true);
        }
        if !self.knows_arithmetic {
            return Ok(false);
        }

        let has_word = |term: Term| {
            let is_logic = matches!(terms.symbol(term), Symbol::Choice | Symbol::Both | Symbol::Same);
            !terms.is_history(term) && (roles[term.index()] == Role::Value || !is_logic)
        };
        let new: Vec<_> =
            used.iter().copied().filter(|&term| has_word(term) && self.defined.insert(term)).collect();
        for &term in &new {
            self.define(terms, term);
            budget.spend(self.circuit.take_steps())?;
        }
        // An equality that is assumed says nothing until it is tied to the words.
        let linked = self.linked.len();
        for &term in &used {
            if let (Symbol::Same, &[one, other]) = (terms.symbol(term), terms.arguments(term))
                && self.is_true(term)
            {
                self.link(terms, [one, other]);
            }
        }
        if !new.is_empty() || self.linked.len() > linked {
            return Ok(true);
        }
        let (_, clashes) =
            self.classify(terms, &used, |it| has_word(it).then(|| self.circuit.value(&self.words[&it])));
        let has_clashes = !clashes.is_empty();
        clashes.iter().for_each(|&clash| self.link(terms, clash));
        self.explain(terms, clashes, &shapes, budget)?;
        Ok(has_clashes)
    }

    /// The solution depends on one arm of a choice, and on one conjunct that is false.
    fn roles(&self, terms: &Terms, goal: &[(Term, bool)]) -> Vec<Role> {
        let mut roles = vec![Role::Unused; terms.count()];
        goal.iter().for_each(|(condition, _)| roles[condition.index()] = Role::Condition);
        for term in terms.all().rev() {
            let role = roles[term.index()];
            if role == Role::Unused {
                continue;
            }
            let mut need = |term: Term, role: Role| roles[term.index()] = roles[term.index()].max(role);
            match (terms.symbol(term), terms.arguments(term)) {
                (Symbol::Choice, &[condition, first, second]) => {
                    need(condition, Role::Condition);
                    need(if self.is_true(condition) { first } else { second }, role);
                }
                (Symbol::Both, both) => match both.iter().find(|&&conjunct| !self.is_true(conjunct)) {
                    Some(&conjunct) => need(conjunct, Role::Condition),
                    None => both.iter().for_each(|&conjunct| need(conjunct, Role::Condition)),
                },
                (_, arguments) => arguments.iter().for_each(|&argument| need(argument, Role::Value)),
            }
        }
        roles
    }

    /// Puts terms in one class if they have one `value`, or have none and are built alike.
    fn classify(
        &self,
        terms: &Terms,
        used: &[Term],
        value: impl Fn(Term) -> Option<(i64, i64)>,
    ) -> (Classes, Vec<Clash>) {
        let (mut classes, mut clashes): (Classes, _) = (terms.all().collect(), Vec::new());
        let (mut by_build, mut by_value, mut conditions) =
            <(FxHashMap<_, _>, FxHashMap<_, _>, FxHashMap<_, _>)>::default();
        for &term in used {
            let class = |term: Term| classes[term.index()];
            let valued = value(term).map(|value| *by_value.entry(value).or_insert(term));
            classes[term.index()] = match (terms.symbol(term), terms.arguments(term)) {
                (Symbol::Choice, &[condition, first, second]) => {
                    valued.unwrap_or(class(if self.is_true(condition) { first } else { second }))
                }
                (Symbol::Both, _) => term,
                (Symbol::Same, &[one, other]) => {
                    clashes
                        .extend((class(one) == class(other) && !self.is_true(term)).then_some([one, other]));
                    term
                }
                (_, arguments) => {
                    let arguments: SmallVec<[Term; 4]> =
                        arguments.iter().map(|&argument| class(argument)).collect();
                    let first = *by_build.entry((terms.symbol_number(term), arguments)).or_insert(term);
                    if first != term && valued.is_some_and(|valued| valued != class(first)) {
                        clashes.push([first, term]);
                    } else if self.truths.contains_key(&term) {
                        let other = *conditions.entry(first).or_insert(term);
                        clashes.extend((self.is_true(other) != self.is_true(term)).then_some([other, term]));
                    }
                    valued.unwrap_or(first)
                }
            };
        }
        (classes, clashes)
    }

    /// Adds the steps by which the terms of each clash are the same. Each holds in every run.
    fn explain(
        &mut self,
        terms: &Terms,
        clashes: Vec<Clash>,
        shapes: &Classes,
        budget: &Budget<'_>,
    ) -> Result<(), Spent> {
        for &[one, other] in &clashes {
            if let (Some(&truth), Some(&other_truth)) = (self.truths.get(&one), self.truths.get(&other)) {
                let is_same = self.equality(one, other);
                self.circuit.require_equal(is_same, truth, other_truth);
            }
        }
        let mut pending: Vec<_> = clashes.into_iter().map(|clash| (clash, true)).collect();
        let mut seen = FxHashSet::default();
        while let Some(([one, other], is_clash)) = pending.pop() {
            let pair @ [earlier, later] = [one.min(other), one.max(other)];
            let is_same = self.equality(one, other);
            if self.circuit.is_set(is_same) || !seen.insert((pair, is_clash)) {
                continue;
            }
            budget.spend(8)?;
            let is_built_alike = terms.is_history(one) || shapes[one.index()] == shapes[other.index()];
            let mut choices = [[later, earlier], [earlier, later]].into_iter();
            let choice = choices.find_map(|[choice, other]| Some((terms.as_choice(choice)?, other)));
            let [ours, theirs] = [one, other].map(|term| terms.arguments(term));
            let is_one_operation = choice.is_none()
                && (terms.symbol_number(one), ours.len()) == (terms.symbol_number(other), theirs.len());
            if !(is_built_alike || is_clash && is_one_operation) {
                self.link(terms, pair);
            } else if let Some(([condition, first, second], other)) = choice {
                let is_true = self.is_true(condition);
                let (truth, arm) = (self.truths[&condition], if is_true { first } else { second });
                let is_arm_same = self.equality(arm, other);
                self.circuit.require([if is_true { !truth } else { truth }, !is_arm_same, is_same]);
                pending.push(([arm, other], false));
            } else if is_one_operation {
                let pairs = ours.iter().zip(theirs).map(|(&one, &other)| [one, other]);
                let apart: Vec<_> = pairs.clone().map(|[one, other]| !self.equality(one, other)).collect();
                self.circuit.require(apart.into_iter().chain([is_same]));
                pending.extend(pairs.map(|pair| (pair, false)));
            }
        }
        Ok(())
    }

    /// Makes two values the same exactly when their words are.
    fn link(&mut self, terms: &Terms, [one, other]: [Term; 2]) {
        if !terms.is_history(one) && self.linked.insert([one.min(other), one.max(other)]) {
            let (is_same, words) =
                (self.equality(one, other), [one, other].map(|term| self.word(terms, term)));
            let are_equal = self.circuit.are_equal(&words[0].all_bits(), &words[1].all_bits());
            self.circuit.require_equal(self.circuit.always, is_same, are_equal);
        }
    }
}
