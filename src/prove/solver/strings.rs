//! The little that is known of strings: how a substring and a length of one string bound each other.

use super::Solver;
use crate::analysis::builtins::{Builtin, StringMethod};
use crate::mir::{Constant, Kinds};
use crate::prove::terms::{Action, Query, Symbol, Term, Terms};

impl Solver {
    /// Relates a term that has just been defined to those on the same receiver that were before it.
    pub(super) fn define_string(&mut self, terms: &Terms, term: Term) {
        let Some(method) = string_method(terms, term) else { return };
        let receiver = terms.arguments(term)[0];
        let (word, result) = (self.word(terms, receiver), self.word(terms, term));
        let is_string = self.circuit.is_kind(&word, Kinds::STRING);
        if method == StringMethod::Length {
            self.circuit.require([!is_string, !result.bits[63]]);
        }
        let others = self.string_calls.entry(receiver).or_default();
        let pairs: Vec<_> =
            others.iter().filter(|&&other| string_method(terms, other) != Some(method)).copied().collect();
        others.push(term);
        for other in pairs {
            let (length, piece) = if method == StringMethod::Length { (term, other) } else { (other, term) };
            let [length, start, piece] =
                [length, terms.arguments(piece)[1], piece].map(|it| self.word(terms, it));
            let tests = [
                self.circuit.is_kind(&start, Kinds::INTEGER),
                !self.circuit.is_less(&start.bits, &length.bits),
            ];
            let is_past_end = self.circuit.all([is_string, tests[0], tests[1]]);
            let empty = self.circuit.constant_word(&Constant::String("".into()), 0);
            self.circuit.require_same(is_past_end, &piece, &empty);
        }
    }
}

/// What the term is if its receiver is a string, where that is `length` or `substring`.
fn string_method(terms: &Terms, term: Term) -> Option<StringMethod> {
    let Symbol::Query(Query::Call(Action::Builtin(builtins)), _) = terms.symbol(term) else { return None };
    [StringMethod::Length, StringMethod::Substring]
        .into_iter()
        .find(|&it| builtins.first() == Some(&Builtin::String(it)))
}
