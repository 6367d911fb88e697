//! The text of a lowered function, with a map from each line back to the MIR.

use std::borrow::Cow;

use inkwell::values::AnyValue;
use rustc_hash::FxHashMap;

use super::body::Lowered;
use crate::mir::{BlockId, BlockIdx, Function};

/// The MIR that a line of IR came from. It goes by position, so it survives a renumbering of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineOrigin {
    pub block: BlockIdx,
    /// The instruction's position in the block. A label, or `unreachable`, has none.
    pub position: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionIr {
    /// Each line from `define` to the closing brace.
    lines: Vec<(String, Option<LineOrigin>)>,
    /// The ids that the blocks had when the function was lowered.
    block_ids: Vec<BlockId>,
}

impl FunctionIr {
    pub(super) fn new(function: &Function, lowered: &Lowered<'_>) -> Self {
        let text = lowered.function.print_to_string().to_string();
        let mut origins = origins(lowered).into_iter();
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with(';')).map(|line| {
            if line.starts_with("define") || line == "}" {
                return (line.to_owned(), None);
            }
            // LLVM pads a label to put its `; preds` comment in a far column.
            let label = line.split(' ').next().filter(|label| !label.is_empty());
            (label.unwrap_or(line).to_owned(), origins.next().flatten())
        });
        Self {
            lines: lines.collect(),
            block_ids: function.blocks.iter().map(|block| block.label.id).collect(),
        }
    }

    /// The lines for which `wanted` holds, with the block ids that `function` has now.
    ///
    /// `function` must have the fingerprint of the one that was lowered.
    pub fn lines<'a>(
        &'a self,
        function: &Function,
        wanted: impl Fn(Option<LineOrigin>) -> bool + 'a,
    ) -> impl Iterator<Item = (Cow<'a, str>, Option<LineOrigin>)> {
        let ids = self.block_ids.iter().zip(&function.blocks).map(|(&old, block)| (old, block.label.id));
        let renamed: FxHashMap<BlockId, BlockId> = ids.filter(|(old, new)| old != new).collect();
        let lines = self.lines.iter().filter(move |(_, origin)| wanted(*origin));
        lines.map(move |(line, origin)| match renamed.is_empty() {
            true => (Cow::Borrowed(line.as_str()), *origin),
            false => (Cow::Owned(rename_blocks(line, &renamed)), *origin),
        })
    }
}

/// The origin of each label and instruction, in the order in which LLVM prints them.
fn origins(lowered: &Lowered<'_>) -> Vec<Option<LineOrigin>> {
    let ends: FxHashMap<_, _> = lowered.ends.iter().copied().collect();
    let blocks: FxHashMap<_, _> =
        lowered.blocks.iter().zip(0..).map(|(&block, index)| (block, BlockIdx(index))).collect();
    let mut origins = Vec::new();
    for llvm_block in lowered.function.get_basic_block_iter() {
        let whole_block = blocks.get(&llvm_block).map(|&block| LineOrigin { block, position: None });
        origins.push(whole_block);
        let mut claimed = origins.len();
        for instruction in llvm_block.get_instructions() {
            origins.push(whole_block);
            if let Some(site) = ends.get(&instruction) {
                origins[claimed..]
                    .fill(Some(LineOrigin { block: site.block, position: Some(site.position) }));
                claimed = origins.len();
            }
        }
    }
    origins
}

/// Replaces the block ids in labels, in references to them, and in the names of places.
fn rename_blocks(line: &str, renamed: &FxHashMap<BlockId, BlockId>) -> String {
    let mut result = String::with_capacity(line.len());
    let mut rest = line;
    while let Some((before, after)) = rest.split_once("bb") {
        result.push_str(before);
        let is_block = result.is_empty() || result.ends_with(" %") || result.ends_with("@.at.");
        let digits = after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len());
        match after[..digits].parse().ok().and_then(|id| renamed.get(&BlockId(id))).filter(|_| is_block) {
            Some(id) => {
                result.push_str(&id.to_string());
                rest = &after[digits..];
            }
            None => {
                result.push_str("bb");
                rest = after;
            }
        }
    }
    result + rest
}
