//! Whether the outcomes of a way's tests can all be so at once.

use std::cmp::Ordering::{Equal, Greater, Less};

use rustc_hash::FxHashMap;

use super::constants::{compare, integer, truth};
use super::terms::{Shape, Term, Terms};
use crate::analysis::scalar::accepts;
use crate::mir::{CompareOp, Constant};

/// `lhs op rhs` came out as `outcome`.
struct Fact {
    op: CompareOp,
    lhs: Term,
    rhs: Term,
    outcome: bool,
}

#[derive(Default)]
pub struct Facts(Vec<Fact>);

impl Facts {
    /// Records that a branch on `term` goes this way. False if that is plainly impossible, or past telling.
    pub fn assume(&mut self, terms: &Terms<'_>, term: &Term, outcome: bool) -> bool {
        let zero = Term::Constant(Constant::Integer(0));
        let mut pending = vec![(term, outcome)];
        while let Some((term, outcome)) = pending.pop() {
            if let Term::Constant(constant) = term {
                if truth(constant) == Some(outcome) {
                    continue;
                }
                return false;
            }
            if terms.step().is_none() {
                return false;
            }
            self.0.push(Fact { op: CompareOp::Ne, lhs: term.clone(), rhs: zero.clone(), outcome });
            match terms.shape(term) {
                Some(Shape::Assigned) => return false,
                Some(Shape::Not(src)) => pending.push((src, !outcome)),
                Some(Shape::Both(when, lhs, rhs)) if *when == outcome => {
                    pending.extend([(lhs, outcome), (rhs, outcome)])
                }
                Some(Shape::Compare(op, lhs, rhs)) => {
                    self.0.push(Fact { op: *op, lhs: lhs.clone(), rhs: rhs.clone(), outcome });
                    // `(a < b) == 0` is a test of `a < b`.
                    if let (Some(Shape::Compare(..) | Shape::Not(_)), Term::Constant(other)) =
                        (terms.shape(lhs), rhs)
                        && let [Some(if_false), Some(if_true)] =
                            [false, true].map(|inner| compare(*op, &Constant::Bool(inner), other))
                        && if_false != if_true
                    {
                        pending.push((lhs, if_true == outcome));
                    }
                }
                Some(Shape::Both(..) | Shape::Within(..) | Shape::OneOf(_)) | None => {}
            }
        }
        true
    }

    /// Judges the facts about each symbol, and about each pair, apart from the others.
    pub fn can_hold(&self, terms: &Terms<'_>) -> bool {
        let mut groups: FxHashMap<_, Vec<&Fact>> = FxHashMap::default();
        for fact in &self.0 {
            let symbols = [&fact.lhs, &fact.rhs]
                .map(|term| if let Term::Symbol(hash) = term { Some(*hash) } else { None });
            groups.entry((symbols[0].max(symbols[1]), symbols[0].min(symbols[1]))).or_default().push(fact);
        }
        groups.into_iter().all(|(symbols, facts)| match symbols {
            (Some(first), Some(_)) => can_be_ordered(&Term::Symbol(first), &facts),
            (Some(only), None) => has_a_value(terms, &Term::Symbol(only), &facts),
            // A comparison of constants that could not be worked out.
            (None, _) => false,
        })
    }
}

fn can_be_ordered(first: &Term, facts: &[&Fact]) -> bool {
    [Less, Equal, Greater].into_iter().any(|ordering| {
        facts.iter().all(|fact| {
            let seen = if fact.lhs == *first { ordering } else { ordering.reverse() };
            (fact.lhs != fact.rhs || seen == Equal) && accepts(fact.op, seen) == fact.outcome
        })
    })
}

/// If any value fits comparisons with constants, one of those constants or a neighbour does.
fn has_a_value(terms: &Terms<'_>, symbol: &Term, facts: &[&Fact]) -> bool {
    let constant =
        |term: &'_ Term| if let Term::Constant(constant) = term { Some(constant.clone()) } else { None };
    let named = facts.iter().filter_map(|fact| constant(&fact.lhs).or(constant(&fact.rhs)));
    let mut candidates: Vec<_> = named.chain([Constant::Integer(0)]).collect();
    let integers: Vec<_> = candidates.iter().filter_map(integer).collect();
    let neighbours = integers.iter().flat_map(|value| [value.saturating_sub(1), value.saturating_add(1)]);
    candidates.extend(neighbours.map(Constant::Integer));
    if let Some(Shape::OneOf(values)) = terms.shape(symbol) {
        candidates.clone_from(values);
    } else if let Some(&Shape::Within(low, high)) = terms.shape(symbol) {
        candidates.retain(|candidate| integer(candidate).is_some_and(|value| (low..=high).contains(&value)));
    }
    candidates.iter().any(|candidate| {
        facts.iter().all(|fact| {
            let [lhs, rhs] =
                [&fact.lhs, &fact.rhs].map(|term| constant(term).unwrap_or_else(|| candidate.clone()));
            terms.step().is_some()
                && compare(fact.op, &lhs, &rhs).is_none_or(|outcome| outcome == fact.outcome)
        })
    })
}
