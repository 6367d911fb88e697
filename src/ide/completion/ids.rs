//! The values and blocks that fit at the caret.

use rustc_hash::FxHashSet;

use super::scan::Frame;
use super::{Completion, CompletionKind};
use crate::analysis::{Analysis, Def};
use crate::diagnostic::wording::abridged;
use crate::ide::inlay_hints::ways_in;
use crate::mir::{BlockId, BlockIdx, ValueId};

/// What is known around the caret: the function as it could last be read, and the text as it is now.
pub struct Scope<'a> {
    analysis: Option<&'a Analysis>,
    block: Option<BlockIdx>,
    /// The values that the text defines earlier in the caret's block, the latest first.
    local: Vec<ValueId>,
}

impl<'a> Scope<'a> {
    /// `frames` run from the caret's block inwards.
    pub fn new(analysis: Option<&'a Analysis>, id: Option<u32>, frames: &[Frame<'_>]) -> Self {
        let block = analysis.zip(id).and_then(|(analysis, id)| analysis.cfg.position(BlockId(id)));
        let mut local: Vec<_> =
            frames.iter().flat_map(|frame| &frame.defined).map(|&id| ValueId(id)).collect();
        if let (Some(analysis), Some(block), Some("terminator")) = (analysis, block, frames[0].key) {
            local.extend(analysis.function[block].insts.iter().filter_map(|inst| Some(inst.dst?.id)));
        }
        local.reverse();
        Self { analysis, block, local }
    }

    /// The values that every path to the caret has defined, the nearest first.
    pub fn available_values(&self) -> Vec<Completion> {
        let mut values = self.local.clone();
        if let Some(analysis) = self.analysis {
            match self.block.and_then(|block| analysis.dominators.idom(block)) {
                Some(dominator) => values.extend(analysis.values_available_after(dominator)),
                None => values.extend(analysis.function.params.iter().rev().map(|param| param.id)),
            }
        }
        self.describe(values)
    }

    /// The values that a PHI can read on the edge from a block, or on some edge if none is named yet.
    pub fn incoming_values(&self, from: Option<u32>) -> Vec<Completion> {
        let Some(analysis) = self.analysis else { return Vec::new() };
        let named = from.and_then(|id| analysis.cfg.position(BlockId(id)));
        let sources = if named.is_some() { named.as_slice() } else { self.predecessor_blocks() };
        // Each dominator is listed once, however many of the edges it dominates.
        let mut seen = FxHashSet::default();
        let mut passed = Vec::new();
        for &source in sources {
            let dominators = analysis.dominators.chain(source).take_while(|&block| seen.insert(block));
            passed.extend(dominators.map(|block| &analysis.function[block].insts[..]));
        }
        self.describe(analysis.function.values_after(passed.into_iter()).collect())
    }

    /// An id above all that the function has.
    pub fn fresh_value(&self) -> Vec<Completion> {
        let mut highest = self.local.iter().copied().max();
        if let Some(function) = self.analysis.map(|analysis| &analysis.function) {
            let defined = function.definitions().map(|value| value.id);
            highest = highest.max(defined.chain(function.value_types.keys().copied()).max());
        }
        let fresh = highest.map_or(Some(0), |id| id.0.checked_add(1));
        Vec::from_iter(
            fresh.map(|id| Completion::number(id, CompletionKind::Value, "a new value".to_owned())),
        )
    }

    pub fn blocks(&self) -> Vec<Completion> {
        self.describe_blocks(self.analysis.into_iter().flat_map(|analysis| analysis.function.block_indices()))
    }

    pub fn predecessors(&self) -> Vec<Completion> {
        self.describe_blocks(self.predecessor_blocks().iter().copied())
    }

    fn predecessor_blocks(&self) -> &'a [BlockIdx] {
        self.analysis.zip(self.block).map_or(&[], |(analysis, block)| analysis.cfg.predecessors(block))
    }

    fn describe_blocks(&self, blocks: impl Iterator<Item = BlockIdx>) -> Vec<Completion> {
        let Some(analysis) = self.analysis else { return Vec::new() };
        let describe = |block: BlockIdx| {
            let id = analysis.function[block].label.id;
            Completion::number(id.0, CompletionKind::Block, format!("{id} ({})", ways_in(analysis, block)))
        };
        blocks.map(describe).collect()
    }

    fn describe(&self, mut values: Vec<ValueId>) -> Vec<Completion> {
        let mut seen = FxHashSet::default();
        values.retain(|&value| seen.insert(value));
        let detail = |value: ValueId| {
            let analysis = self.analysis?;
            Some(match analysis.defs.get(value)? {
                Def::Param(position) => format!("{value}, parameter {}", position + 1),
                Def::Inst(site) => {
                    format!("{} ({})", abridged(&analysis.function[site]), abridged(analysis.kind(value)))
                }
            })
        };
        let describe = |value: ValueId| {
            Completion::number(
                value.0,
                CompletionKind::Value,
                detail(value).unwrap_or_else(|| value.to_string()),
            )
        };
        values.into_iter().map(describe).collect()
    }
}
