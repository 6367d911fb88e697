//! Choices and conditions.
//!
//! A choice on a compound condition becomes a tree of choices on its tests, in the order in which they
//! are made. So `a || b` is the same whether it is branched on directly or first made into a bool.

use super::{Symbol, Term, Terms};
use crate::analysis::scalar;
use crate::mir::Kinds;

/// A condition with more choices stays as it is, which also bounds the recursion here.
const MOST_UNFOLDED: u8 = 24;

impl Terms {
    pub fn choice(&mut self, condition: Term, mut first: Term, mut second: Term) -> Term {
        if condition == Term::TRUE || first == second {
            return first;
        }
        if condition == Term::FALSE {
            return second;
        }
        if let Some([test, when_true, when_false]) = self.as_small_choice(condition) {
            let arms = [when_true, when_false].map(|arm| self.choice(arm, first, second));
            return self.choice(test, arms[0], arms[1]);
        }
        for (arm, taken) in [(&mut first, 1), (&mut second, 2)] {
            if let Some(inner) = self.as_choice(*arm)
                && inner[0] == condition
            {
                *arm = inner[taken];
            }
        }
        match (first, second) {
            (Term::TRUE, Term::FALSE) => condition,
            _ if first == second => first,
            _ => self.apply(Symbol::Choice, &[condition, first, second]),
        }
    }

    pub fn not(&mut self, condition: Term) -> Term {
        self.choice(condition, Term::FALSE, Term::TRUE)
    }

    pub fn or(&mut self, one: Term, other: Term) -> Term {
        self.choice(one, Term::TRUE, other)
    }

    /// Puts each conjunct of `condition` on the list `rest`.
    pub fn both(&mut self, mut rest: Term, mut condition: Term) -> Term {
        while condition != Term::TRUE {
            let conjunct;
            (conjunct, condition) = match self.as_choice(condition) {
                Some([test, more, Term::FALSE]) => (test, more),
                Some([test, Term::FALSE, more]) => (self.not(test), more),
                _ => (condition, Term::TRUE),
            };
            rest = self.apply(Symbol::Both, &[rest, conjunct]);
        }
        rest
    }

    pub fn same(&mut self, one: Term, other: Term) -> Term {
        if one == other { Term::TRUE } else { self.apply(Symbol::Same, &[one.min(other), one.max(other)]) }
    }

    /// Whether a branch or a `select` takes its first arm.
    pub fn truth(&mut self, value: Term) -> Term {
        if self.kinds(value) == Kinds::BOOL {
            value
        } else if let Some(constant) = self.as_constant(value) {
            (scalar::truth(constant.into()) == Ok(true)).into()
        } else if let Some([test, first, second]) = self.as_small_choice(value) {
            let arms = [first, second].map(|arm| self.truth(arm));
            self.choice(test, arms[0], arms[1])
        } else {
            self.apply(Symbol::Truth, &[value])
        }
    }

    pub fn is_kind(&mut self, value: Term, kinds: Kinds) -> Term {
        let possible = self.kinds(value);
        if possible.may_be(kinds) && !possible.must_be(kinds) {
            return self.apply(Symbol::IsKind(kinds), &[value]);
        }
        possible.may_be(kinds).into()
    }

    fn as_small_choice(&self, term: Term) -> Option<[Term; 3]> {
        if self.facts[term.index()].choices > MOST_UNFOLDED { None } else { self.as_choice(term) }
    }
}

impl From<bool> for Term {
    fn from(truth: bool) -> Self {
        if truth { Term::TRUE } else { Term::FALSE }
    }
}
