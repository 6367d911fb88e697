//! Facts about the reference's loops, for when a wrong wire is harmless only because of what the loop keeps true.
//!
//! Each is true of a loop's first turn by its form. All are assumed, and those that a turn does not keep
//! are dropped, as in Flanagan and Leino ("Houdini", 2001).

use rustc_hash::FxHashSet;

use super::behaviour::{Behaviour, Loop};
use super::guess::Member;
use super::terms::{Symbol, Term, Terms};
use crate::mir::{Kinds, Site};

const MOST_CANDIDATES: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Claim {
    NeverBelowFirst,
    NeverAboveFirst,
    /// The variable has its first value whenever this branch's test has this outcome.
    UnchangedIf(Site, bool),
}

pub struct Invariant {
    pub name: (Member, Claim),
    /// The step after which it holds of the current turn, and the one at which it must hold of the next.
    pub steps: [usize; 2],
    pub conditions: [Term; 2],
}

pub fn candidates(
    terms: &mut Terms,
    reference: &Behaviour,
    refuted: &FxHashSet<(Member, Claim)>,
) -> Vec<Invariant> {
    let mut found = Vec::new();
    for turning in &reference.loops {
        let Some(next_turn) = turning.next_turn else { continue };
        let tests = tests(terms, reference, turning);
        for variable in turning.variables.iter().filter(|it| it.current != it.first) {
            let values = [variable.current, variable.next];
            let mut add = |claim, conditions| {
                let (name, steps) = ((variable.member, claim), [turning.entry, next_turn]);
                found.extend((!refuted.contains(&name)).then_some(Invariant { name, steps, conditions }));
            };
            if terms.kinds(variable.current) == Kinds::INTEGER {
                let mut is_not_less = |pair: [Term; 2]| {
                    let is_less = terms.apply(Symbol::Less, &pair);
                    terms.not(is_less)
                };
                add(Claim::NeverBelowFirst, values.map(|value| is_not_less([value, variable.first])));
                add(Claim::NeverAboveFirst, values.map(|value| is_not_less([variable.first, value])));
            }
            let is_unchanged = values.map(|value| terms.same(value, variable.first));
            for (&(site, test), outcome) in tests.iter().flat_map(|test| [(test, true), (test, false)]) {
                let conditions = [0, 1].map(|turn| {
                    let arms = if outcome {
                        [is_unchanged[turn], Term::TRUE]
                    } else {
                        [Term::TRUE, is_unchanged[turn]]
                    };
                    terms.apply(Symbol::Choice, &[test[turn], arms[0], arms[1]])
                });
                add(Claim::UnchangedIf(site, outcome), conditions);
            }
        }
    }
    found.truncate(MOST_CANDIDATES);
    found
}

/// The loop's comparisons of its own variables and of what it does not change, for this turn and for the next.
fn tests(terms: &mut Terms, reference: &Behaviour, turning: &Loop) -> Vec<(Site, [Term; 2])> {
    // All that changes from turn to turn is made after the event that enters the loop, and from it or from a variable.
    let entered = reference.steps[turning.entry].history;
    let mut varies = vec![false; terms.count()];
    for term in terms.all().filter(|&term| term >= entered) {
        varies[term.index()] = term == entered
            || matches!(terms.symbol(term), Symbol::Variable { .. })
            || terms.arguments(term).iter().any(|argument| varies[argument.index()]);
    }
    let in_next_turn = |value: Term| match varies[value.index()] {
        true => turning.variables.iter().find(|it| it.current == value).map(|it| it.next),
        false => Some(value),
    };
    let mut tests = Vec::new();
    for &(site, condition) in &turning.tests {
        let test = terms.as_choice(condition).map_or(condition, |[test, ..]| test);
        if let (symbol @ (Symbol::Equal | Symbol::Less | Symbol::LessOrEqual), &[lhs, rhs]) =
            (terms.symbol(test).clone(), terms.arguments(test))
            && let [Some(lhs), Some(rhs)] = [lhs, rhs].map(in_next_turn)
        {
            tests.push((site, [test, terms.apply(symbol, &[lhs, rhs])]));
        }
    }
    tests
}
