//! The cursor that the grammar moves over the tokens, with its errors and its limit of nesting.

use super::SyntaxKind::{self, *};
use super::ast::Ident;
use super::token::Token;
use super::{SyntaxError, literal};
use crate::diagnostic::wording::abridged;
use crate::mir::{self, Span, Spanned};

/// How many statements and expressions may hold one another. All that walks a tree may recurse this deep.
pub const DEEPEST: usize = 256;

/// A token that is not trivia.
#[derive(Clone, Copy)]
struct Lexeme {
    kind: SyntaxKind,
    span: Span,
    starts_line: bool,
}

/// Where a node begins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Start(usize);

pub struct Parser<'a> {
    text: &'a str,
    /// The last is `End`.
    lexemes: Vec<Lexeme>,
    position: usize,
    nodes: Vec<(SyntaxKind, Span)>,
    /// The finished nodes that have no parent yet, and the levels of nesting in each.
    heights: Vec<(Start, usize)>,
    depth: usize,
    errors: Vec<SyntaxError>,
    /// After an error, no other is reported until the next statement.
    is_lost: bool,
    /// Within round or square brackets, the end of a line ends nothing.
    pub is_grouped: bool,
    /// The words that only May reserves, and that this source has declared as names.
    taken: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, tokens: &[Token]) -> Self {
        let (mut lexemes, mut starts_line) = (Vec::with_capacity(tokens.len()), true);
        for &Token { kind, span } in tokens {
            if kind.is_trivia() {
                starts_line |= text[span.range()].contains(['\n', '\r']);
            } else {
                lexemes.push(Lexeme { kind, span, starts_line: std::mem::take(&mut starts_line) });
            }
        }
        // An error at the end is shown on the last token, where there is something to mark.
        let span = lexemes.last().map_or_else(Span::default, |last| last.span);
        lexemes.push(Lexeme { kind: End, span, starts_line: true });
        Self {
            text,
            lexemes,
            position: 0,
            nodes: Vec::new(),
            heights: Vec::new(),
            depth: 0,
            errors: Vec::new(),
            is_lost: false,
            is_grouped: false,
            taken: Vec::new(),
        }
    }

    pub fn into_parts(self) -> (Vec<(SyntaxKind, Span)>, Vec<SyntaxError>) {
        (self.nodes, self.errors)
    }

    fn lexeme(&self, ahead: usize) -> Lexeme {
        self.lexemes[(self.position + ahead).min(self.lexemes.len() - 1)]
    }

    pub fn nth(&self, ahead: usize) -> SyntaxKind {
        self.lexeme(ahead).kind
    }

    pub fn current(&self) -> SyntaxKind {
        self.nth(0)
    }

    pub fn at(&self, kind: SyntaxKind) -> bool {
        self.current() == kind
    }

    pub fn span(&self) -> Span {
        self.lexeme(0).span
    }

    pub fn text(&self) -> &'a str {
        if self.at(End) { "" } else { &self.text[self.span().range()] }
    }

    pub fn starts_line(&self, ahead: usize) -> bool {
        self.lexeme(ahead).starts_line
    }

    /// Whether nothing stands between this token and the next.
    pub fn touches_next(&self) -> bool {
        self.span().end == self.lexeme(1).span.start
    }

    pub fn at_word(&self, word: &str) -> bool {
        self.at(Name) && self.text() == word
    }

    /// At a word that May reserves, unless this source uses it as a name.
    pub fn at_reserved(&self, word: &str) -> bool {
        self.at_word(word) && !self.taken.contains(&word)
    }

    /// At an opening brace, whether `word` comes after the one that closes it.
    pub fn word_follows_braces(&self, word: &str) -> bool {
        let mut open = 0_usize;
        let closing = self.lexemes[self.position..].iter().position(|lexeme| {
            open += usize::from(matches!(lexeme.kind, LBrace | PercentBrace));
            open -= usize::from(lexeme.kind == RBrace);
            open == 0
        });
        closing.is_some_and(|closing| &self.text[self.lexeme(closing + 1).span.range()] == word)
    }

    pub fn bump(&mut self) -> Ident {
        let token = Spanned { node: self.text().into(), span: self.span() };
        self.advance();
        token
    }

    pub fn advance(&mut self) {
        self.position += usize::from(!self.at(End));
    }

    pub fn eat(&mut self, kind: SyntaxKind) -> bool {
        let is_there = self.at(kind);
        self.position += usize::from(is_there);
        is_there
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word) && self.eat(Name)
    }

    pub fn expect(&mut self, kind: SyntaxKind, what: &str) -> bool {
        let is_there = self.eat(kind);
        if !is_there {
            self.expected(what);
        }
        is_there
    }

    pub fn name(&mut self, what: &str) -> Ident {
        if self.current().is_keyword() && !self.starts_line(0) {
            self.error(self.span(), format!("expected {what}, but `{}` is a keyword", self.text()));
        } else if !self.at(Name) {
            self.expected(what);
            return Spanned { node: mir::Name::default(), span: self.since(self.start()) };
        }
        self.bump()
    }

    /// A name that is being declared.
    pub fn new_name(&mut self, what: &str) -> Ident {
        if let word @ ("guard" | "some" | "none" | "void" | "check") = self.text()
            && !self.taken.contains(&word)
        {
            self.taken.push(word);
        }
        self.name(what)
    }

    pub fn string(&mut self, what: &str) -> Ident {
        let span = self.span();
        let node =
            if self.at(String) { literal::string(self.text(), self.text) } else { mir::Name::default() };
        self.expect(String, what);
        Spanned { node, span }
    }

    pub fn start(&self) -> Start {
        Start(self.position)
    }

    /// The span of what has been taken since `start`. If that is nothing, it is empty.
    pub fn since(&self, start: Start) -> Span {
        let first = self.lexemes[start.0];
        let begin = if first.kind == End { first.span.end } else { first.span.start };
        Span {
            start: begin,
            end: if start.0 < self.position { self.lexemes[self.position - 1].span.end } else { begin },
        }
    }

    /// The tokens since `start`, with nothing between them.
    pub fn text_since(&self, start: Start) -> Ident {
        let tokens =
            self.lexemes[start.0..self.position].iter().map(|lexeme| &self.text[lexeme.span.range()]);
        Spanned { node: tokens.collect(), span: self.since(start) }
    }

    /// Makes a node of what has been taken since `start`.
    pub fn finish<T>(&mut self, start: Start, kind: SyntaxKind, node: T) -> Spanned<T> {
        let (span, mut height) = (self.since(start), 0);
        while let Some((_, child)) = self.heights.pop_if(|(child, _)| *child >= start) {
            height = height.max(child);
        }
        height += usize::from(kind.is_statement() || kind.is_expression());
        if span.start < span.end {
            self.heights.push((start, height));
            self.nodes.push((kind, span));
        }
        // `a.b.c` grows deeper with no recursion of the grammar's.
        if height > DEEPEST {
            self.refuse();
        }
        Spanned { node, span }
    }

    /// Every cycle in the grammar passes through here.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        if self.depth > DEEPEST {
            self.refuse();
        }
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Goes to the end, where every rule returns.
    fn refuse(&mut self) {
        if !self.errors.last().is_some_and(|error| error.is_limit) {
            let message = format!("statements and expressions nest more than {DEEPEST} deep here");
            self.errors.push(SyntaxError { span: self.span(), message, opened: None, is_limit: true });
        }
        (self.position, self.is_lost) = (self.lexemes.len() - 1, true);
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    pub fn error(&mut self, span: Span, message: impl Into<std::string::String>) {
        if !std::mem::replace(&mut self.is_lost, true) {
            self.errors.push(SyntaxError { span, message: message.into(), opened: None, is_limit: false });
        }
    }

    pub fn expected(&mut self, what: &str) {
        let text = self.text();
        let (span, message) = if self.at(End) {
            (self.span(), format!("expected {what}, but the file ends"))
        } else if !self.at(Unknown) {
            (
                self.span(),
                format!("expected {what}, found `{}`", abridged(text.lines().next().unwrap_or(text))),
            )
        } else if text.starts_with(['"', '\'']) {
            (self.span().opening(), "this string is never closed".to_owned())
        } else if text.starts_with("/*") {
            (self.span().opening(), "this comment is never closed".to_owned())
        } else {
            (self.span(), format!("the character `{}` has no meaning here", text.escape_debug()))
        };
        self.error(span, message);
    }

    /// Takes the bracket that closes the one at `opened`.
    pub fn close(&mut self, kind: SyntaxKind, what: &str, opened: Span) {
        let before = self.errors.len();
        self.expect(kind, what);
        self.errors[before..].iter_mut().for_each(|error| error.opened = Some(opened));
    }

    /// After an error in what began at `start`, skips to the next line, or to the end of the braces around.
    pub fn recover(&mut self, start: Start) {
        if !self.is_lost {
            return;
        }
        self.skip_until(|p| p.start() > start && p.starts_line(0) || p.at(Semicolon));
        self.resume();
    }

    pub fn resume(&mut self) {
        // All that is open at the end is left open by the one fault.
        self.is_lost &= self.at(End);
    }

    /// Skips whole pairs of braces, and stops at a closing one in any case.
    pub fn skip_until(&mut self, may_resume: impl Fn(&Self) -> bool) {
        let (start, mut open) = (self.start(), 0_usize);
        while !self.at(End) && (open > 0 || !self.at(RBrace) && !may_resume(self)) {
            open =
                open + usize::from(self.at(LBrace) || self.at(PercentBrace)) - usize::from(self.at(RBrace));
            self.advance();
        }
        self.finish(start, Skipped, ());
    }
}
