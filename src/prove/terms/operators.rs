//! The terms of operators, each with the conditions under which it does not stop the program.

use smallvec::smallvec;

use super::{Arguments, Operator, Query, Symbol, Term, Terms};
use crate::analysis::{Conversion, scalar};
use crate::mir::{BinaryOp, CompareOp, Constant, Converts, ExactType, Kinds, Op, UnaryOp};

/// An operator treats all kinds of one group alike.
pub const KIND_GROUPS: [Kinds; 6] = [
    Kinds::NULL,
    Kinds::INTEGER,
    Kinds::BOOL,
    Kinds::FLOAT,
    Kinds::STRING,
    Kinds::ANY.without(Kinds::TESTABLE.or(Kinds::NULL)),
];

/// The values whose text can change.
const CONTAINERS: Kinds = Kinds::ARRAY.or(Kinds::MAP).or(Kinds::WEAK).or(Kinds::FOREIGN);

/// Longer strings are not folded, since a few lines can double one without end.
const LONGEST_FOLDED: usize = 1024;

/// `a + (b + c)` is regrouped up to this many pieces on its right, for the same reason.
const MOST_REGROUPED: usize = 8;

pub struct Operated {
    pub value: Term,
    /// It stops the program unless all of these hold.
    pub needs: Arguments,
}

impl From<Term> for Operated {
    fn from(value: Term) -> Self {
        Self { value, needs: Arguments::new() }
    }
}

impl Terms {
    /// The result of an operator or a `select`. `None` for any other op.
    pub fn operate(
        &mut self,
        op: &Op,
        operands: &[Term],
        heap: Term,
        tolerates_null: bool,
    ) -> Option<Operated> {
        if let Some(folded) = self.fold(op, operands, tolerates_null) {
            return Some(folded);
        }
        let conversion = Conversion::of(op, tolerates_null);
        Some(match (op, operands) {
            (&Op::Binary { op, exact: Some(exact), .. }, &[lhs, rhs]) if op.can_overflow() => {
                let mut needs: Arguments = [lhs, rhs].map(|it| self.is_kind(it, Kinds::INTEGER))[..].into();
                needs.push(self.apply(Symbol::Succeeds(Query::Exact(op, exact)), operands));
                Operated { needs, ..self.binary(op, lhs, rhs, heap) }
            }
            (&Op::Binary { op, .. }, &[lhs, rhs]) if self.is_converted(conversion, lhs, rhs) => {
                self.fallible(Query::ConvertedBinary(op, conversion), Kinds::ANY, &[lhs, rhs, heap])
            }
            (&Op::Binary { op, .. }, &[lhs, rhs]) => self.binary(op, lhs, rhs, heap),
            (&Op::Compare { op, exact: Some(exact), .. }, &[lhs, rhs]) => {
                let needs = [lhs, rhs].into_iter().flat_map(|it| self.within(exact, it)).collect();
                Operated { needs, ..self.compare(op, lhs, rhs) }
            }
            (&Op::Compare { op, .. }, &[lhs, rhs]) if self.is_converted(conversion, lhs, rhs) => {
                self.fallible(Query::ConvertedCompare(op, conversion), Kinds::BOOL, operands)
            }
            (&Op::Compare { op, .. }, &[lhs, rhs]) => self.compare(op, lhs, rhs),
            (&Op::Unary { op, .. }, &[src]) => self.unary(op, src),
            (Op::Select { .. }, &[condition, first, second]) => {
                let needs = smallvec![self.is_kind(condition, Kinds::TESTABLE.or(Kinds::NULL))];
                let condition = self.truth(condition);
                Operated { value: self.choice(condition, first, second), needs }
            }
            _ => return None,
        })
    }

    /// A query of which nothing is known about when it fails.
    pub fn fallible(&mut self, query: Query, kinds: Kinds, arguments: &[Term]) -> Operated {
        let needs = smallvec![self.apply(Symbol::Succeeds(query.clone()), arguments)];
        Operated { value: self.apply(Symbol::Query(query, kinds), arguments), needs }
    }

