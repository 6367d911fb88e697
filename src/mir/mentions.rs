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
            | Op::VariantTag { value: a, .. }
            | Op::VariantProject { value: a, .. }
            | Op::StaticLoad { index: a, .. }
            | Op::WeakNew { target: a }
            | Op::WeakLoad { weak: a }
            | Op::RefNew { target: a }
            | Op::Store { value: a, .. }
            | Op::Barrier { ptr: Some(a), .. }
            | Op::Throw { value: a } => $visit(a),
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
            Op::KeepAlive { values }
            | Op::ReleaseStrong { values }
            | Op::Safepoint { live: values }
            | Op::Debug { values, .. }
            | Op::Closure { values } => values.into_iter().for_each($visit),
            Op::Const(_)
            | Op::Jump { .. }
            | Op::Return { value: None }
            | Op::VariantMake { payload: None, .. }
            | Op::Load { .. }
            | Op::Nop
            | Op::Barrier { ptr: None, .. }
            | Op::LoopForm
            | Op::Catch { .. }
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

    /// The blocks that control can go to from this instruction.
    pub fn targets(&self) -> impl Iterator<Item = Label> + use<> {
        let targets = match *self {
            Op::Jump { target } | Op::Catch { handler: target, .. } => [Some(target), None],
            Op::Branch { then_block, else_block, .. } => [Some(then_block), Some(else_block)],
            Op::Const(_)
            | Op::Copy { .. }
            | Op::Binary { .. }
            | Op::Compare { .. }
            | Op::Unary { .. }
            | Op::Select { .. }
            | Op::Phi { .. }
            | Op::Return { .. }
            | Op::Call { .. }
            | Op::TypeCheck { .. }
            | Op::TypeCast { .. }
            | Op::FieldGet { .. }
            | Op::FieldSet { .. }
            | Op::VariantMake { .. }
            | Op::VariantTag { .. }
            | Op::VariantProject { .. }
            | Op::StaticLoad { .. }
            | Op::WeakNew { .. }
            | Op::WeakLoad { .. }
            | Op::RefNew { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::Nop
            | Op::KeepAlive { .. }
            | Op::ReleaseStrong { .. }
            | Op::Safepoint { .. }
            | Op::Barrier { .. }
            | Op::Debug { .. }
            | Op::Closure { .. }
            | Op::LoopForm
            | Op::Throw { .. }
            | Op::Invalid => [None, None],
        };
        targets.into_iter().flatten()
    }

    /// Visits every mention of a block: targets and PHI inputs.
    pub fn for_each_label(&self, visit: impl FnMut(Label)) {
        let inputs = if let Op::Phi { inputs, .. } = self { &inputs[..] } else { &[] };
        inputs.iter().map(|input| input.block).chain(self.targets()).for_each(visit);
    }
}
