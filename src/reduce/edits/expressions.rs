//! Puts a part of an expression, or a literal, in the place of the whole.

use super::expressions_in;
use crate::mir::Span;
use crate::reduce::draft::Edit;
use crate::syntax::SyntaxKind::{
    Arguments, Array, Assignment, Call, Chain, ExpressionStatement, Field, If, Literal, Loop, Parenthesized,
    Variable,
};
use crate::syntax::{SyntaxNode, span_of};

pub fn of(node: &SyntaxNode, edits: &mut Vec<Edit>) {
    let Some(parent) = node.parent().filter(|_| node.kind().is_expression()) else { return };
    let (span, is_first) = (span_of(node), node.prev_sibling().is_none());
    // A callee, a receiver and a target are no values that another could stand for.
    if is_first && matches!(parent.kind(), Call | Assignment)
        || parent.kind() == Field && node.kind() == Variable
    {
        return;
    }
    let parts = Vec::from_iter(expressions_in(node));
    if matches!(node.kind(), Chain | Array) && parts.len() > 1 {
        let spans = Vec::from_iter(parts.iter().map(span_of));
        edits.push(Edit::delete([Span { start: spans[0].start, end: spans[1].start }]));
        edits.extend(
            spans.windows(2).map(|pair| Edit::delete([Span { start: pair[0].end, end: pair[1].end }])),
        );
    }
    if parent.kind() == ExpressionStatement || parent.kind() == Loop && node.kind() == Parenthesized {
        return;
    }
    let arguments =
        node.children().filter(|child| child.kind() == Arguments).flat_map(|list| expressions_in(&list));
    let parts = parts.into_iter().flat_map(|part| match node.kind() == Call {
        true => expressions_in(&part).next(),
        false => Some(part),
    });
    edits.extend(parts.chain(arguments).map(|part| Edit::replace(span, part)));
    edits.extend(literals(node, &parent).iter().map(|literal| Edit::replace(span, literal)));
}

fn literals(node: &SyntaxNode, parent: &SyntaxNode) -> &'static [&'static str] {
    let is_test = parent.kind() == If || parent.ancestors().take(2).any(|it| it.kind() == Loop);
    match node.kind() {
        Literal if node.text().char_at(0.into()) == Some('"') => &["\"\"", "\"a\""],
        Literal | Variable => &["0", "1"],
        Parenthesized | Field => &["0"],
        _ if is_test => &["true", "false"],
        _ => &["0", "1", "\"a\""],
    }
}
