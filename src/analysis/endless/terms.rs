//! The value that something keeps when a loop goes round one way again and again.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::constants::{integer, truth};
use super::scope::{MAX_DEPTH, Scope};
use super::way::{Way, step_from_start};
use crate::analysis::scalar;
use crate::mir::{BinaryOp, BlockIdx, CompareOp, Constant, Effect, Op, Site, UnaryOp, ValueId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Constant(Constant),
    /// A hash of how it is computed, so that an expression which is written twice is one term.
    Symbol(u64),
}

/// What is known of a symbol.
#[derive(Clone)]
pub enum Shape {
    Compare(CompareOp, Term, Term),
    Not(Term),
    /// `&` or `|`, which has this truth only if both its operands have.
    Both(bool, Term, Term),
    /// It is taken to be from the first to the second, which may be more than is proven.
    Within(i64, i64),
    OneOf(Vec<Constant>),
    /// It comes from a value that the way assigns, often to end the loop, and that cannot be worked out.
    Assigned,
}

pub struct Terms<'a> {
    scope: &'a Scope<'a>,
    way: &'a Way,
    known: FxHashMap<ValueId, Option<Term>>,
    shapes: FxHashMap<Term, Shape>,
    /// The symbols that an operator gives, with its operands.
    computations: FxHashMap<Term, (Op, Vec<Term>)>,
    depth: usize,
    /// The blocks with a PHI that was needed, and that the way does not say how it enters.
    pub unknown_merges: Vec<BlockIdx>,
}

impl<'a> Terms<'a> {
    pub fn new(scope: &'a Scope<'a>, way: &'a Way) -> Self {
        let (known, shapes, computations) = Default::default();
        Self { scope, way, known, shapes, computations, depth: 0, unknown_merges: Vec::new() }
    }

    pub fn shape(&self, term: &Term) -> Option<&Shape> {
        self.shapes.get(term)
    }

    pub fn computation(&self, term: &Term) -> Option<&(Op, Vec<Term>)> {
        self.computations.get(term)
    }

    pub fn step(&self) -> Option<()> {
        self.scope.step()
    }

    /// Nothing, if the value may go on changing.
    pub fn of(&mut self, value: ValueId) -> Option<Term> {
        let value = self.scope.sources.of(value);
        if let Some(term) = self.known.get(&value) {
            return term.clone();
        }
        self.scope.step()?;
        if self.depth > MAX_DEPTH {
            return None;
        }
        self.known.insert(value, None);
        self.depth += 1;
        let term = self.evaluate(value);
        self.depth -= 1;
        self.known.insert(value, term.clone());
        term
    }

    fn evaluate(&mut self, value: ValueId) -> Option<Term> {
        let scope = self.scope;
        let defs = &scope.sources.analysis.defs;
        if defs.get(value).is_none() || defs.is_redefined(value) {
            return None;
        }
        let Some((site, op)) = scope.sources.definition(value) else { return Some(symbol(value)) };
        if !scope.holds(site.block) {
            let computed = if op.effect() == Effect::Computes { self.operation(op) } else { None };
            computed.or(Some(symbol(value)))
        } else if !op.is_phi() {
            if scope.is_repeatable(op) { self.operation(op) } else { None }
        } else if site.block == scope.header {
            self.variable(value, site, op)
        } else {
            let input = self.input(site)?;
            self.of(input)
        }
    }

    /// What a PHI takes on this way, through the PHIs of the body.
    fn input(&mut self, phi: Site) -> Option<ValueId> {
        let taken = self.way.follow(self.scope.sources, phi, || self.scope.step());
        taken.map(|(_, value)| value.id).map_err(|merge| self.unknown_merges.push(merge)).ok()
    }

