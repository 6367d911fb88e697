//! Values as bits, and what each operator is known to do to them.
//!
//! A value is a kind and 64 bits. Those are an integer or a bool itself, and zero for null. Any other
//! value has a number that only it has among its kind, and the empty string's is zero. Where an operator
//! fails, or works on floats or strings, its bits are left open.

use std::array;

use super::circuit::{Bit, Circuit};
use super::integers::Integer;
use crate::mir::{BinaryOp, Constant, Kinds, UnaryOp};
use crate::prove::terms::{KIND_GROUPS, Operator, Symbol};

#[derive(Clone, Copy)]
pub struct Word {
    tag: [Bit; 4],
    pub bits: Integer,
}

impl Word {
    pub fn all_bits(&self) -> Vec<Bit> {
        [&self.tag[..], &self.bits].concat()
    }
}

impl Circuit {
    /// A value of which only the possible kinds are known.
    pub fn any_word(&mut self, kinds: Kinds) -> Word {
        if kinds == Kinds::BOOL {
            let truth = self.fresh();
            return self.bool_word(truth);
        }
        let tag = if kinds.tag().is_some() { self.tag(kinds) } else { array::from_fn(|_| self.fresh()) };
        let word = Word { tag, bits: array::from_fn(|_| self.fresh()) };
        let [is_possible, is_null, is_bool] =
            [kinds, Kinds::NULL, Kinds::BOOL].map(|it| self.is_kind(&word, it));
        self.require([is_possible]);
        self.require([!is_null, !word.bits[0]]);
        let is_small = self.or(is_null, is_bool);
        word.bits[1..].iter().for_each(|&bit| self.require([!is_small, !bit]));
        word
    }

    pub fn bool_word(&self, truth: Bit) -> Word {
        let mut word = Word { tag: self.tag(Kinds::BOOL), bits: self.integer(0) };
        word.bits[0] = truth;
        word
    }

    /// `identity` is a number that no other constant has.
    pub fn constant_word(&self, constant: &Constant, identity: usize) -> Word {
        let number = match constant {
            Constant::Null => 0,
            Constant::Integer(number) => *number,
            Constant::Bool(truth) => (*truth).into(),
            Constant::Float(bits) => *bits as i64,
            Constant::String(text) if text.is_empty() => 0,
            Constant::String(_) => identity as i64 + 1,
        };
        Word { tag: self.tag(constant.kind()), bits: self.integer(number) }
    }

    pub fn chosen_word(&mut self, condition: Bit, first: &Word, second: &Word) -> Word {
        Word {
            tag: array::from_fn(|bit| self.choice(condition, first.tag[bit], second.tag[bit])),
            bits: array::from_fn(|bit| self.choice(condition, first.bits[bit], second.bits[bit])),
        }
    }

    pub fn require_same(&mut self, condition: Bit, one: &Word, other: &Word) {
        let pairs = one.all_bits().into_iter().zip(other.all_bits());
        pairs.for_each(|(one, other)| self.require_equal(condition, one, other));
    }

    pub fn is_kind(&mut self, word: &Word, kinds: Kinds) -> Bit {
        kinds.each().fold(!self.always, |any, kind| {
            let pairs = word.tag.into_iter().zip(self.tag(kind));
            let is_it = pairs.fold(self.always, |all, (bit, wanted)| {
                let is_wanted = !self.xor(bit, wanted);
                self.and(all, is_wanted)
            });
            self.or(any, is_it)
        })
    }

    pub fn is_true(&mut self, word: &Word) -> Bit {
        let is_bool = self.is_kind(word, Kinds::BOOL);
        self.and(is_bool, word.bits[0])
    }

    /// The kind's tag and the bits, in the last solution.
    pub fn value(&self, word: &Word) -> (i64, i64) {
        (self.number(&word.tag), self.number(&word.bits))
    }

