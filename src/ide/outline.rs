//! The functions of a file, and their blocks.

use super::Placed;
use crate::diagnostic::wording::{abridged, counted};
use crate::engine::Snapshot;
use crate::mir::{Block, Printable, Span};

pub struct Symbol {
    pub name: String,
    pub detail: String,
    pub span: Span,
    /// The token to select, inside `span`.
    pub name_span: Span,
    pub children: Vec<Symbol>,
}

pub fn outline(snapshot: &Snapshot) -> Vec<Symbol> {
    snapshot.functions.iter().map(Placed::of).map(function_symbol).collect()
}

fn function_symbol(placed: Placed<'_>) -> Symbol {
    let function = &placed.analysis.function;
    let name = Printable(&function.name.node).to_string();
    let blocks = if placed.is_stale { &[][..] } else { &function.blocks };
    Symbol {
        // The protocol forbids a blank name.
        name: if name.trim().is_empty() { format!("{name:?}") } else { name },
        detail: counted(function.blocks.len(), "block"),
        span: placed.span,
        name_span: placed.in_file(function.name.span),
        children: blocks
            .iter()
            .filter(|block| block.part_of.is_none())
            .map(|block| block_symbol(placed, block))
            .collect(),
    }
}

fn block_symbol(placed: Placed<'_>, block: &Block) -> Symbol {
    // The label lies before the block where it is the block's key.
    let span = Span { start: block.span.start.min(block.label.span.start), end: block.span.end };
    Symbol {
        name: block.label.to_string(),
        detail: block.terminator().map_or_else(|| "no terminator".to_owned(), abridged),
        span: placed.in_file(span),
        name_span: placed.in_file(block.label.span),
        children: Vec::new(),
    }
}
