//! Where a source lets a bool meet a number. We allow that, but the VM may stop there, before the fault shows.

use crate::syntax::SyntaxKind::{
    AndAnd, Bang, BangEq, Chain, EqEq, FalseKw, Gt, GtEq, Literal, Lt, LtEq, OrOr, Parenthesized, TrueKw,
    Unary,
};
use crate::syntax::{SyntaxKind, SyntaxNode};

const LOGICAL: [SyntaxKind; 2] = [AndAnd, OrOr];
const COMPARISONS: [SyntaxKind; 6] = [EqEq, BangEq, Lt, LtEq, Gt, GtEq];

/// The operands of `&&` and `||` that are not plainly bools, and those of other operators that are.
pub fn count(root: &SyntaxNode) -> usize {
    let chains = root.descendants().filter(|node| node.kind() == Chain);
    let mixes_in = |chain: SyntaxNode| {
        let wants_bools = has_token(&chain, &LOGICAL);
        chain.children().filter(|operand| is_plainly_bool(operand) != wants_bools).count()
    };
    chains.map(mixes_in).sum()
}

fn is_plainly_bool(node: &SyntaxNode) -> bool {
    let mut nested = std::iter::successors(Some(node.clone()), SyntaxNode::first_child);
    nested.find(|node| node.kind() != Parenthesized).is_some_and(|node| {
        node.kind() == Chain && (has_token(&node, &LOGICAL) || has_token(&node, &COMPARISONS))
            || node.kind() == Unary && has_token(&node, &[Bang])
            || node.kind() == Literal && has_token(&node, &[TrueKw, FalseKw])
    })
}

fn has_token(node: &SyntaxNode, kinds: &[SyntaxKind]) -> bool {
    node.children_with_tokens().any(|child| kinds.contains(&child.kind()))
}
