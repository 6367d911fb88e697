//! The values of a `static const` table.

use crate::mir::{BinaryOp, Constant, Name, StaticTable, UnaryOp};
use crate::syntax::ast::{Expr, ExprKind, Operator};

pub fn symbol(table: &str) -> Name {
    format!(".hako.static.{table}").into()
}

/// `None` unless every element is a constant that fits the one element type, `u16`.
pub fn evaluate(elements: &[Expr]) -> Option<StaticTable> {
    let element = |expr| u16::try_from(constant(expr)?).ok().map(i64::from);
    Some(StaticTable { values: elements.iter().map(element).collect::<Option<_>>()? })
}

fn constant(expr: &Expr) -> Option<i128> {
    if let ExprKind::Literal(Constant::Integer(value)) | ExprKind::Suffixed(value, _) = expr.node {
        return Some(value.into());
    }
    if let ExprKind::Unary(UnaryOp::Neg, operand) = &expr.node {
        return constant(operand)?.checked_neg();
    }
    let ExprKind::Chain(first, links) = &expr.node else { return None };
    links.iter().try_fold(constant(first)?, |left, link| {
        let (Operator::Arithmetic(op), right) = (link.operator, constant(&link.operand)?) else {
            return None;
        };
        match op {
            BinaryOp::Add => left.checked_add(right),
            BinaryOp::Sub => left.checked_sub(right),
            BinaryOp::Mul => left.checked_mul(right),
            BinaryOp::Div => left.checked_div(right),
            BinaryOp::Rem => left.checked_rem(right),
            BinaryOp::And => Some(left & right),
            BinaryOp::Or => Some(left | right),
            BinaryOp::Xor => Some(left ^ right),
            BinaryOp::Shl => left.checked_shl(right.try_into().ok()?),
            BinaryOp::Shr => left.checked_shr(right.try_into().ok()?),
        }
    })
}