    fn variable(&mut self, value: ValueId, site: Site, phi: &'a Op) -> Option<Term> {
        let (scope, sources) = (self.scope, self.scope.sources);
        let starts = sources.analysis.start_values(site);
        let next = self.input(site)?;
        if sources.of(next) == value {
            let given =
                starts.iter().copied().chain(scope.merged_values(phi)).filter(|&given| given != value);
            let constants: Option<_> = given.map(|given| sources.constant(given).cloned()).collect();
            let lowest = starts.iter().map(|&start| integer(sources.constant(start)?)).min().flatten();
            let only_grows =
                scope.merged_values(phi).iter().all(|&next| next == value || self.adds_to(value, next));
            // A counter that starts at zero or above is not blamed for what a negative one would do.
            let lowest = lowest.map(|start| if only_grows { start } else { start.min(0) });
            let shape = constants.map(Shape::OneOf).or(lowest.map(|lowest| Shape::Within(lowest, i64::MAX)));
            self.shapes.extend(shape.map(|shape| (symbol(value), shape)));
            return Some(symbol(value));
        }
        let term = self.of(next)?;
        if matches!(term, Term::Constant(_)) || step_from_start(sources, next, &starts).is_some() {
            return Some(term);
        }
        self.shapes.insert(symbol(value), Shape::Assigned);
        Some(symbol(value))
    }

    /// Whether `sum` is `value` and a positive constant.
    fn adds_to(&self, value: ValueId, sum: ValueId) -> bool {
        let sources = self.scope.sources;
        matches!(sources.definition(sum), Some((_, Op::Binary { op: BinaryOp::Add, lhs, rhs, .. }))
            if sources.of(lhs.id) == value && sources.constant(rhs.id).and_then(integer) > Some(0))
    }

    fn operation(&mut self, op: &Op) -> Option<Term> {
        if let Op::Const(constant) = op {
            return Some(Term::Constant(constant.clone()));
        }
        let (mut bare, mut operands) = (op.clone(), Vec::new());
        bare.for_each_use_mut(|used| operands.push(self.of(std::mem::replace(&mut used.id, ValueId(0)))));
        let operands: Vec<_> = operands.into_iter().collect::<Option<_>>()?;
        if let Some(term) = fold(op, &operands) {
            return Some(term);
        }
        let term = symbol((&bare, &operands));
        let is_assigned = operands.iter().any(|operand| matches!(self.shape(operand), Some(Shape::Assigned)));
        let shape = if is_assigned { Some(Shape::Assigned) } else { shape(op, &operands) };
        self.shapes.extend(shape.map(|shape| (term.clone(), shape)));
        if matches!(op, Op::Binary { .. } | Op::Compare { .. } | Op::Unary { .. } | Op::Select { .. }) {
            self.computations.insert(term.clone(), (bare, operands));
        }
        Some(term)
    }
}

fn symbol(identity: impl Hash) -> Term {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    Term::Symbol(hasher.finish())
}

fn shape(op: &Op, operands: &[Term]) -> Option<Shape> {
    if let (Op::Compare { op, .. }, [lhs, rhs]) = (op, operands) {
        Some(Shape::Compare(*op, lhs.clone(), rhs.clone()))
    } else if let (Op::Unary { op: UnaryOp::Not, .. }, [src]) = (op, operands) {
        Some(Shape::Not(src.clone()))
    } else if let (Op::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), .. }, [lhs, rhs]) = (op, operands) {
        Some(Shape::Both(*op == BinaryOp::And, lhs.clone(), rhs.clone()))
    } else if let (Op::Binary { op: BinaryOp::Rem, .. }, [_, Term::Constant(modulus)]) = (op, operands) {
        integer(modulus).filter(|&modulus| modulus > 0).map(|modulus| Shape::Within(0, modulus - 1))
    } else {
        None
    }
}

fn fold(op: &Op, operands: &[Term]) -> Option<Term> {
    if let (Op::Select { .. }, [Term::Constant(cond), yes, no]) = (op, operands) {
        return Some(if truth(cond)? { yes } else { no }.clone());
    }
    let constant =
        |term: &Term| if let Term::Constant(constant) = term { Some(constant.clone()) } else { None };
    let constants: Vec<_> = operands.iter().map(constant).collect::<Option<_>>()?;
    // A string can double with each instruction.
    let result =
        scalar::fold(op, &constants, false)?.ok().filter(|result| !matches!(result, Constant::String(_)));
    result.map(Term::Constant)
}