    /// The conditions for a value to be of an exact type.
    pub fn within(&mut self, exact: ExactType, value: Term) -> [Term; 2] {
        let (min, max) = exact.range();
        let is_in_range = match self.as_constant(value) {
            Some(Constant::Integer(number)) => (min..=max).contains(number).into(),
            _ if (min, max) == (i64::MIN, i64::MAX) => Term::TRUE,
            _ => self.apply(Symbol::Succeeds(Query::IsWithin(exact)), &[value]),
        };
        [self.is_kind(value, Kinds::INTEGER), is_in_range]
    }

    /// The heap if one of the values may show it in its text, and else a term that stands for no heap.
    pub fn heap_for_text(&self, values: &[Term], heap: Term) -> Term {
        if values.iter().any(|&value| self.kinds(value).may_be(CONTAINERS)) { heap } else { Term::START }
    }

    pub fn text(&mut self, value: Term, heap: Term) -> Term {
        if self.kinds(value) == Kinds::STRING {
            return value;
        }
        match self.as_constant(value).and_then(|constant| scalar::Scalar::from(constant).text()) {
            Some(text) => self.constant(Constant::String(text.into())),
            None => self.apply(Symbol::Text, &[value, self.heap_for_text(&[value], heap)]),
        }
    }

    /// Joins two strings, grouping to the left.
    pub fn join(&mut self, mut lhs: Term, rhs: Term) -> Term {
        let mut pieces: Arguments = smallvec![rhs];
        while let (Symbol::Join, &[start, end]) = (self.symbol(pieces[0]), self.arguments(pieces[0])) {
            if pieces.len() == MOST_REGROUPED {
                return self.apply(Symbol::Join, &[lhs, rhs]);
            }
            pieces[0] = end;
            pieces.insert(0, start);
        }
        let empty = self.constant(Constant::String("".into()));
        for piece in pieces.into_iter().filter(|&piece| piece != empty) {
            lhs = match (self.as_constant(lhs), self.as_constant(piece)) {
                _ if lhs == empty => piece,
                (Some(Constant::String(start)), Some(Constant::String(end)))
                    if start.len() < LONGEST_FOLDED =>
                {
                    self.constant(Constant::String(format!("{start}{end}").into()))
                }
                _ => self.apply(Symbol::Join, &[lhs, piece]),
            };
        }
        lhs
    }

    fn fold(&mut self, op: &Op, operands: &[Term], tolerates_null: bool) -> Option<Operated> {
        let constants: Vec<_> =
            operands.iter().map(|&it| self.as_constant(it).cloned()).collect::<Option<_>>()?;
        match scalar::fold(op, &constants, tolerates_null)? {
            Ok(Constant::String(text)) if text.len() > LONGEST_FOLDED => None,
            Ok(constant) => Some(self.constant(constant).into()),
            Err(_) => Some(Operated { value: Term::NULL, needs: smallvec![Term::FALSE] }),
        }
    }

    fn is_converted(&self, conversion: Conversion, lhs: Term, rhs: Term) -> bool {
        let (lhs, rhs) = (self.kinds(lhs), self.kinds(rhs));
        let Converts { bools, handles } = conversion.converts;
        bools && lhs.or(rhs).may_be(Kinds::BOOL)
            || handles && conversion.in_effect(lhs, rhs).handles
            || !conversion.null_beside.is_empty() && lhs.or(rhs).may_be(Kinds::NULL)
    }

    fn binary(&mut self, op: BinaryOp, lhs: Term, rhs: Term, heap: Term) -> Operated {
        let mut needs: Arguments = smallvec![self.fits(Operator::Binary(op), lhs, rhs)];
        let kinds = [lhs, rhs].map(|it| self.kinds(it));
        let may_show = |text: Kinds, other: Kinds| text.may_be(Kinds::STRING) && other.may_be(CONTAINERS);
        let value = match (op, kinds) {
            (BinaryOp::And, [Kinds::BOOL, Kinds::BOOL]) => self.choice(lhs, rhs, Term::FALSE),
            (BinaryOp::Or, [Kinds::BOOL, Kinds::BOOL]) => self.or(lhs, rhs),
            (BinaryOp::Add, [Kinds::STRING, _] | [_, Kinds::STRING]) => {
                let [lhs, rhs] = [lhs, rhs].map(|it| self.text(it, heap));
                self.join(lhs, rhs)
            }
            (BinaryOp::Add, [one, other]) if may_show(one, other) || may_show(other, one) => {
                self.apply(Symbol::Binary(op), &[lhs, rhs, heap])
            }
            _ => self.apply(Symbol::Binary(op), &[lhs, rhs]),
        };
        let is_harmless = matches!(self.as_constant(rhs), Some(Constant::Integer(..-1 | 1..)));
        if matches!(op, BinaryOp::Div | BinaryOp::Rem) && !is_harmless {
            needs.push(self.apply(Symbol::Divides(op), &[lhs, rhs]));
        }
        Operated { value, needs }
    }

