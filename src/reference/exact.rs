//! Which operations are on integers of an exact width, and so stop where others wrap.
//!
//! A width comes from a literal's suffix, or the declared type of a parameter or a field. `+`, `-`, `*` and
//! comparisons have it if both operands do, `>>` if its left one is unsigned, and a PHI if all its inputs agree.

use rustc_hash::FxHashMap;

use crate::mir::{BinaryOp, ExactType, Function, Op, Operand, ValueId};

/// `None` is a plain value. A value that is absent has not been reached yet.
type Widths = FxHashMap<ValueId, Option<ExactType>>;

pub fn mark(function: &mut Function, declared: &FxHashMap<ValueId, ExactType>) {
    if declared.is_empty() {
        return;
    }
    let mut widths: Widths =
        function.params.iter().map(|param| (param.id, declared.get(&param.id).copied())).collect();
    // A value can only lose its width, and the next round is needed only if one that a loop carries has.
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
            let Some(dst) = inst.dst else { continue };
            let width = declared.get(&dst.id).copied().or_else(|| width(&mut inst.op, &widths));
            has_changed |= widths.insert(dst.id, width) != Some(width);
        }
    }
}

/// Marks the operation, and gives the width of its result.
fn width(op: &mut Op, widths: &Widths) -> Option<ExactType> {
    let common = |operands: &mut dyn Iterator<Item = Operand>| {
        let known = operands.filter_map(|operand| widths.get(&operand.id).copied());
        known.reduce(|a, b| if a == b { a } else { None })?
    };
    let of = |operands: &[Operand]| common(&mut operands.iter().copied());
    if let Op::Binary { op, lhs, rhs, exact, .. } = op {
        *exact = match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => of(&[*lhs, *rhs]),
            BinaryOp::Shr => of(&[*lhs]).filter(|width| !width.signed),
            BinaryOp::Div | BinaryOp::Rem | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Shl => {
                None
            }
        };
        *exact
    } else if let Op::Compare { lhs, rhs, exact, .. } = op {
        *exact = of(&[*lhs, *rhs]);
        None
    } else if let Op::Phi { inputs, .. } = op {
        common(&mut inputs.iter().map(|input| input.value))
    } else if let Op::Copy { src } = op {
        of(&[*src])
    } else {
        None
    }
}
