//! What a box, an interface or a record holds.

use super::declarations::{annotation, function};
use super::expressions::expression;
use super::statements::{block, with_handlers};
use super::types::{declared_type, type_name};
use super::{braced_lines, list};
use crate::mir::Spanned;
use crate::syntax::SyntaxKind::{self, *};
use crate::syntax::ast::{self, BoxKind, Ident, Member, PropertyKind, Renamed, StatementKind};
use crate::syntax::parser::{Parser, Start};

pub fn members(p: &mut Parser<'_>, kind: BoxKind, class: &str) -> Vec<Member> {
    let mut members = Vec::new();
    braced_lines(p, |p| {
        if !(annotation(p) || kind == BoxKind::Record && p.eat(Comma)) {
            if kind == BoxKind::Instance && p.at_word(class) && p.nth(1) == LParen {
                p.error(p.span(), "a method cannot have the name of its box; the constructor is `birth`");
            }
            let start = p.start();
            let node = member(p, kind, &mut members);
            p.finish(start, node, ());
        }
    });
    members
}

fn member(p: &mut Parser<'_>, kind: BoxKind, members: &mut Vec<Member>) -> SyntaxKind {
    let start = p.start();
    p.eat(OverrideKw);
    let is_named = p.nth(1) == Name && !p.starts_line(1);
    match (p.current(), p.text()) {
        (Name | BirthKw | PackKw | InitKw, _) if p.nth(1) == LParen => {
            let name = p.bump();
            members.push(Member::Method(function(p, start, name, kind != BoxKind::Interface)));
            return Function;
        }
        (InitKw, _) => {
            p.advance();
            members.extend(field_list(p, false));
        }
        (StaticKw, _) => {
            p.advance();
            members.push(Member::Initializer(block(p)));
        }
        (LBrace, _) => members.push(block_first_property(p)),
        (Name, "delegate") if is_named => members.push(delegate(p)),
        (Name, "transition") if is_named => transition(p),
        (Name, "invariant") if !p.starts_line(1) && !matches!(p.nth(1), Colon | Eq | RBrace) => {
            p.advance();
            expression(p);
        }
        (Name, "public" | "private") if matches!(p.nth(1), LBrace | Name | WeakKw) => {
            let is_public = p.bump().node == "public";
            if p.at(LBrace) {
                members.extend(field_list(p, is_public));
            } else {
                members.push(field_or_property(p, start, is_public));
            }
        }
        _ => members.push(field_or_property(p, start, false)),
    }
    SyntaxKind::Member
}

/// `{ a, weak b }`
fn field_list(p: &mut Parser<'_>, is_public: bool) -> Vec<Member> {
    list(p, LBrace, |p| {
        p.eat(WeakKw);
        let name = p.name("a field");
        Member::Field(ast::Field { name, declared: None, initial: None, is_public })
    })
}

fn field_or_property(p: &mut Parser<'_>, start: Start, is_public: bool) -> Member {
    let kind = property_kind(p);
    p.eat(WeakKw);
    let name = p.name("a field or a method");
    let declared = (p.eat(Colon) && p.at(Name)).then(|| type_name(p));
    // A block on a line of its own that `as` follows is the next member.
    let has_body = p.at(FatArrow) || p.at(LBrace) && !p.word_follows_braces("as");
    if kind.is_none() && !has_body {
        let initial = p.eat(Eq).then(|| expression(p));
        return Member::Field(ast::Field { name, declared, initial, is_public });
    }
    let opening = p.start();
    let body = if p.eat(FatArrow) {
        let value = expression(p);
        let span = value.span;
        Spanned { node: vec![Spanned { node: StatementKind::Return(Some(value.into())), span }], span }
    } else {
        block(p)
    };
    let body = with_handlers(p, opening, body);
    property(p, start, kind, name, body)
}

/// `{ ... } as once name: Type`
fn block_first_property(p: &mut Parser<'_>) -> Member {
    let start = p.start();
    let body = block(p);
    if !p.eat_word("as") {
        p.expected("`as`");
    }
    let (kind, name) = (property_kind(p), p.name("the name of the property"));
    declared_type(p);
    let body = with_handlers(p, start, body);
    property(p, start, kind, name, body)
}

fn property_kind(p: &mut Parser<'_>) -> Option<PropertyKind> {
    let kind = match p.text() {
        _ if p.nth(1) != Name || p.starts_line(1) => return None,
        "get" => PropertyKind::Computed,
        "once" => PropertyKind::Once,
        "birth_once" => PropertyKind::BirthOnce,
        _ => return None,
    };
    p.advance();
    Some(kind)
}

fn property(
    p: &Parser<'_>,
    start: Start,
    kind: Option<PropertyKind>,
    name: Ident,
    body: ast::Block,
) -> Member {
    let getter = ast::Function { span: p.since(start), name, parameters: Vec::new(), body };
    Member::Property(kind.unwrap_or(PropertyKind::Computed), getter)
}

fn delegate(p: &mut Parser<'_>) -> Member {
    p.advance();
    let field = p.name("a field");
    if !p.eat_word("exposes") {
        p.expected("`exposes`");
    }
    let exposed = list(p, LBrace, |p| {
        let original = p.name("a method");
        Renamed { name: if p.eat_word("as") { p.name("a name") } else { original.clone() }, original }
    });
    Member::Delegate { field, exposed }
}

/// `transition State::A -> State::B by method`, which the language does not check.
fn transition(p: &mut Parser<'_>) {
    let state = |p: &mut Parser<'_>| {
        while !p.name("a state").node.is_empty() && (p.eat(ColonColon) || p.eat(Dot)) {}
    };
    p.advance();
    state(p);
    p.expect(Minus, "`->`");
    p.expect(Gt, "`->`");
    state(p);
    if !p.eat_word("by") {
        p.expected("`by`");
    }
    p.name("a method");
}
