//! Builds the lossless tree from the tokens and the nodes that the parser has marked.

use rowan::{GreenNode, GreenNodeBuilder, Language};

use super::SyntaxKind;
use super::kind::Hakorune;
use super::token::Token;
use crate::mir::Span;

/// `nodes` are in the order in which they were finished, so each comes after all that it holds.
pub fn build(text: &str, tokens: &[Token], mut nodes: Vec<(SyntaxKind, Span)>) -> GreenNode {
    nodes.reverse();
    nodes.sort_by_key(|(_, span)| span.start);
    let (mut builder, mut nodes, mut ends) =
        (GreenNodeBuilder::new(), nodes.into_iter().peekable(), Vec::new());
    builder.start_node(Hakorune::kind_to_raw(SyntaxKind::SourceFile));
    for token in tokens {
        while let Some((kind, span)) = nodes.next_if(|(_, span)| span.start == token.span.start) {
            builder.start_node(Hakorune::kind_to_raw(kind));
            ends.push(span.end);
        }
        builder.token(Hakorune::kind_to_raw(token.kind), &text[token.span.range()]);
        while ends.pop_if(|end| *end == token.span.end).is_some() {
            builder.finish_node();
        }
    }
    builder.finish_node();
    builder.finish()
}
