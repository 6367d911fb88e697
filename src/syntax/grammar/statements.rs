//! Statements and blocks.

use super::declarations::{annotation, declaration, head};
use super::expressions::{expression, range_bound};
use super::types::{binding, declared_type};
use super::{braced_lines, enclosed, list, separated};
use crate::mir::{BinaryOp, Spanned};
use crate::syntax::SyntaxKind::{self, *};
use crate::syntax::ast::{self, Condition, ExprKind, Handlers, Statement, StatementKind as S};
use crate::syntax::parser::{Parser, Start};

pub fn block(p: &mut Parser<'_>) -> ast::Block {
    let (start, mut statements) = (p.start(), Vec::new());
    braced_lines(p, |p| statements.extend(statement(p)));
    p.finish(start, Block, statements)
}

/// An annotation is no statement.
pub fn statement(p: &mut Parser<'_>) -> Option<Statement> {
    p.nested(|p| {
        if annotation(p) {
            return None;
        }
        if let Some(Spanned { node, span }) = declaration(p) {
            return Some(Spanned { node: S::Declaration(node.into()), span });
        }
        let start = p.start();
        let (kind, statement) = rule(p)(p);
        Some(p.finish(start, kind, statement))
    })
}

type Parsed = (SyntaxKind, S);

fn rule(p: &Parser<'_>) -> fn(&mut Parser<'_>) -> Parsed {
    match (p.current(), p.text()) {
        (LocalKw | OutboxKw | At, _) => local,
        (PrintKw, _) => print,
        (IfKw, _) => conditional,
        (LoopKw | WhileKw | ForKw, _) => repetition,
        (BreakKw, _) => |p| (Break, after_keyword(p, |_| S::Break)),
        (ContinueKw, _) => |p| (Continue, after_keyword(p, |_| S::Continue)),
        (ReturnKw, _) => |p| (Return, after_keyword(p, returned)),
        (LBrace | TryKw, _) => block_statement,
        (FiniKw, _) => |p| (Fini, after_keyword(p, |p| S::Fini(block(p)))),
        (NowaitKw, _) => {
            |p| (Nowait, S::Nowait { variable: head(p, Eq, "`=`"), value: expression(p).into() })
        }
        (ThrowKw, _) => throw,
        (Name, "guard") if p.at_reserved("guard") && !matches!(p.nth(1), Eq | Dot) => guard,
        (Name, "co" | "task_scope") if p.nth(1) == LBrace => {
            |p| (Scope, after_keyword(p, |p| S::Tasks(block(p))))
        }
        (Name, "context" | "scoped") if p.nth(1) == Name && !p.starts_line(1) => context,
        _ => assignment,
    }
}

fn after_keyword<T>(p: &mut Parser<'_>, rest: impl FnOnce(&mut Parser<'_>) -> T) -> T {
    p.advance();
    rest(p)
}

fn local(p: &mut Parser<'_>) -> Parsed {
    let bindings = after_keyword(p, |p| separated(p, |p| binding(p, "the name of a variable")));
    if p.at(Eq) && bindings.len() > 1 {
        p.error(p.span(), "only a `local` with one name can have a value");
    }
    (Local, S::Local { bindings, value: p.eat(Eq).then(|| expression(p).into()) })
}

fn print(p: &mut Parser<'_>) -> Parsed {
    (Print, S::Print(after_keyword(p, |p| enclosed(p, LParen, expression)).into()))
}

fn returned(p: &mut Parser<'_>) -> S {
    let is_bare = matches!(p.current(), RBrace | Semicolon) || p.starts_line(0) && !p.at(LParen);
    S::Return((!is_bare).then(|| expression(p).into()))
}

fn throw(p: &mut Parser<'_>) -> Parsed {
    p.error(p.span(), "`throw` is reserved, and cannot be used");
    (Throw, S::Expr(after_keyword(p, expression).into()))
}

