//! Drops declarations and statements, and lifts bodies out of what surrounds them.

use super::{child, expressions_in, main_functions};
use crate::mir::Span;
use crate::reduce::draft::Edit;
use crate::reduce::layout::{holds_lines, is_line};
use crate::syntax::SyntaxKind::{
    Block, BoxDeclaration, Call, ElseKw, Eq, ExpressionStatement, Function, If, IfKw, Local,
};
use crate::syntax::{SyntaxNode, span_of, span_of_token};

pub fn of(node: &SyntaxNode, edits: &mut Vec<Edit>) {
    if holds_lines(node.kind()) {
        runs(&Vec::from_iter(node.children().filter(is_line).map(|line| span_of(&line))), edits);
    }
    let blocks = node.children().filter(|child| child.kind() == Block);
    if node.kind() == Function {
        for result in ["0", "1", "\"\""] {
            edits.extend(
                blocks.clone().map(|body| Edit::replace(span_of(&body), format!("{{ return {result} }}"))),
            );
        }
    } else if node.kind().is_statement() {
        for block in blocks {
            let lines = block.children().map(|line| format!("{line}\n"));
            edits.push(Edit::replace(span_of(node), lines.collect::<String>()));
        }
        // What is left of a statement whose fault lies in a call that it makes.
        let calls =
            expressions_in(node).filter(|value| value.kind() == Call && node.kind() != ExpressionStatement);
        edits.extend(calls.map(|call| Edit::replace(span_of(node), call)));
    }
    if node.kind() == If {
        arms(node, edits);
    }
}

/// What a finished draft may do without: the first value of a variable, and the box around `main`.
pub fn trimmings(root: &SyntaxNode) -> Vec<Edit> {
    let values = root.descendants().filter(|node| node.kind() == Local).filter_map(|local| {
        let sign =
            local.children_with_tokens().filter_map(|it| it.into_token()).find(|it| it.kind() == Eq)?;
        Some(Edit::delete([Span { end: span_of(&local).end, ..span_of_token(&sign) }]))
    });
    // The braces stay, since the compiler drops a `local` that stands in the first column.
    let boxes = main_functions(root).filter_map(|main| {
        let owner = main.parent().filter(|owner| owner.kind() == BoxDeclaration)?;
        Some(Edit::replace(span_of(&owner), child(&main, Block)?))
    });
    boxes.chain(values).collect()
}

/// Halves, quarters and so on, down to single lines: the order of delta debugging.
fn runs(lines: &[Span], edits: &mut Vec<Edit>) {
    let lengths = std::iter::successors(Some(lines.len().div_ceil(2).max(1)), |&length| {
        (length > 1).then_some(length / 2)
    });
    for run in lengths.flat_map(|length| lines.chunks(length)) {
        edits.push(Edit::delete([Span { start: run[0].start, end: run[run.len() - 1].end }]));
    }
}

/// Drops an `else` and all after it, or one arm of a run of `else if`.
fn arms(node: &SyntaxNode, edits: &mut Vec<Edit>) {
    let own = |kind| {
        node.children_with_tokens().filter_map(|it| it.into_token()).filter(move |it| it.kind() == kind)
    };
    let starts = |kind| Vec::from_iter(own(kind).map(|token| span_of_token(&token).start));
    edits.extend(
        starts(ElseKw).into_iter().map(|start| Edit::delete([Span { start, end: span_of(node).end }])),
    );
    edits.extend(starts(IfKw).windows(2).map(|pair| Edit::delete([Span { start: pair[0], end: pair[1] }])));
}
