//! `match`.

use super::expressions::expression;
use super::list;
use super::primaries::{at_literal, literal};
use crate::mir::{Constant, Spanned};
use crate::syntax::SyntaxKind::*;
use crate::syntax::ast::{self, ExprKind, Pattern, Renamed};
use crate::syntax::parser::Parser;

pub fn matching(p: &mut Parser<'_>) -> ExprKind {
    p.advance();
    ExprKind::Match { subject: expression(p).into(), arms: list(p, LBrace, arm) }
}

fn arm(p: &mut Parser<'_>) -> ast::Arm {
    let start = p.start();
    let pattern = Spanned { node: pattern(p), span: p.since(start) };
    let guard = p.eat(IfKw).then(|| expression(p));
    p.expect(FatArrow, "`=>`");
    let value = expression(p);
    p.finish(start, Arm, ast::Arm { pattern, guard, value }).node
}

fn pattern(p: &mut Parser<'_>) -> Pattern {
    if p.eat_word("_") {
        return Pattern::Any;
    }
    if at_literal(p) || !p.at(Name) {
        let mut literals = vec![constant(p)];
        while p.eat(Pipe) {
            literals.push(constant(p));
        }
        return Pattern::Literals(literals);
    }
    let name = p.bump();
    match p.current() {
        LParen => Pattern::Tuple(name, list(p, LParen, |p| p.new_name("a name"))),
        LBrace => Pattern::Record(name, list(p, LBrace, field)),
        _ => Pattern::Tuple(name, Vec::new()),
    }
}

fn field(p: &mut Parser<'_>) -> Renamed {
    let original = p.name("a field");
    Renamed { name: if p.eat(Colon) { p.new_name("a name") } else { original.clone() }, original }
}

fn constant(p: &mut Parser<'_>) -> Spanned<Constant> {
    let span = p.span();
    if !at_literal(p) {
        p.expected("a pattern");
        return Spanned { node: Constant::Null, span };
    }
    let node = match literal(p) {
        ExprKind::Literal(constant) => constant,
        ExprKind::Suffixed(value, _) => Constant::Integer(value),
        _ => Constant::Null,
    };
    Spanned { node, span }
}