    /// Requires of `result` what is known of the symbol. `operands` are those that are values.
    pub fn define(&mut self, symbol: &Symbol, operands: &[Word], result: &Word) {
        let (when, truth) = match (symbol, operands) {
            (&Symbol::IsKind(kinds), [value]) => (self.always, self.is_kind(value, kinds)),
            (Symbol::Truth, [value]) => {
                let is_zero = self.are_equal(&value.bits, &self.integer(0));
                (self.is_kind(value, Kinds::INTEGRAL.or(Kinds::STRING).or(Kinds::NULL)), !is_zero)
            }
            (Symbol::Equal, [lhs, rhs]) => {
                let is_plain = self.are_both(lhs, rhs, Kinds::ANY.without(Kinds::FLOAT.or(Kinds::WEAK)));
                (is_plain, self.are_equal(&lhs.all_bits(), &rhs.all_bits()))
            }
            (Symbol::Less, [lhs, rhs]) => {
                (self.are_both(lhs, rhs, Kinds::INTEGER), self.is_less(&lhs.bits, &rhs.bits))
            }
            (Symbol::LessOrEqual, [lhs, rhs]) => {
                (self.are_both(lhs, rhs, Kinds::INTEGER), !self.is_less(&rhs.bits, &lhs.bits))
            }
            (&Symbol::Fits(operator), [lhs, rhs]) => {
                let pairs = self.fitting(operator, lhs, rhs);
                (self.always, !self.all(pairs.into_iter().map(|(are_these, _)| !are_these)))
            }
            (Symbol::Divides(_), [lhs, rhs]) => {
                let [is_zero, is_minus_one] =
                    [0, -1].map(|number| self.are_equal(&rhs.bits, &self.integer(number)));
                let is_least = self.are_equal(&lhs.bits, &self.integer(i64::MIN));
                let overflows = self.and(is_least, is_minus_one);
                (self.are_both(lhs, rhs, Kinds::INTEGRAL), self.and(!is_zero, !overflows))
            }
            (&Symbol::Binary(op), [lhs, rhs]) => return self.define_binary(op, lhs, rhs, result),
            (&Symbol::Unary(op), [value]) => return self.define_unary(op, value, result),
            (Symbol::Text, [value]) => {
                let is_string = self.is_kind(value, Kinds::STRING);
                return self.require_same(is_string, value, result);
            }
            _ => return,
        };
        self.require_equal(when, truth, result.bits[0]);
    }

    fn define_binary(&mut self, op: BinaryOp, lhs: &Word, rhs: &Word, result: &Word) {
        for (are_these, kinds) in self.fitting(Operator::Binary(op), lhs, rhs) {
            let is_kind = self.is_kind(result, kinds);
            self.require([!are_these, is_kind]);
        }
        let are_integral = self.are_both(lhs, rhs, Kinds::INTEGRAL);
        if are_integral != !self.always
            && let Some(bits) = self.operate(op, &lhs.bits, &rhs.bits)
        {
            self.require_same(are_integral, &Word { tag: result.tag, bits }, result);
        }
    }

    fn define_unary(&mut self, op: UnaryOp, value: &Word, result: &Word) {
        let bits = match op {
            UnaryOp::Neg => self.negated_if(self.always, &value.bits),
            UnaryOp::BitNot => value.bits.map(|bit| !bit),
            UnaryOp::Not => return,
        };
        let is_integral = self.is_kind(value, Kinds::INTEGRAL);
        self.require_same(is_integral, &Word { tag: self.tag(Kinds::INTEGER), bits }, result);
    }

    /// For each pair of groups that the operator takes: whether the operands are of those, and what it gives.
    fn fitting(&mut self, operator: Operator, lhs: &Word, rhs: &Word) -> Vec<(Bit, Kinds)> {
        let pairs = KIND_GROUPS.into_iter().flat_map(|one| KIND_GROUPS.map(|other| (one, other)));
        let pairs = pairs.filter(|&(one, other)| !operator.gives(one, other).is_empty());
        let described = pairs.map(|(one, other)| {
            let tests = (self.is_kind(lhs, one), self.is_kind(rhs, other));
            (self.and(tests.0, tests.1), operator.gives(one, other))
        });
        described.collect()
    }

    fn are_both(&mut self, one: &Word, other: &Word, kinds: Kinds) -> Bit {
        let tests = (self.is_kind(one, kinds), self.is_kind(other, kinds));
        self.and(tests.0, tests.1)
    }

    fn tag(&self, kind: Kinds) -> [Bit; 4] {
        let tag = kind.tag().expect("it is one kind");
        array::from_fn(|bit| self.constant(tag >> bit & 1 == 1))
    }
}
