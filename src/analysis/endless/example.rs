//! Looks for values with which all the tests of a way come out as it needs, since one test may rule out another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::{integer, truth};
use super::terms::{Shape, Term, Terms};
use crate::analysis::scalar;
use crate::mir::Constant;

/// The operations that one search may carry out.
const MOST_STEPS: usize = 5_000;
/// This bounds the recursion.
const MOST_UNKNOWNS: usize = 32;
/// How far from each integer that the tests name others are tried. Remainders need more than the neighbours.
const NEARBY: [i64; 9] = [0, 1, -1, 2, -2, 3, 4, 5, 6];

/// A term, and the truth that it must have.
pub type Demand = (Term, bool);

/// Whether there are such values. Of the `guards`, which hold wherever the loop is, those count that bear on them.
pub fn exists(terms: &Terms<'_>, tests: &[Demand], guards: &[Demand]) -> bool {
    let unknowns: FxHashSet<_> = tests.iter().flat_map(|(term, _)| leaves(terms, term)).collect();
    let bears = |(term, _): &&Demand| {
        leaves(terms, term).into_iter().any(|leaf| matches!(leaf, Term::Symbol(_)) && unknowns.contains(leaf))
    };
    let demands: Vec<_> = tests.iter().chain(guards.iter().filter(bears)).collect();
    let constant =
        |leaf: &Term| if let Term::Constant(constant) = leaf { Some(constant.clone()) } else { None };
    let named = demands.iter().flat_map(|(term, _)| leaves(terms, term)).filter_map(constant);
    let named = [Constant::Integer(0)].into_iter().chain(named).collect();
    Search { terms, named, chosen: Vec::new(), steps: 0 }.meets(&demands)
}

/// The constants and the unknowns that a term is computed from.
fn leaves<'t>(terms: &'t Terms<'_>, term: &'t Term) -> Vec<&'t Term> {
    let (mut pending, mut seen, mut leaves) = (vec![term], FxHashSet::default(), Vec::new());
    while let Some(term) = pending.pop().filter(|_| terms.step().is_some()) {
        match terms.computation(term) {
            _ if !seen.insert(term) => {}
            Some((_, operands)) => pending.extend(operands),
            None => leaves.push(term),
        }
    }
    leaves
}

struct Search<'t> {
    terms: &'t Terms<'t>,
    named: Vec<Constant>,
    chosen: Vec<(&'t Term, Constant)>,
    steps: usize,
}

enum NoValue<'t> {
    /// This unknown has not been chosen yet.
    Needs(&'t Term),
    /// The program would stop, or the search has to.
    Stops,
}

impl<'t> Search<'t> {
    fn meets(&mut self, demands: &[&'t Demand]) -> bool {
        let mut known = FxHashMap::default();
        for (position, (term, outcome)) in demands.iter().enumerate() {
            match self.value(term, &mut known) {
                Ok(value) if truth(&value) == Some(*outcome) => {}
                Ok(_) | Err(NoValue::Stops) => return false,
                Err(NoValue::Needs(_)) if self.chosen.len() == MOST_UNKNOWNS => return false,
                Err(NoValue::Needs(unknown)) => {
                    return self.candidates(unknown).into_iter().any(|candidate| {
                        self.chosen.push((unknown, candidate));
                        let is_met = self.meets(&demands[position..]);
                        self.chosen.pop();
                        is_met
                    });
                }
            }
        }
        true
    }

    fn value(
        &mut self,
        term: &'t Term,
        known: &mut FxHashMap<&'t Term, Constant>,
    ) -> Result<Constant, NoValue<'t>> {
        if let Term::Constant(constant) = term {
            return Ok(constant.clone());
        }
        if let Some(value) = known.get(term) {
            return Ok(value.clone());
        }
        self.steps += 1;
        if self.steps > MOST_STEPS || self.terms.step().is_none() {
            return Err(NoValue::Stops);
        }
        let Some((op, operands)) = self.terms.computation(term) else {
            let chosen = self.chosen.iter().find(|(unknown, _)| *unknown == term);
            return chosen.map(|(_, value)| value.clone()).ok_or(NoValue::Needs(term));
        };
        let operands =
            operands.iter().map(|operand| self.value(operand, known)).collect::<Result<Vec<_>, _>>()?;
        // A string can double with each operation.
        let is_small = |value: &Constant| !matches!(value, Constant::String(text) if text.len() > MOST_STEPS);
        let value =
            scalar::fold(op, &operands, false).and_then(Result::ok).filter(is_small).ok_or(NoValue::Stops)?;
        known.insert(term, value.clone());
        Ok(value)
    }

    fn candidates(&self, unknown: &Term) -> Vec<Constant> {
        let (low, high) = match self.terms.shape(unknown) {
            Some(Shape::OneOf(values)) => return values.clone(),
            Some(&Shape::Within(low, high)) => (Some(low), high),
            _ => (None, i64::MAX),
        };
        let lowest = low.map(Constant::Integer);
        let centres = lowest.iter().chain(self.chosen.iter().map(|(_, value)| value)).chain(&self.named);
        let near = |offset: i64, centre: &Constant| match *centre {
            Constant::Integer(number) => number.checked_add(offset).map(Constant::Integer),
            Constant::Float(bits) => Some(Constant::Float((f64::from_bits(bits) + offset as f64).to_bits())),
            Constant::Null | Constant::Bool(_) | Constant::String(_) => (offset == 0).then(|| centre.clone()),
        };
        let fits = |value: &Constant| {
            low.is_none_or(|low| integer(value).is_some_and(|number| (low..=high).contains(&number)))
        };
        let mut seen = FxHashSet::default();
        let all = NEARBY
            .into_iter()
            .flat_map(|offset| centres.clone().filter_map(move |centre| near(offset, centre)));
        all.filter(|value| fits(value) && seen.insert(value.clone())).collect()
    }
}
