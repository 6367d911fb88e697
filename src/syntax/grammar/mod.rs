//! The rules of the language. Each takes the tokens of one form, marks its node, and returns its typed tree.
//!
//! The compilers ignore the ends of lines, and `;`. The language reference has them end a statement, and so
//! they do here, wherever what follows could begin one.

// A rule names the few kinds of token that it takes.
#![allow(clippy::wildcard_enum_match_arm)]

mod declarations;
mod expressions;
mod members;
mod patterns;
mod primaries;
mod statements;
mod types;

use super::SyntaxKind::{self, *};
use super::ast::SourceFile;
use super::parser::Parser;

pub fn source_file(p: &mut Parser<'_>) -> SourceFile {
    let mut file = SourceFile::default();
    loop {
        lines(p, |p| file.statements.extend(statements::statement(p)));
        if p.at(End) {
            return file;
        }
        let start = p.start();
        p.error(p.span(), "this `}` closes nothing");
        p.advance();
        p.finish(start, Skipped, ());
        p.recover(start);
    }
}

/// Statements or members, up to a closing brace. An error in one costs the rest of its line.
fn lines(p: &mut Parser<'_>, mut line: impl FnMut(&mut Parser<'_>)) {
    while !p.at(RBrace) && !p.at(End) {
        let start = p.start();
        if !p.eat(Semicolon) {
            line(p);
            p.recover(start);
        }
    }
}

/// `{ line* }`
fn braced_lines(p: &mut Parser<'_>, line: impl FnMut(&mut Parser<'_>)) {
    // Where an error has left the head unfinished, the body is still worth reading.
    if p.is_lost() {
        p.skip_until(|p| p.at(LBrace) || p.starts_line(0));
    }
    if p.at(LBrace) {
        enclosed(p, LBrace, |p| {
            p.resume();
            lines(p, line);
        });
    } else {
        p.expected("`{`");
    }
}

/// Something between brackets.
fn enclosed<T>(p: &mut Parser<'_>, open: SyntaxKind, inside: impl FnOnce(&mut Parser<'_>) -> T) -> T {
    let (close, opening, closing) = match open {
        LParen => (RParen, "`(`", "`)`"),
        LBracket => (RBracket, "`[`", "`]`"),
        _ => (RBrace, "`{`", "`}`"),
    };
    let opened = p.span();
    let is_open = p.expect(open, opening);
    let was_grouped = std::mem::replace(&mut p.is_grouped, open != LBrace);
    let parsed = inside(p);
    p.is_grouped = was_grouped;
    if is_open {
        if close == RBrace && p.is_lost() {
            // The brace would else be taken for the end of the block around.
            p.skip_until(|_| false);
        }
        p.close(close, closing, opened);
    }
    parsed
}

/// Items between brackets. As in the compilers, the commas are optional.
fn list<T>(p: &mut Parser<'_>, open: SyntaxKind, mut item: impl FnMut(&mut Parser<'_>) -> T) -> Vec<T> {
    enclosed(p, open, |p| {
        let mut items = Vec::new();
        while !p.is_lost() {
            while p.eat(Semicolon) || (open == LBrace || !items.is_empty()) && p.eat(Comma) {}
            let begins_statement = matches!(p.current(), LocalKw | ReturnKw | IfKw | LoopKw | PrintKw);
            if begins_statement || matches!(p.current(), RParen | RBracket | RBrace | End) {
                break;
            }
            items.push(item(p));
        }
        items
    })
}

/// `item (',' item)*`
fn separated<T>(p: &mut Parser<'_>, mut item: impl FnMut(&mut Parser<'_>) -> T) -> Vec<T> {
    let mut items = vec![item(p)];
    while p.eat(Comma) {
        items.push(item(p));
    }
    items
}
