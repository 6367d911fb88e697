//! Types, and the names that are declared with one.

use super::list;
use crate::syntax::SyntaxKind::*;
use crate::syntax::ast::{Binding, TypeName};
use crate::syntax::parser::Parser;

/// `a.B<C, D<E>>[]`
pub fn type_name(p: &mut Parser<'_>) -> TypeName {
    let (start, mut open) = (p.start(), 0_usize);
    while !p.is_lost() {
        p.name("a type");
        if p.eat(Lt) {
            open += 1;
        } else if !p.eat(Dot) && (closes_type(p, &mut open) || !p.expect(Comma, "`,` or `>`")) {
            break;
        }
    }
    p.finish(start, Type, ());
    p.text_since(start)
}

/// Takes the brackets after a name, and tells whether they end the whole type.
fn closes_type(p: &mut Parser<'_>, open: &mut usize) -> bool {
    loop {
        match p.current() {
            LBracket if p.nth(1) == RBracket => p.advance(),
            Gt if *open >= 1 => *open -= 1,
            Shr if *open >= 2 => *open -= 2,
            _ => return *open == 0,
        }
        p.advance();
    }
}

pub fn declared_type(p: &mut Parser<'_>) -> Option<TypeName> {
    p.eat(Colon).then(|| type_name(p))
}

/// `<T, U>`, of a declaration or after `new`.
pub fn type_parameters(p: &mut Parser<'_>) {
    if p.eat(Lt) {
        while p.eat(Name) || p.eat(Comma) {}
        p.expect(Gt, "`>`");
    }
}

pub fn binding(p: &mut Parser<'_>, what: &str) -> Binding {
    Binding { name: p.new_name(what), declared: declared_type(p) }
}

pub fn parameters(p: &mut Parser<'_>) -> Vec<Binding> {
    let start = p.start();
    let parameters = list(p, LParen, |p| {
        let start = p.start();
        // February's compiler lets a keyword pass for a parameter that is never read.
        let is_keyword = p.current().is_keyword() && matches!(p.nth(1), Comma | RParen);
        let parameter =
            if is_keyword { Binding { name: p.bump(), declared: None } } else { binding(p, "a parameter") };
        p.finish(start, Parameter, parameter).node
    });
    p.finish(start, Parameters, parameters).node
}
