//! Declarations, but for what a box holds.

use super::expressions::expression;
use super::statements::{block, with_handlers};
use super::types::{binding, declared_type, parameters, type_name, type_parameters};
use super::{list, members, separated};
use crate::mir::Spanned;
use crate::syntax::SyntaxKind::{self, *};
use crate::syntax::ast::{self, Binding, BoxKind, Declaration, Ident};
use crate::syntax::parser::{Parser, Start};

/// The declaration that begins here, if one does.
pub fn declaration(p: &mut Parser<'_>) -> Option<Spanned<Declaration>> {
    let start = p.start();
    let is_named = p.nth(1) == Name && !p.starts_line(1);
    let (kind, declaration) = match (p.current(), p.text()) {
        (UsingKw | ImportKw, _) => (Using, using(p)),
        (BoxKw | FlowKw, _) => box_declaration(p, 1, BoxKind::Instance),
        (Name, "sync") if p.nth(1) == BoxKw && !p.starts_line(1) => box_declaration(p, 2, BoxKind::Instance),
        (StaticKw, _) if p.nth(1) == BoxKw => box_declaration(p, 2, BoxKind::Static),
        (InterfaceKw, _) if p.nth(1) == BoxKw => box_declaration(p, 2, BoxKind::Interface),
        (Name, "record") if is_named => box_declaration(p, 1, BoxKind::Record),
        (StaticKw, _) if is_named => (Table, table(p)),
        (StaticKw | FunctionKw, _) => (Function, free_function(p)),
        (Name, "enum") if is_named => (Enum, enumeration(p)),
        (Name, "brand") if is_named => {
            let name = head(p, Colon, "`:`");
            type_name(p);
            (TypeDeclaration, Declaration::Brand { name })
        }
        (Name, "type") if is_named => {
            let name = head(p, Eq, "`=`");
            type_name(p);
            (TypeDeclaration, Declaration::Alias { name })
        }
        (GlobalKw, _) => {
            let name = head(p, Eq, "`=`");
            (Local, Declaration::Global { name, value: expression(p) })
        }
        _ => return None,
    };
    Some(p.finish(start, kind, declaration))
}

/// A keyword, a name and a sign.
pub fn head(p: &mut Parser<'_>, sign: SyntaxKind, what: &str) -> Ident {
    p.advance();
    let name = p.new_name("a name");
    p.expect(sign, what);
    name
}

/// The compilers take such a line out before they parse, so its target need not be made of tokens.
fn using(p: &mut Parser<'_>) -> Declaration {
    p.advance();
    if p.starts_line(0) {
        p.expected("what to use");
    }
    while !p.starts_line(0) && !matches!(p.current(), Semicolon | RBrace) {
        if p.at(Unknown) && p.text().starts_with(['"', '\'', '/']) {
            p.expected("what to use");
        }
        p.advance();
    }
    Declaration::Using
}

fn box_declaration(p: &mut Parser<'_>, keywords: usize, kind: BoxKind) -> (SyntaxKind, Declaration) {
    (0..keywords).for_each(|_| p.advance());
    let name = p.name("the name of the box");
    type_parameters(p);
    if p.eat(FromKw) {
        separated(p, |p| p.name("the name of a box"));
    }
    if p.eat(InterfaceKw) || p.eat_word("implements") {
        separated(p, |p| p.name("the name of an interface"));
    }
    let members = members::members(p, kind, &name.node);
    (BoxDeclaration, Declaration::Box(ast::BoxDeclaration { kind, name, members }))
}

fn free_function(p: &mut Parser<'_>) -> Declaration {
    let start = p.start();
    let is_static = p.eat(StaticKw);
    p.expect(FunctionKw, "`box`, `function` or `const`");
    let name = p.start();
    p.new_name("the name of the function");
    if is_static && p.eat(Dot) {
        p.name("the name of the function");
    }
    let name = p.text_since(name);
    Declaration::Function(function(p, start, name, true))
}

/// All that follows the name of a function or method.
pub fn function(p: &mut Parser<'_>, start: Start, name: Ident, has_body: bool) -> ast::Function {
    let parameters = parameters(p);
    declared_type(p);
    let body = if has_body {
        while clause(p) {}
        let start = p.start();
        let body = block(p);
        with_handlers(p, start, body)
    } else {
        Spanned { node: Vec::new(), span: p.since(p.start()) }
    };
    ast::Function { span: p.since(start), name, parameters, body }
}

/// `uses`, `requires` or `ensures`, which the language does not check.
fn clause(p: &mut Parser<'_>) -> bool {
    let start = p.start();
    if p.eat_word("uses") {
        separated(p, |p| p.name("a capability"));
    } else if p.eat_word("requires") || p.eat_word("ensures") {
        expression(p);
    } else {
        return p.eat(Semicolon);
    }
    p.finish(start, Clause, true).node
}

fn table(p: &mut Parser<'_>) -> Declaration {
    p.advance();
    if !p.at_word("const") {
        p.expected("`box`, `function` or `const`");
    }
    let name = head(p, Colon, "`:`");
    type_name(p);
    p.expect(Eq, "`=`");
    Declaration::Table { name, values: list(p, LBracket, expression) }
}

fn enumeration(p: &mut Parser<'_>) -> Declaration {
    p.advance();
    let name = p.name("the name of the enum");
    type_parameters(p);
    Declaration::Enum { name, variants: list(p, LBrace, variant) }
}

fn variant(p: &mut Parser<'_>) -> ast::Variant {
    let start = p.start();
    let name = p.name("a variant");
    let numbered = |(position, declared): (usize, Ident)| Binding {
        name: Spanned { node: format!("_{position}").into(), span: declared.span },
        declared: Some(declared),
    };
    let fields = match p.current() {
        LParen => list(p, LParen, type_name).into_iter().enumerate().map(numbered).collect(),
        LBrace => list(p, LBrace, |p| binding(p, "a field")),
        _ => Vec::new(),
    };
    p.finish(start, Variant, ast::Variant { name, fields }).node
}

/// Takes `@rune Name(argument)`, or an older form such as `@hint(inline)`, if one is here.
pub fn annotation(p: &mut Parser<'_>) -> bool {
    if !p.at(At) || matches!(p.nth(2), Eq | Colon) {
        return false;
    }
    let start = p.start();
    p.advance();
    let argument = |p: &mut Parser<'_>| {
        while !p.eat(String) && !p.name("a name or a string").node.is_empty() && p.eat(Dot) {}
    };
    if p.eat_word("rune") {
        let stands_alone = matches!(p.text(), "Public" | "Internal" | "FfiSafe" | "ReturnsOwned");
        argument(p);
        if !p.at(LParen) && !stands_alone {
            argument(p);
        }
    } else {
        p.name("an annotation");
    }
    if p.at(LParen) {
        list(p, LParen, argument);
    }
    p.finish(start, Annotation, true).node
}
