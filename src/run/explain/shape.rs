//! Which instructions of two programs do the same thing, however each compiler has spelt them.

use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use super::record::{Record, Role, Use};
use super::recorder::Recorder;
use crate::analysis::Target;
use crate::analysis::builtins::{AnyMethod, ArrayMethod, Builtin, MapMethod};
use crate::mir::{BinaryOp, CompareOp, Op, Operand, UnaryOp, split_arity};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape<'a> {
    Binary(BinaryOp),
    Unary(UnaryOp),
    /// `==` or its negation.
    Equality,
    /// `<` or its negation, with the operands in either order.
    Order,
    FieldGet,
    FieldSet,
    Call(&'a str),
    Other(Discriminant<Op>),
}

/// An executed instruction, with its operands in the order of its shape.
pub struct Operation<'a> {
    pub shape: Shape<'a>,
    pub record: Rc<Record>,
    pub uses: Vec<Use>,
    /// Those of them that read a constant which is written on the spot.
    literals: Vec<Operand>,
}

impl<'a> Recorder<'a> {
    pub fn operation(&self, record: &Rc<Record>) -> Option<Operation<'a>> {
        let (op, mut uses) = (self.op(record)?, record.uses());
        let reaches = |method| self.builtins(record).any(|builtin| builtin == Builtin::Any(method));
        let shape = if let Op::Binary { op, .. } = *op {
            Shape::Binary(op)
        } else if let Op::Unary { op, .. } = *op {
            Shape::Unary(op)
        } else if let Op::Compare { op, .. } = *op {
            if matches!(op, CompareOp::Gt | CompareOp::Le) {
                uses.reverse();
            }
            if matches!(op, CompareOp::Eq | CompareOp::Ne) { Shape::Equality } else { Shape::Order }
        } else if matches!(op, Op::FieldGet { .. }) || reaches(AnyMethod::GetField) {
            Shape::FieldGet
        } else if matches!(op, Op::FieldSet { .. }) || reaches(AnyMethod::SetField) {
            Shape::FieldSet
        } else if let Op::Call { callee, .. } = op {
            let written = callee.name().map_or("", |name| split_arity(&name.node).0);
            Shape::Call(self.builtins(record).next().map_or(written, |builtin| builtin.name()))
        } else {
            Shape::Other(discriminant(op))
        };
        let is_literal = |used: &&Use| {
            let origin = used.source.computation();
            let is_named = || {
                used.chain().any(|used| {
                    used.source.variable.is_some() || matches!(used.source.role, Role::Phi { .. })
                })
            };
            matches!(self.op(&origin), Some(Op::Const(_))) && !is_named()
        };
        let literals = uses.iter().filter(is_literal).map(|used| used.operand).collect();
        Some(Operation { shape, record: Rc::clone(record), uses, literals })
    }

    /// The branches of one stretch that turn on a comparison which `other` does not make in it, each with that test.
    pub fn tests_missing_from(&self, other: &Recorder<'_>, stretch: u64) -> Vec<(Rc<Record>, Operation<'a>)> {
        let made: Vec<_> = other.stretch(stretch).filter_map(|record| other.operation(record)).collect();
        let tests = self
            .stretch(stretch)
            .filter_map(|branch| Some((Rc::clone(branch), self.operation(&self.test(branch)?)?)));
        tests
            .filter(|(_, test)| {
                matches!(test.shape, Shape::Equality | Shape::Order)
                    && !made.iter().any(|made| made.repeats(test))
            })
            .collect()
    }

    /// Whether it stores into an object, or takes out of one.
    pub fn changes_object(&self, record: &Record) -> bool {
        use ArrayMethod::{Clear, Insert, Pop, Push, Remove, Set};
        let changes = |builtin| {
            matches!(
                builtin,
                Builtin::Array(Clear | Insert | Pop | Push | Remove | Set)
                    | Builtin::Map(MapMethod::Clear | MapMethod::Remove | MapMethod::Set)
                    | Builtin::Any(AnyMethod::SetField)
            )
        };
        self.op(record).is_some_and(|op| {
            matches!(op, Op::FieldSet { .. })
                || matches!(op, Op::Call { .. }) && self.builtins(record).any(changes)
        })
    }

    fn builtins(&self, record: &Record) -> impl Iterator<Item = Builtin> + use<'a> {
        let target = self.analysis(record).targets.get(record.site);
        let function = if let Some(&Target::Builtin(builtin)) = target { Some(builtin) } else { None };
        let methods =
            if let Some(Target::Method { dispatch, .. }) = target { &dispatch.builtins[..] } else { &[] };
        function.into_iter().chain(methods.iter().map(|call| call.builtin))
    }
}

impl Operation<'_> {
    /// The operands that stand for each other. A repeated receiver or a field's name has no partner.
    pub fn pairs<'o>(&'o self, other: &'o Operation<'_>) -> Vec<[&'o Use; 2]> {
        let (Some((our_first, ours)), Some((their_first, theirs))) =
            (self.uses.split_first(), other.uses.split_first())
        else {
            return Vec::new();
        };
        let is_crossed = |ours: &Use, theirs: &Use| {
            our_first.source.agrees_with(&theirs.source) && ours.source.agrees_with(&their_first.source)
        };
        if let (Shape::Equality, [ours], [theirs]) = (self.shape, ours, theirs)
            && is_crossed(ours, theirs)
        {
            return vec![[our_first, theirs], [ours, their_first]];
        }
        let mut pairs: Vec<_> = ours.iter().rev().zip(theirs.iter().rev()).map(Into::into).collect();
        pairs.push([our_first, their_first]);
        pairs.reverse();
        pairs
    }

    /// The first operand that is not what the other has.
    pub fn difference(&self, other: &Operation<'_>) -> Option<[Use; 2]> {
        self.pairs(other).into_iter().find(|pair| !agree(*pair)).map(|pair| pair.map(Use::clone))
    }

    /// Whether the two can stem from one operation of the source. Wiring does not change a literal.
    pub fn may_be(&self, other: &Operation<'_>) -> bool {
        let is_other_literal = |&[ours, theirs]: &[&Use; 2]| {
            self.literals.contains(&ours.operand)
                && other.literals.contains(&theirs.operand)
                && !agree([ours, theirs])
        };
        self.shape == other.shape && !self.pairs(other).iter().any(is_other_literal)
    }

    pub fn shares_an_operand_with(&self, other: &Operation<'_>) -> bool {
        self.pairs(other).into_iter().any(agree)
    }

    pub fn repeats(&self, other: &Operation<'_>) -> bool {
        self.shape == other.shape && self.pairs(other).into_iter().all(agree)
    }
}

pub fn agree([ours, theirs]: [&Use; 2]) -> bool {
    ours.source.agrees_with(&theirs.source)
}
