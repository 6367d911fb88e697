//! What a finding is about, in words that survive a recompile. Baselines store them, so they never change.

use crate::mir::{Callee, Name, Op};

/// The callee, field or operator of an instruction. Copies have none: the compiler puts them where it likes.
#[expect(clippy::wildcard_enum_match_arm, reason = "giving a subject to more ops would outdate baselines")]
pub fn of(op: &Op) -> Option<Name> {
    Some(match op {
        Op::Call { callee: Callee::Value(_), .. } => "call".into(),
        Op::Call { callee, .. } => callee.name()?.node.clone(),
        Op::StaticLoad { symbol, .. } => symbol.node.clone(),
        Op::FieldGet { field, .. } | Op::FieldSet { field, .. } => format!(".{field}").into(),
        Op::Binary { op, .. } => format!("({op})").into(),
        Op::Compare { op, .. } => format!("({op})").into(),
        Op::Unary { op, .. } => format!("({op})").into(),
        Op::Branch { .. } => "branch".into(),
        Op::Return { .. } => "ret".into(),
        Op::Closure { .. } => "closure".into(),
        Op::LoopForm => "loopform".into(),
        Op::Throw { .. } => "throw".into(),
        Op::Catch { .. } => "catch".into(),
        _ => return None,
    })
}
