//! Hakorune's source language: all that the compilers of February and of May accept.
//!
//! One pass gives two trees. The lossless one has every byte of the text, for whatever edits a source.
//! The typed one, [`ast`], is plain data, so that the compiler's own tree can be converted into it.
//! Parsing never fails: both trees hold what could be read, and the errors say what could not.

pub mod ast;
mod grammar;
mod kind;
mod literal;
mod parser;
#[cfg(test)]
mod tests;
mod token;
mod tree;
mod walk;

use rowan::{GreenNode, TextRange};

use crate::mir::Span;
pub use kind::{SyntaxKind, SyntaxNode, SyntaxToken};
pub use parser::DEEPEST;
pub use walk::Node;

#[derive(Clone, Debug)]
pub struct Parse {
    green: GreenNode,
    pub file: ast::SourceFile,
    /// In the order of the text, and at most one for each statement.
    pub errors: Vec<SyntaxError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// The bracket that is left open, if that is the fault.
    pub opened: Option<Span>,
    /// The text may be right, but nests deeper than [`DEEPEST`]. Both trees are then empty.
    pub is_limit: bool,
}

/// Spans count from the first byte of `text`, which may be a byte order mark.
pub fn parse(text: &str) -> Parse {
    let tokens = token::lex(text);
    let mut parser = parser::Parser::new(text, &tokens);
    let mut file = grammar::source_file(&mut parser);
    let (mut nodes, errors) = parser.into_parts();
    if errors.iter().any(|error| error.is_limit) {
        nodes.clear();
        file.statements.clear();
    }
    Parse { green: tree::build(text, &tokens, nodes), file, errors }
}

impl Parse {
    /// The lossless tree. No node begins or ends with white space or a comment, but the root.
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    /// The innermost statement that holds all of `span`.
    pub fn statement_around(&self, span: Span) -> Option<SyntaxNode> {
        let (root, range) = (self.syntax(), TextRange::new(span.start.into(), span.end.into()));
        if !root.text_range().contains_range(range) {
            return None;
        }
        root.covering_element(range).ancestors().find(|node| node.kind().is_statement())
    }
}

pub fn span_of(node: &SyntaxNode) -> Span {
    Span { start: node.text_range().start().into(), end: node.text_range().end().into() }
}

pub fn span_of_token(token: &SyntaxToken) -> Span {
    Span { start: token.text_range().start().into(), end: token.text_range().end().into() }
}

/// All but white space and comments.
pub fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    let all = node.descendants_with_tokens().filter_map(|element| element.into_token());
    all.filter(|token| !token.kind().is_trivia())
}
