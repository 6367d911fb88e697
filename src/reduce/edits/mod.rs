//! The ways to make a source smaller. Each is on nodes of the tree, so nearly every result parses.

// An edit names the few kinds of node that it takes.
#![allow(clippy::wildcard_enum_match_arm)]

mod expressions;
mod names;
mod reach;
mod statements;

pub use names::renamings;
pub use reach::{declares, flattened, main_functions, parts, unreached};
pub use statements::trimmings;

use std::cmp::Reverse;

use super::draft::{Draft, Edit};
use crate::syntax::{SyntaxKind, SyntaxNode, SyntaxToken, tokens};

/// What is tried on a draft whose fault is in `function`. As in Perses, the largest cuts go first.
pub fn edits(draft: &Draft, function: Option<&str>) -> Vec<Edit> {
    let root = draft.parse.syntax();
    let mut coarse = Vec::from_iter(function.map(|function| unreached(&root, function)));
    let mut fine = Vec::new();
    for node in root.descendants() {
        statements::of(&node, &mut coarse);
        expressions::of(&node, &mut fine);
        if node.kind() == SyntaxKind::Function {
            names::of_function(&node, &root, &mut coarse);
        }
    }
    for edits in [&mut coarse, &mut fine] {
        edits.retain(|edit| !edit.0.is_empty());
        edits.sort_by_key(|edit| Reverse(edit.gain()));
    }
    coarse.extend(fine);
    coarse
}

/// The name that a box, a function, a parameter or a `local` declares.
pub fn declared_name(node: &SyntaxNode) -> Option<SyntaxToken> {
    use SyntaxKind::{BoxDeclaration, BoxKw, Function, LBrace, LParen, Name};
    let is_name = |token: &SyntaxToken| token.kind() == Name;
    if node.kind() == Function {
        tokens(node).take_while(|token| token.kind() != LParen).filter(is_name).last()
    } else if node.kind() == BoxDeclaration {
        // `record` and `sync` are names too.
        tokens(node)
            .skip(1)
            .take_while(|token| token.kind() != LBrace)
            .find(|token| token.kind() != BoxKw)
            .filter(is_name)
    } else {
        tokens(node).find(is_name)
    }
}

fn child(node: &SyntaxNode, kind: SyntaxKind) -> Option<SyntaxNode> {
    node.children().find(|child| child.kind() == kind)
}

fn expressions_in(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    node.children().filter(|child| child.kind().is_expression())
}