    fn compare(&mut self, op: CompareOp, lhs: Term, rhs: Term) -> Operated {
        let (symbol, operands) = match op {
            CompareOp::Eq => return self.equal(lhs, rhs).into(),
            CompareOp::Ne => {
                let is_equal = self.equal(lhs, rhs);
                return self.not(is_equal).into();
            }
            CompareOp::Lt => (Symbol::Less, [lhs, rhs]),
            CompareOp::Gt => (Symbol::Less, [rhs, lhs]),
            CompareOp::Le => (Symbol::LessOrEqual, [lhs, rhs]),
            CompareOp::Ge => (Symbol::LessOrEqual, [rhs, lhs]),
        };
        let needs = smallvec![self.fits(Operator::Order, lhs.min(rhs), lhs.max(rhs))];
        // Only floats can be unordered, and both operands are of one kind.
        if symbol == Symbol::LessOrEqual && !self.kinds(lhs).and(self.kinds(rhs)).may_be(Kinds::FLOAT) {
            let is_greater = self.apply(Symbol::Less, &[operands[1], operands[0]]);
            return Operated { value: self.not(is_greater), needs };
        }
        Operated { value: self.apply(symbol, &operands), needs }
    }

    fn equal(&mut self, lhs: Term, rhs: Term) -> Term {
        let may_meet = |one: Kinds, other: Kinds| {
            one.may_be(other)
                || one.may_be(Kinds::INTEGER) && other.may_be(Kinds::FLOAT)
                || one.may_be(Kinds::NULL) && other.may_be(Kinds::WEAK)
        };
        let (one, other) = (self.kinds(lhs), self.kinds(rhs));
        if !may_meet(one, other) && !may_meet(other, one) {
            return Term::FALSE;
        }
        if (one, other) == (Kinds::BOOL, Kinds::BOOL) && lhs.min(rhs) <= Term::TRUE {
            let is_true = lhs.min(rhs) == Term::TRUE;
            return self.choice(lhs.max(rhs), is_true.into(), (!is_true).into());
        }
        self.apply(Symbol::Equal, &[lhs.min(rhs), lhs.max(rhs)])
    }

    fn unary(&mut self, op: UnaryOp, src: Term) -> Operated {
        let (value, accepted) = match op {
            UnaryOp::Not => {
                let is_true = self.truth(src);
                (self.not(is_true), Kinds::TESTABLE)
            }
            UnaryOp::Neg => (self.apply(Symbol::Unary(op), &[src]), Kinds::INTEGRAL.or(Kinds::FLOAT)),
            UnaryOp::BitNot => (self.apply(Symbol::Unary(op), &[src]), Kinds::INTEGRAL),
        };
        Operated { value, needs: smallvec![self.is_kind(src, accepted)] }
    }

    /// Where one operand's kind is known, this is a plain test of the other's.
    fn fits(&mut self, operator: Operator, lhs: Term, rhs: Term) -> Term {
        // Every operator takes the same kinds in either order.
        let partners = |group: Kinds| {
            let fitting = KIND_GROUPS.into_iter().filter(|&other| !operator.gives(group, other).is_empty());
            fitting.fold(Kinds::NONE, Kinds::or)
        };
        for (known, other) in [(lhs, rhs), (rhs, lhs)] {
            if let Some(&group) = KIND_GROUPS.iter().find(|&&group| self.kinds(known).must_be(group)) {
                return self.is_kind(other, partners(group));
            }
        }
        let mut groups = KIND_GROUPS.into_iter().filter(|&group| self.kinds(lhs).may_be(group));
        if groups.all(|group| self.kinds(rhs).must_be(partners(group))) {
            return Term::TRUE;
        }
        self.apply(Symbol::Fits(operator), &[lhs, rhs])
    }
}
