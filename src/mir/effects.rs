//! What an op does besides giving its result.

use super::{BinaryOp, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It does nothing that a program can see, and has no result.
    Inert,
    /// Its result follows from its operands alone. It may still stop the program on bad ones.
    Computes,
    /// Its result follows from the edge that was taken.
    Merges,
    /// It reads what another instruction may change.
    Reads,
    /// It may change anything.
    Acts,
    EndsBlock,
}

/// A pattern for the ops that give no value.
macro_rules! without_result {
    () => {
        Op::Jump { .. }
            | Op::Branch { .. }
            | Op::Return { .. }
            | Op::Throw { .. }
            | Op::FieldSet { .. }
            | Op::Store { .. }
            | Op::ReleaseStrong { .. }
            | Op::Nop
            | Op::KeepAlive { .. }
            | Op::Safepoint { .. }
            | Op::Barrier { .. }
            | Op::Debug { .. }
    };
}
pub(crate) use without_result;

impl Op {
    pub fn effect(&self) -> Effect {
        match self {
            Op::Nop | Op::KeepAlive { .. } | Op::Safepoint { .. } | Op::Barrier { .. } | Op::Debug { .. } => {
                Effect::Inert
            }
            Op::Const(_)
            | Op::Copy { .. }
            | Op::Binary { .. }
            | Op::Compare { .. }
            | Op::Unary { .. }
            | Op::Select { .. }
            | Op::TypeCheck { .. }
            | Op::TypeCast { .. }
            | Op::VariantMake { .. }
            | Op::VariantTag { .. }
            | Op::VariantProject { .. }
            | Op::StaticLoad { .. } => Effect::Computes,
            Op::Phi { .. } => Effect::Merges,
            Op::FieldGet { .. } | Op::WeakLoad { .. } | Op::Load { .. } => Effect::Reads,
            Op::Call { .. }
            | Op::FieldSet { .. }
            | Op::WeakNew { .. }
            | Op::RefNew { .. }
            | Op::Store { .. }
            | Op::ReleaseStrong { .. }
            | Op::Closure { .. }
            | Op::LoopForm
            | Op::Catch { .. }
            | Op::Invalid => Effect::Acts,
            Op::Jump { .. } | Op::Branch { .. } | Op::Return { .. } | Op::Throw { .. } => Effect::EndsBlock,
        }
    }

    /// Whether it gives a value, which its `dst` may name.
    pub fn has_result(&self) -> bool {
        !matches!(self, without_result!())
    }

    /// Whether operands of the right kinds can still make an op that `Computes` stop the program.
    pub fn may_fail_on_values(&self) -> bool {
        matches!(
            self,
            Op::Binary { op: BinaryOp::Div | BinaryOp::Rem, .. }
                | Op::Binary { exact: Some(_), .. }
                | Op::Compare { exact: Some(_), .. }
                | Op::TypeCast { .. }
                | Op::VariantProject { .. }
                | Op::StaticLoad { .. }
        )
    }

    /// What to call an op that is read and checked, but that stops any program which reaches it.
    pub fn unsupported(&self) -> Option<&'static str> {
        let names = [
            (matches!(self, Op::Closure { .. }), "closure"),
            (matches!(self, Op::LoopForm), "loopform"),
            (matches!(self, Op::Throw { .. }), "throw"),
            (matches!(self, Op::Catch { .. }), "catch"),
        ];
        names.into_iter().find_map(|(is_it, name)| is_it.then_some(name))
    }
}
