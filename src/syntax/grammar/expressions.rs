//! Operators: those between operands, before one, and after one.

use super::primaries::{arguments, fields, primary};
use super::statements::handlers;
use crate::mir::{BinaryOp, CompareOp, UnaryOp};
use crate::syntax::SyntaxKind::{self, *};
use crate::syntax::ast::{Expr, ExprKind as E, Link, Operator};
use crate::syntax::parser::{Parser, Start};

const TERNARY: u8 = 1;
const SUM: u8 = 11;

/// The operator that is here, and how tightly it binds. Unlike C's, a shift binds more tightly than a sum.
fn operator(p: &Parser<'_>) -> Option<(Operator, u8)> {
    use Operator::{Arithmetic, Compare};
    Some(match p.current() {
        Pipeline => (Operator::Pipeline, 0),
        QuestionQuestion => (Operator::Coalesce, 2),
        OrOr => (Operator::Or, 3),
        AndAnd => (Operator::And, 4),
        Pipe => (Arithmetic(BinaryOp::Or), 5),
        Caret => (Arithmetic(BinaryOp::Xor), 6),
        Amp => (Arithmetic(BinaryOp::And), 7),
        EqEq => (Compare(CompareOp::Eq), 8),
        BangEq => (Compare(CompareOp::Ne), 8),
        Lt => (Compare(CompareOp::Lt), 9),
        LtEq => (Compare(CompareOp::Le), 9),
        Gt => (Compare(CompareOp::Gt), 9),
        GtEq => (Compare(CompareOp::Ge), 9),
        DotDot => (Operator::Range, 10),
        Plus => (Arithmetic(BinaryOp::Add), SUM),
        // At the start of a line, `-x` begins a statement and `- x` goes on with one.
        Minus if !(may_begin_statement(p) && p.touches_next()) => (Arithmetic(BinaryOp::Sub), SUM),
        Shl => (Arithmetic(BinaryOp::Shl), 12),
        Shr => (Arithmetic(BinaryOp::Shr), 12),
        Star => (Arithmetic(BinaryOp::Mul), 13),
        Slash => (Arithmetic(BinaryOp::Div), 13),
        Percent => (Arithmetic(BinaryOp::Rem), 13),
        _ => return None,
    })
}

fn may_begin_statement(p: &Parser<'_>) -> bool {
    p.starts_line(0) && !p.is_grouped
}

pub fn expression(p: &mut Parser<'_>) -> Expr {
    binding_at_least(p, 0)
}

/// Either side of the `..` in a loop's head.
pub fn range_bound(p: &mut Parser<'_>) -> Expr {
    binding_at_least(p, SUM)
}

fn binding_at_least(p: &mut Parser<'_>, least: u8) -> Expr {
    p.nested(|p| {
        let start = p.start();
        let mut left = prefixed(p);
        loop {
            left = match operator(p) {
                Some((_, level)) if level >= least => chain(p, start, left, level),
                None if p.at(Question) && least <= TERNARY => ternary(p, start, left),
                _ => return left,
            };
        }
    })
}

fn chain(p: &mut Parser<'_>, start: Start, first: Expr, level: u8) -> Expr {
    let mut links = Vec::new();
    while let Some((operator, next)) = operator(p)
        && next == level
    {
        p.advance();
        // What a pipeline feeds is a call, and no more.
        let operand = binding_at_least(p, if operator == Operator::Pipeline { u8::MAX } else { level + 1 });
        links.push(Link { operator, operand, span: p.since(start) });
    }
    p.finish(start, Chain, E::Chain(first.into(), links))
}

fn ternary(p: &mut Parser<'_>, start: Start, condition: Expr) -> Expr {
    p.advance();
    let then = expression(p).into();
    p.expect(Colon, "`:`");
    let otherwise = expression(p).into();
    p.finish(start, Ternary, E::Ternary { condition: condition.into(), then, otherwise })
}

fn prefixed(p: &mut Parser<'_>) -> Expr {
    let start = p.start();
    let apply: fn(Box<Expr>) -> E = match p.current() {
        Minus => |operand| E::Unary(UnaryOp::Neg, operand),
        Bang => |operand| E::Unary(UnaryOp::Not, operand),
        Tilde => |operand| E::Unary(UnaryOp::BitNot, operand),
        AwaitKw => E::Await,
        WeakKw => E::Weak,
        _ => return postfixed(p),
    };
    p.advance();
    let operand = p.nested(prefixed);
    p.finish(start, Unary, apply(operand.into()))
}

fn postfixed(p: &mut Parser<'_>) -> Expr {
    let start = p.start();
    let mut value = primary(p);
    while let Some(suffix) = suffix(p) {
        let (kind, node) = suffix(p, value.into());
        value = p.finish(start, kind, node);
    }
    value
}

type Suffix = fn(&mut Parser<'_>, Box<Expr>) -> (SyntaxKind, E);

fn suffix(p: &Parser<'_>) -> Option<Suffix> {
    Some(match p.current() {
        _ if p.is_lost() => return None,
        Dot | QuestionDot => field,
        LParen if !may_begin_statement(p) => |p, callee| (Call, E::Call { callee, arguments: arguments(p) }),
        LBracket if !may_begin_statement(p) => index,
        Name if p.at_word("with") && p.nth(1) == LBrace => |p, base| {
            p.advance();
            (Record, E::Update { base, fields: fields(p) })
        },
        Question if p.starts_line(1) || matches!(p.nth(1), RParen | RBrace | Comma | Semicolon) => {
            |p, value| {
                p.advance();
                (Postfix, E::Propagate(value))
            }
        }
        CatchKw | CleanupKw => {
            |p, value| (Postfix, E::Try { value, handlers: handlers(p).unwrap_or_default() })
        }
        _ => return None,
    })
}

fn field(p: &mut Parser<'_>, object: Box<Expr>) -> (SyntaxKind, E) {
    let is_safe = p.at(QuestionDot);
    p.advance();
    (Field, E::Field { object, name: p.name("a field or a method"), is_safe })
}

fn index(p: &mut Parser<'_>, object: Box<Expr>) -> (SyntaxKind, E) {
    let index = super::enclosed(p, LBracket, expression).into();
    (Index, E::Index { object, index })
}