fn conditional(p: &mut Parser<'_>) -> Parsed {
    let (mut arms, mut otherwise) = (Vec::new(), None);
    while p.eat(IfKw) {
        let condition = if p.at_word("some") && p.nth(1) == Name && p.nth(2) == Eq {
            let variant = Spanned { node: "Some".into(), span: p.span() };
            Condition::Is {
                enum_name: "Option".into(),
                variant,
                binding: head(p, Eq, "`=`"),
                value: expression(p),
            }
        } else {
            Condition::Holds(expression(p))
        };
        arms.push((condition, block(p)));
        while p.at(Semicolon) && p.nth(1) == ElseKw {
            p.advance();
        }
        if !p.eat(ElseKw) {
            break;
        }
        if !p.at(IfKw) {
            otherwise = Some(block(p));
            break;
        }
    }
    (If, S::If { arms, otherwise })
}

fn guard(p: &mut Parser<'_>) -> Parsed {
    p.advance();
    let condition = if p.at_word("let") && p.nth(1) == Name {
        let (enum_name, variant) = (head(p, ColonColon, "`::`").node, p.name("a variant"));
        p.expect(LParen, "`(`");
        let binding = p.new_name("a name");
        p.expect(RParen, "`)`");
        p.expect(Eq, "`=`");
        Condition::Is { enum_name, variant, binding, value: expression(p) }
    } else {
        Condition::Holds(expression(p))
    };
    p.expect(ElseKw, "`else`");
    (Guard, S::Guard { condition: condition.into(), otherwise: block(p) })
}

fn repetition(p: &mut Parser<'_>) -> Parsed {
    p.advance();
    let (opened, is_enclosed) = (p.span(), p.at(LParen));
    if p.nth(1 + usize::from(is_enclosed)) != InKw || p.at(LBrace) {
        let condition = (!p.at(LBrace)).then(|| expression(p).into());
        return (Loop, S::Loop { condition, body: block(p) });
    }
    p.eat(LParen);
    let variable = p.new_name("the name of a variable");
    p.expect(InKw, "`in`");
    let start = range_bound(p).into();
    p.expect(DotDot, "`..`");
    let end = range_bound(p).into();
    if is_enclosed {
        p.close(RParen, "`)`", opened);
    }
    (Loop, S::Range { variable, start, end, body: block(p) })
}

fn block_statement(p: &mut Parser<'_>) -> Parsed {
    p.eat(TryKw);
    let body = block(p);
    match handlers(p) {
        Some(handlers) => (Try, S::Try { body, handlers }),
        None => (BlockStatement, S::Block(body)),
    }
}

/// `catch (Type name) { ... } cleanup { ... }`, if either is here.
pub fn handlers(p: &mut Parser<'_>) -> Option<Box<Handlers>> {
    let mut catches = Vec::new();
    while p.eat(CatchKw) {
        if p.at(LParen) {
            list(p, LParen, |p| p.new_name("a name"));
        }
        catches.push(block(p));
    }
    let cleanup = p.eat(CleanupKw).then(|| block(p));
    (cleanup.is_some() || !catches.is_empty()).then(|| Handlers { catches, cleanup }.into())
}

/// The body of a function, with the handlers that follow it.
pub fn with_handlers(p: &mut Parser<'_>, start: Start, body: ast::Block) -> ast::Block {
    let Some(handlers) = handlers(p) else { return body };
    let span = p.since(start);
    Spanned { node: vec![Spanned { node: S::Try { body, handlers }, span }], span }
}

fn context(p: &mut Parser<'_>) -> Parsed {
    let name = after_keyword(p, |p| p.new_name("a name"));
    declared_type(p);
    p.expect(Eq, "`=`");
    (Scope, S::Context { name, value: expression(p).into(), body: block(p) })
}

fn assignment(p: &mut Parser<'_>) -> Parsed {
    let target = Box::new(expression(p));
    let operator = match p.current() {
        Eq => None,
        PlusEq => Some(BinaryOp::Add),
        MinusEq => Some(BinaryOp::Sub),
        StarEq => Some(BinaryOp::Mul),
        SlashEq => Some(BinaryOp::Div),
        _ => return (ExpressionStatement, S::Expr(target)),
    };
    if !matches!(
        target.node,
        ExprKind::Variable(_) | ExprKind::Field { is_safe: false, .. } | ExprKind::Index { .. }
    ) {
        p.error(target.span, "only a variable, a field or an element can be assigned");
    }
    (Assignment, S::Assignment { target, operator, value: after_keyword(p, expression).into() })
}
