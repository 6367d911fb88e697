//! The values and blocks that an op mentions.

use super::{Callee, Label, Op, Operand, PhiInput};

/// Visits the operands of `$op`, through shared or mutable references alike.
macro_rules! visit_uses {
    ($op:expr, $visit:ident) => {
        match $op {
            Op::Copy { src: a }
            | Op::Unary { src: a, .. }
            | Op::Branch { cond: a, .. }
            | Op::Return { value: Some(a) }
            | Op::TypeCheck { src: a, .. }
            | Op::TypeCast { src: a, .. }
            | Op::FieldGet { object: a, .. }
            | Op::VariantMake { payload: Some(a), .. }
            | Op::VariantTag { value: a }
            | Op::VariantProject { value: a, .. }
            | Op::StaticLoad { index: a, .. }
            | Op::WeakNew { target: a }
            | Op::WeakLoad { weak: a }
            | Op::RefNew { target: a }
            | Op::Store { value: a, .. }
            | Op::While { cond: a } => $visit(a),
            Op::Binary { lhs: a, rhs: b, .. }
            | Op::Compare { lhs: a, rhs: b, .. }
            | Op::FieldSet { object: a, value: b, .. } => [a, b].into_iter().for_each($visit),
            Op::Select { cond, then_value, else_value } => {
                [cond, then_value, else_value].into_iter().for_each($visit)
            }
            Op::Phi { inputs, .. } => {
                for PhiInput { value, .. } in inputs {
                    $visit(value);
                }
            }
            Op::Call { callee, args, .. } => {
                if let Callee::Method { receiver: Some(a), .. } | Callee::Value(a) = callee {
                    $visit(a);
                }
                args.into_iter().for_each($visit)
            }
            Op::Marker { values, .. } | Op::Unsupported { values, .. } => values.into_iter().for_each($visit),
            Op::Const(_)
            | Op::Jump { .. }
            | Op::Return { value: None }
            | Op::VariantMake { payload: None, .. }
            | Op::Load { .. }
            | Op::EndWhile
            | Op::Invalid => {}
        }
    };
}

impl Op {
    pub fn for_each_use(&self, mut visit: impl FnMut(&Operand)) {
        visit_uses!(self, visit);
    }

    pub fn for_each_use_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        visit_uses!(self, visit);
    }

    /// The blocks that a terminator can go to.
    pub fn targets(&self) -> impl Iterator<Item = Label> + use<> {
        let targets = match *self {
            Op::Jump { target } => [Some(target), None],
            Op::Branch { then_block, else_block, .. } => [Some(then_block), Some(else_block)],
            _ => [None, None],
        };
        targets.into_iter().flatten()
    }

    /// Visits every mention of a block: jump targets and PHI inputs.
    pub fn for_each_label(&self, visit: impl FnMut(Label)) {
        match self {
            Op::Phi { inputs, .. } => inputs.iter().map(|input| input.block).for_each(visit),
            _ => self.targets().for_each(visit),
        }
    }
}
