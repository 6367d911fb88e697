//! Writes a source with one statement on each line, and no comments.

use crate::syntax::SyntaxKind::{self, *};
use crate::syntax::{SyntaxNode, SyntaxToken, tokens};

pub fn tidy(root: &SyntaxNode) -> std::string::String {
    let (mut text, mut depth, mut last) = (std::string::String::new(), 0_usize, None::<SyntaxToken>);
    for token in tokens(root).filter(|token| token.kind() != Semicolon || !holds_lines(parent(token))) {
        let is_fence = holds_lines(parent(&token));
        let closes = is_fence && token.kind() == RBrace;
        depth = depth.saturating_sub(closes.into());
        if let Some(last) = &last {
            let line = line_begun_by(&token);
            if line.is_some() || closes && last.kind() != LBrace {
                let is_apart =
                    depth == 0 && line.is_some_and(SyntaxKind::is_declaration) && last.kind() == RBrace;
                text.extend([if is_apart { "\n\n" } else { "\n" }, &"  ".repeat(depth)]);
            } else if !touches(last, &token) {
                text.push(' ');
            }
        }
        text.push_str(token.text());
        depth += usize::from(is_fence && token.kind() == LBrace);
        last = Some(token);
    }
    text + "\n"
}

pub fn holds_lines(kind: SyntaxKind) -> bool {
    matches!(kind, SourceFile | BoxDeclaration | Block | BlockExpression | Match)
}

/// A statement, a declaration, a member or the arm of a `match`.
pub fn is_line(node: &SyntaxNode) -> bool {
    let kind = node.kind();
    kind.is_statement() || kind.is_declaration() || matches!(kind, Arm | Annotation)
}

fn line_begun_by(token: &SyntaxToken) -> Option<SyntaxKind> {
    let mut begun =
        token.parent_ancestors().take_while(|node| node.text_range().start() == token.text_range().start());
    begun
        .find(|node| is_line(node) && node.parent().is_some_and(|it| holds_lines(it.kind())))
        .map(|node| node.kind())
}

fn parent(token: &SyntaxToken) -> SyntaxKind {
    token.parent().map_or(SourceFile, |node| node.kind())
}

fn touches(left: &SyntaxToken, right: &SyntaxToken) -> bool {
    let is_sign = parent(left) == Unary && !left.text().starts_with(char::is_alphabetic);
    let is_applied =
        matches!(parent(right), Arguments | Parameters | Index | Print | Variant | Annotation | Arm);
    matches!(left.kind(), LParen | LBracket | Dot | QuestionDot | ColonColon | DotDot | At)
        || matches!(
            right.kind(),
            RParen | RBracket | Dot | QuestionDot | ColonColon | DotDot | Comma | Semicolon
        )
        || matches!(right.kind(), LParen | LBracket) && (is_applied || left.kind() == LoopKw)
        || matches!(right.kind(), Colon | Question) && parent(right) != Ternary
        || matches!((left.kind(), right.kind()), (LBrace | PercentBrace, RBrace))
        || parent(left) == Type && parent(right) == Type && left.kind() != Comma
        || is_sign
}
