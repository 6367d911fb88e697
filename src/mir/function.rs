//! Functions, blocks and instructions, and the declarations of the module around them.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::{BlockId, BlockIdx, Kinds, Label, Name, Op, Operand, Span, Spanned, ValueId};

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: Spanned<Name>,
    pub params: Vec<Operand>,
    pub blocks: Vec<Block>,
    /// The function's own `entry_block`.
    pub entry: Option<Label>,
    /// The entry block that the module's `cfg` records, which counts only without `entry`.
    pub recorded_entry: Option<BlockId>,
    /// `metadata.value_types`. Partial, and sometimes wrong.
    pub value_types: BTreeMap<ValueId, TypeHint>,
    /// False if the reader had to leave something out, which may have been a definition.
    pub complete: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub label: Label,
    /// The body of a `while` is inline here, between its `While` and its `EndWhile`.
    pub insts: Vec<Inst>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Inst {
    pub op: Op,
    pub dst: Option<Operand>,
    /// The instruction's whole JSON object.
    pub span: Span,
    /// The op's name.
    pub op_span: Span,
    /// Its index in the block's JSON array; inside a `while`, the index of the outermost one.
    pub index: u32,
    /// How many `while` bodies it is inside.
    pub depth: u8,
}

/// The place of an instruction: its block, and its position in `Block::insts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub block: BlockIdx,
    pub position: u32,
}

/// A type annotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeHint {
    /// One kind, or `FOREIGN` for a class that is not built in.
    pub kind: Kinds,
}

/// What a module declares besides its functions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    /// User classes and their declared fields.
    pub classes: BTreeMap<Name, Vec<Name>>,
    /// The constant tables that `static_data_load` reads, by symbol.
    pub tables: BTreeMap<Name, StaticTable>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StaticTable {
    pub values: Vec<i64>,
}

impl Function {
    pub fn block_indices(&self) -> impl DoubleEndedIterator<Item = BlockIdx> + use<> {
        (0..self.blocks.len() as u32).map(BlockIdx)
    }

    /// The instructions of one block, with their places.
    pub fn insts_in(&self, block: BlockIdx) -> impl DoubleEndedIterator<Item = (Site, &Inst)> {
        let insts = self[block].insts.iter().enumerate();
        insts.map(move |(position, inst)| (Site { block, position: position as u32 }, inst))
    }

    /// Every instruction, in file order.
    pub fn insts(&self) -> impl Iterator<Item = (Site, &Inst)> {
        self.block_indices().flat_map(|block| self.insts_in(block))
    }

    /// Every token that defines a value: the parameters, then each `dst` in file order.
    pub fn definitions(&self) -> impl Iterator<Item = Operand> {
        self.params.iter().copied().chain(self.insts().filter_map(|(_, inst)| inst.dst))
    }

    /// The values that are defined after a way through the function, the latest first.
    ///
    /// `passed` gives the instructions of each block on the way, from the last block backwards.
    pub fn values_after<'a>(
        &self,
        passed: impl Iterator<Item = &'a [Inst]>,
    ) -> impl Iterator<Item = ValueId> {
        let outside_loops = passed.flat_map(|insts| insts.iter().rev()).filter(|inst| inst.depth == 0);
        outside_loops
            .filter_map(|inst| inst.dst)
            .chain(self.params.iter().rev().copied())
            .map(|value| value.id)
    }

    /// Whether the reader could read every part, and every instruction.
    pub fn is_whole(&self) -> bool {
        self.complete && self.insts().all(|(_, inst)| inst.op != Op::Invalid)
    }

    /// Where each block id is. Of two blocks with one id, the first counts.
    pub fn block_positions(&self) -> FxHashMap<BlockId, BlockIdx> {
        self.block_indices().rev().map(|block| (self[block].label.id, block)).collect()
    }

    pub fn entry_block(&self) -> BlockIdx {
        let wanted = self.entry.map(|label| label.id).or(self.recorded_entry);
        self.block_indices().find(|&block| Some(self[block].label.id) == wanted).unwrap_or(BlockIdx(0))
    }

    /// Without `value_types` a bool constant looks like an integer, so the two must compare equal.
    pub fn compares_bools_as_integers(&self) -> bool {
        self.value_types.is_empty()
    }

    /// A hash of what the function means. Spans and the numbering of blocks do not affect it.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let positions = self.block_positions();
        (&self.name, &self.params, &self.value_types, self.entry_block()).hash(&mut hasher);
        for block in &self.blocks {
            (positions[&block.label.id], block.insts.len()).hash(&mut hasher);
            for inst in &block.insts {
                (&inst.op, inst.dst).hash(&mut hasher);
                inst.op.for_each_label(|label| positions.get(&label.id).hash(&mut hasher));
            }
        }
        hasher.finish()
    }
}

impl Block {
    /// The position of the instruction that ends the block: the first terminator.
    pub fn terminator_position(&self) -> Option<usize> {
        self.insts.iter().position(Inst::ends_block)
    }

    pub fn terminator(&self) -> Option<&Inst> {
        self.insts.iter().find(|inst| inst.ends_block())
    }
}

impl Inst {
    /// A `ret` inside a `while` leaves the function, but the block goes on after the loop.
    pub fn ends_block(&self) -> bool {
        self.depth == 0 && self.op.is_terminator()
    }
}

impl Index<BlockIdx> for Function {
    type Output = Block;

    fn index(&self, block: BlockIdx) -> &Block {
        &self.blocks[block.index()]
    }
}

impl IndexMut<BlockIdx> for Function {
    fn index_mut(&mut self, block: BlockIdx) -> &mut Block {
        &mut self.blocks[block.index()]
    }
}

impl Index<Site> for Function {
    type Output = Inst;

    fn index(&self, site: Site) -> &Inst {
        &self[site.block].insts[site.position as usize]
    }
}
