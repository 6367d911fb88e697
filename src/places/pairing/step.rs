//! An instruction that does something which the source asks for, however the compiler has spelt it.

use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;

use rustc_hash::FxBuildHasher;

use crate::mir::{Callee, CompareOp, Constant, Effect, Op, Operand, Site, ValueId, split_arity};

pub struct Step {
    pub site: Site,
    pub dst: Option<ValueId>,
    pub shape: Shape,
    pub inputs: Vec<Input>,
    /// How many loops it is in.
    pub depth: u32,
    /// Of its shape and of those of its operands, as far as the nearest PHIs.
    pub digest: u64,
}

/// Only steps of one shape can be partners.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Operation(u64),
    Constant(u64),
    /// A copy that may be an assignment of one variable to another.
    Move,
}

pub struct Input {
    pub operand: Operand,
    pub root: ValueId,
    pub look: Look,
}

/// What can be told of a value without its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Constant(u64),
    /// Counted from the last.
    Parameter(usize),
    Result {
        step: usize,
        shape: u64,
        digest: u64,
    },
    /// A PHI, or a value that is not defined before its use.
    Merge,
}

impl Step {
    pub fn new(site: Site, dst: Option<ValueId>, shape: Shape, inputs: Vec<Input>, depth: u32) -> Self {
        let of_input = |input: &Input| match input.look {
            Look::Constant(digest) | Look::Result { digest, .. } => digest,
            Look::Parameter(place) => place as u64 + 1,
            Look::Merge => 0,
        };
        let digest = digest((shape, Vec::from_iter(inputs.iter().map(of_input))));
        Self { site, dst, shape, inputs, depth, digest }
    }

    /// The operands that stand for each other. One side may lack the receiver.
    pub fn inputs_with<'a>(&'a self, other: &'a Step) -> impl Iterator<Item = (&'a Input, &'a Input)> {
        self.inputs.iter().rev().zip(other.inputs.iter().rev())
    }

    pub fn is_operation(&self) -> bool {
        matches!(self.shape, Shape::Operation(_))
    }
}

pub fn digest(of: impl Hash) -> u64 {
    FxBuildHasher.hash_one(of)
}

/// A dump may print a whole float as an integer, and JSON a bool.
pub fn digest_of_constant(constant: &Constant) -> u64 {
    match *constant {
        Constant::Float(bits) if f64::from_bits(bits).fract() == 0.0 => digest(f64::from_bits(bits) as i64),
        Constant::Bool(truth) => digest(i64::from(truth)),
        Constant::Integer(number) => digest(number),
        Constant::Null | Constant::Float(_) | Constant::String(_) => digest(("other", constant)),
    }
}

/// The shape and the operands of an op, if it is a step. `root` gives what a value copies, and the op of that.
pub fn shape<'a>(
    op: &'a Op,
    root: impl Fn(ValueId) -> (ValueId, Option<&'a Op>),
) -> Option<(Shape, Vec<Operand>)> {
    let mut operands = Vec::new();
    op.for_each_use(|&operand| operands.push(operand));
    let text = |operand: &Operand| {
        if let Op::Const(Constant::String(text)) = root(operand.id).1? { Some(text.as_str()) } else { None }
    };
    let kind = if let Op::Const(constant) = op {
        return Some((Shape::Constant(digest_of_constant(constant)), operands));
    } else if let Op::Copy { .. } = op {
        return Some((Shape::Move, operands));
    } else if let Op::Binary { op, .. } = op {
        digest(("binary", op))
    } else if let Op::Compare { op, .. } = op {
        // The compiler negates a test where it exchanges the arms.
        digest(match op {
            CompareOp::Eq | CompareOp::Ne => "equal",
            CompareOp::Lt | CompareOp::Ge => "less",
            CompareOp::Gt | CompareOp::Le => "greater",
        })
    } else if let Op::Unary { op, .. } = op {
        digest(("unary", op))
    } else if let Op::Branch { cond, .. } | Op::Select { cond, .. } = op {
        operands = vec![*cond];
        digest("test")
    } else if let Op::FieldGet { field, .. } = op {
        digest(("getField", field.as_str()))
    } else if let Op::FieldSet { field, .. } = op {
        digest(("setField", field.as_str()))
    } else if let Op::Call { callee, args, .. } = op {
        if let Callee::Method { name, receiver: Some(receiver), .. } = callee
            && let Some(first) = args.first()
            && split_arity(&name.node).1.is_none()
            && root(first.id).0 == root(receiver.id).0
        {
            operands.remove(0);
        }
        let written = if let Callee::Value(value) = callee { text(value) } else { None };
        let name = called(written.or(callee.name().map(|name| name.node.as_str())).unwrap_or_default());
        match operands.iter().position(|operand| text(operand).is_some()) {
            // February's compiler reaches a field by a call.
            Some(field) if matches!(name, "getField" | "setField") => {
                digest((name, text(&operands.remove(field))?))
            }
            _ => digest(("call", name)),
        }
    } else if op.effect() == Effect::Inert
        || matches!(op, Op::Phi { .. } | Op::Jump { .. } | Op::ReleaseStrong { .. })
    {
        return None;
    } else {
        digest(discriminant(op))
    };
    Some((Shape::Operation(kind), operands))
}

/// A callee's own name, without the class that the compiler may have worked out.
fn called(name: &str) -> &str {
    match split_arity(name).0.rsplit('.').next().unwrap_or_default() {
        "log" | "println" => "print",
        "len" | "size" => "length",
        "toString" | "stringify" => "str",
        name => name,
    }
}
