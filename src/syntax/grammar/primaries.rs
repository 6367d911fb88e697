//! The operands of expressions.

use super::expressions::expression;
use super::patterns::matching;
use super::statements::block;
use super::types::{parameters, type_parameters};
use super::{enclosed, list};
use crate::mir::{Constant, Spanned};
use crate::syntax::SyntaxKind::{self, *};
use crate::syntax::ast::{Expr, ExprKind as E, Ident};
use crate::syntax::literal;
use crate::syntax::parser::Parser;

type Parsed = (SyntaxKind, E);

pub fn primary(p: &mut Parser<'_>) -> Expr {
    let start = p.start();
    let rule: fn(&mut Parser<'_>) -> Parsed = match p.current() {
        _ if at_literal(p) => |p| (Literal, literal(p)),
        LParen if (p.nth(1), p.nth(2)) == (Name, Eq) => grouped_assignment,
        LParen => {
            let inner = enclosed(p, LParen, expression);
            return p.finish(start, Parenthesized, inner).node;
        }
        MeKw => |p| {
            p.advance();
            (Variable, E::Me)
        },
        Name => named,
        NewKw => new,
        FromKw => from,
        LBracket => |p| (Array, E::Array(list(p, LBracket, expression))),
        PercentBrace => |p| (Map, E::Map(list(p, PercentBrace, map_entry))),
        LBrace => |p| (BlockExpression, E::Block(block(p).node)),
        MatchKw => |p| (Match, matching(p)),
        FnKw => lambda,
        _ => |p| {
            p.expected("an expression");
            (Skipped, E::Unreadable("a syntax error".into()))
        },
    };
    let (kind, node) = rule(p);
    p.finish(start, kind, node)
}

pub fn at_literal(p: &Parser<'_>) -> bool {
    matches!(p.current(), Integer | Float | String | TrueKw | FalseKw | NullKw) || p.at_reserved("void")
}

pub fn literal(p: &mut Parser<'_>) -> E {
    let literal = match p.current() {
        String => return E::Literal(Constant::String(p.string("a string").node)),
        Integer => match literal::integer(p.text()) {
            (Some(value), "") => E::Literal(Constant::Integer(value)),
            (Some(value), suffix) => E::Suffixed(value, suffix.into()),
            (None, _) => {
                p.error(p.span(), "this number does not fit in 64 bits");
                E::Unreadable("a syntax error".into())
            }
        },
        Float => E::Literal(Constant::Float(p.text().parse().unwrap_or(f64::NAN).to_bits())),
        TrueKw | FalseKw => E::Literal(Constant::Bool(p.at(TrueKw))),
        _ => E::Literal(Constant::Null),
    };
    p.advance();
    literal
}

fn named(p: &mut Parser<'_>) -> Parsed {
    if p.at_reserved("none") || p.at_reserved("some") {
        let Spanned { node: word, span } = p.bump();
        let (variant, arguments) =
            if word == "some" { ("Some", vec![expression(p)]) } else { ("None", Vec::new()) };
        let name = Spanned { node: variant.into(), span };
        return (Qualified, E::Qualified { owner: "Option".into(), name, arguments });
    }
    if p.at_reserved("check") && matches!(p.nth(1), String | LBrace) && !p.starts_line(1) {
        return check(p);
    }
    if p.at_word("externcall") && (p.nth(1), p.nth(2)) == (String, LParen) {
        return extern_call(p);
    }
    if p.at_word("self") {
        p.error(p.span(), "there is no `self`: write `me`");
    }
    let name = p.bump();
    if p.eat(ColonColon) {
        let (owner, name) = (name.node, member_name(p));
        if at_fields(p) {
            return (Record, E::Record { owner: Some(owner), name, fields: fields(p) });
        }
        let has_arguments = p.at(LParen) && !p.starts_line(0);
        let arguments = if has_arguments { arguments(p) } else { Vec::new() };
        (Qualified, E::Qualified { owner, name, arguments })
    } else if at_fields(p) {
        (Record, E::Record { owner: None, name, fields: fields(p) })
    } else {
        (Variable, E::Variable(name.node))
    }
}

fn member_name(p: &mut Parser<'_>) -> Ident {
    if matches!(p.current(), BirthKw | PackKw | InitKw) { p.bump() } else { p.name("a method") }
}

/// No block begins with `name:`, which tells a record from the body of an `if`.
fn at_fields(p: &Parser<'_>) -> bool {
    (p.current(), p.nth(1), p.nth(2)) == (LBrace, Name, Colon)
}

pub fn fields(p: &mut Parser<'_>) -> Vec<(Ident, Expr)> {
    list(p, LBrace, |p| entry(p, Parser::name, "a field", Colon, "`:`"))
}

fn map_entry(p: &mut Parser<'_>) -> (Ident, Expr) {
    entry(p, Parser::string, "a string", FatArrow, "`=>`")
}

fn entry<'a>(
    p: &mut Parser<'a>,
    key: fn(&mut Parser<'a>, &str) -> Ident,
    what: &str,
    sign: SyntaxKind,
    spelled: &str,
) -> (Ident, Expr) {
    let start = p.start();
    let key = key(p, what);
    p.expect(sign, spelled);
    let value = expression(p);
    p.finish(start, Entry, (key, value)).node
}

pub fn arguments(p: &mut Parser<'_>) -> Vec<Expr> {
    let start = p.start();
    let arguments = list(p, LParen, expression);
    p.finish(start, Arguments, arguments).node
}

/// `externcall "symbol"(a)` is `externcall("symbol", a)`.
fn extern_call(p: &mut Parser<'_>) -> Parsed {
    let Spanned { node, span } = p.bump();
    let mut all = vec![primary(p)];
    all.extend(arguments(p));
    (Call, E::Call { callee: Spanned { node: E::Variable(node), span }.into(), arguments: all })
}

fn grouped_assignment(p: &mut Parser<'_>) -> Parsed {
    enclosed(p, LParen, |p| {
        let name = p.bump();
        p.advance();
        (Parenthesized, E::Assign(name, expression(p).into()))
    })
}

fn new(p: &mut Parser<'_>) -> Parsed {
    p.advance();
    let class = p.name("the name of a box");
    type_parameters(p);
    (New, E::New { class, arguments: arguments(p) })
}

fn from(p: &mut Parser<'_>) -> Parsed {
    p.advance();
    let owner = p.name("the name of a box").node;
    p.expect(Dot, "`.` and a method");
    (Qualified, E::Qualified { owner, name: member_name(p), arguments: arguments(p) })
}

/// `check "name" { "label": condition }`
fn check(p: &mut Parser<'_>) -> Parsed {
    p.advance();
    p.eat(String);
    let items = list(p, LBrace, |p| {
        if p.nth(1) == Colon && p.eat(String) {
            p.advance();
        }
        expression(p)
    });
    (Check, E::Check(items))
}

fn lambda(p: &mut Parser<'_>) -> Parsed {
    p.advance();
    if p.at(LParen) {
        parameters(p);
    }
    (Lambda, E::Lambda(block(p)))
}
