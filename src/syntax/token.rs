//! Text → tokens.

use logos::{Lexer, Logos};

use super::SyntaxKind;
use crate::mir::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: SyntaxKind,
    pub span: Span,
}

/// Every byte is in a token.
pub fn lex(text: &str) -> Vec<Token> {
    let token = |(kind, range): (Result<_, ()>, std::ops::Range<usize>)| Token {
        kind: kind.unwrap_or(SyntaxKind::Unknown),
        span: Span::new(range.start, range.end),
    };
    SyntaxKind::lexer(text).spanned().map(token).collect()
}

pub fn block_comment(lexer: &mut Lexer<'_, SyntaxKind>) -> bool {
    let end = lexer.remainder().find("*/").map(|start| start + 2);
    take(lexer, end)
}

pub fn double_quoted(lexer: &mut Lexer<'_, SyntaxKind>) -> bool {
    quoted(lexer, b'"')
}

pub fn single_quoted(lexer: &mut Lexer<'_, SyntaxKind>) -> bool {
    quoted(lexer, b'\'')
}

fn quoted(lexer: &mut Lexer<'_, SyntaxKind>, quote: u8) -> bool {
    let mut is_escaped = false;
    let end = lexer.remainder().bytes().position(|byte| {
        let closes = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    take(lexer, end.map(|position| position + 1))
}

/// What has no end takes the rest of the text, so that it is not searched again.
fn take(lexer: &mut Lexer<'_, SyntaxKind>, length: Option<usize>) -> bool {
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    length.is_some()
}
