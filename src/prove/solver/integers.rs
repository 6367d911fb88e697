//! Circuits for integers of 64 bits, the lowest first.

use std::array;

use super::circuit::{Bit, Circuit};
use crate::mir::BinaryOp;

pub type Integer = [Bit; 64];

impl Circuit {
    pub fn integer(&self, number: i64) -> Integer {
        array::from_fn(|bit| self.constant(number >> bit & 1 == 1))
    }

    /// Its value in the last solution.
    pub fn number(&self, bits: &[Bit]) -> i64 {
        bits.iter().rev().fold(0, |number, &bit| number << 1 | i64::from(self.is_set(bit)))
    }

    pub fn are_equal(&mut self, one: &[Bit], other: &[Bit]) -> Bit {
        let pairs: Vec<_> = one.iter().zip(other).map(|(&one, &other)| !self.xor(one, other)).collect();
        self.all(pairs)
    }

    pub fn is_less(&mut self, lhs: &Integer, rhs: &Integer) -> Bit {
        (0..64).fold(!self.always, |is_less, bit| {
            let differs = self.xor(lhs[bit], rhs[bit]);
            self.choice(differs, if bit == 63 { lhs[bit] } else { rhs[bit] }, is_less)
        })
    }

    pub fn negated_if(&mut self, condition: Bit, number: &Integer) -> Integer {
        let flipped = number.map(|bit| self.xor(bit, condition));
        self.sum(&flipped, &self.integer(0), condition)
    }

    /// The result wherever the operator does not fail.
    ///
    /// `None` for a product, a quotient or a shift of two unknowns, which a SAT solver seldom gets through.
    pub fn operate(&mut self, op: BinaryOp, lhs: &Integer, rhs: &Integer) -> Option<Integer> {
        let never = !self.always;
        Some(match op {
            BinaryOp::Add => self.sum(lhs, rhs, never),
            BinaryOp::Sub => self.sum(lhs, &rhs.map(|bit| !bit), self.always),
            BinaryOp::Mul => match self.known(rhs) {
                Some(factor) => self.product(lhs, factor),
                None => self.product(rhs, self.known(lhs)?),
            },
            BinaryOp::Div | BinaryOp::Rem => {
                let divisor = self.known(rhs).filter(|&divisor| divisor != 0 && divisor != i64::MIN)?;
                let size = self.negated_if(lhs[63], lhs);
                let (quotient, remainder) = self.divided(&size, divisor.abs());
                match op == BinaryOp::Div {
                    true => self.negated_if(if divisor < 0 { !lhs[63] } else { lhs[63] }, &quotient),
                    false => self.negated_if(lhs[63], &remainder),
                }
            }
            BinaryOp::And => array::from_fn(|bit| self.and(lhs[bit], rhs[bit])),
            BinaryOp::Or => array::from_fn(|bit| self.or(lhs[bit], rhs[bit])),
            BinaryOp::Xor => array::from_fn(|bit| self.xor(lhs[bit], rhs[bit])),
            BinaryOp::Shl => self.shifted_left(lhs, self.known(&rhs[..6])? as usize),
            BinaryOp::Shr => {
                let count = self.known(&rhs[..6])? as usize;
                array::from_fn(|bit| lhs[(bit + count).min(63)])
            }
        })
    }

    fn known(&self, bits: &[Bit]) -> Option<i64> {
        let digit =
            |bit: Bit| (bit == self.always || bit == !self.always).then_some(i64::from(bit == self.always));
        bits.iter().rev().try_fold(0, |number, &bit| Some(number << 1 | digit(bit)?))
    }

    /// One digit of a sum. It updates the carry.
    fn digit(&mut self, one: Bit, other: Bit, carry: &mut Bit) -> Bit {
        let differs = self.xor(one, other);
        let digit = self.xor(differs, *carry);
        *carry = self.choice(differs, *carry, one);
        digit
    }

    fn sum(&mut self, lhs: &Integer, rhs: &Integer, mut carry: Bit) -> Integer {
        array::from_fn(|bit| self.digit(lhs[bit], rhs[bit], &mut carry))
    }

    fn shifted_left(&self, number: &Integer, count: usize) -> Integer {
        array::from_fn(|bit| bit.checked_sub(count).map_or(!self.always, |lower| number[lower]))
    }

    fn product(&mut self, number: &Integer, factor: i64) -> Integer {
        let places = (0..64).filter(|place| factor.unsigned_abs() >> place & 1 == 1);
        let product = places.fold(self.integer(0), |sum, place| {
            self.sum(&sum, &self.shifted_left(number, place), !self.always)
        });
        self.negated_if(self.constant(factor < 0), &product)
    }

    /// Long division of an unsigned number, in a register only one bit wider than the divisor.
    fn divided(&mut self, number: &Integer, divisor: i64) -> (Integer, Integer) {
        let (width, complement) = (divisor.ilog2() as usize + 2, self.integer(!divisor));
        let (mut quotient, mut remainder) = (self.integer(0), self.integer(0));
        for place in (0..64).rev() {
            remainder = self.shifted_left(&remainder, 1);
            remainder[0] = number[place];
            let mut fits = self.always;
            let less: Vec<_> =
                (0..width).map(|bit| self.digit(remainder[bit], complement[bit], &mut fits)).collect();
            for bit in 0..width - 1 {
                remainder[bit] = self.choice(fits, less[bit], remainder[bit]);
            }
            remainder[width - 1] = !self.always;
            quotient[place] = fits;
        }
        (quotient, remainder)
    }
}
