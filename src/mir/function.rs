//! Functions, blocks and instructions, and the declarations of the module around them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::{BlockId, BlockIdx, Callee, ExactType, Kinds, Label, Name, Op, Operand, Span, Spanned, ValueId};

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
    /// The source's variable that each value is a version of. Only a syntax tree tells.
    pub variables: BTreeMap<ValueId, Name>,
    /// The constants that are taken for integers, and may be whole floats. Only a dump has any.
    pub untyped_numbers: BTreeSet<ValueId>,
    /// Whether its bool constants have been taken for integers, as in JSON without `value_types`.
    pub hides_bools: bool,
    /// Whether it was read from a dump, in whose syntax advice is then given.
    pub is_dumped: bool,
    /// False if the reader had to leave something out, which may have been a definition.
    pub complete: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub label: Label,
    pub insts: Vec<Inst>,
    pub span: Span,
    /// The written block that a `while` has cut this one from. They have the same spans.
    pub part_of: Option<BlockId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Inst {
    pub op: Op,
    pub dst: Option<Operand>,
    /// The instruction's whole text.
    pub span: Span,
    /// The op's name.
    pub op_span: Span,
    /// Its index in the written block; inside a `while`, the index of the outermost one.
    pub index: u32,
    /// The line of the compiler's input that it was made from. Only a dump tells, and only roughly.
    pub line: Option<NonZeroU32>,
    pub origin: Origin,
}

/// Where an instruction came from. One that is not written has the span of what called for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Written,
    /// A jump or branch that a `while` stands for.
    Implied,
    /// Made up by a repair.
    Repair,
}

/// The place of an instruction: its block, and its position in `Block::insts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Site {
    pub block: BlockIdx,
    pub position: u32,
}

/// A type annotation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeHint {
    /// One kind, or `FOREIGN` for a class that is not built in.
    pub kind: Kinds,
    /// The class, if the type is written as a box.
    pub class: Option<Name>,
}

impl TypeHint {
    pub fn of(kind: Kinds) -> Self {
        Self { kind, class: None }
    }
}

/// What a module declares besides its functions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    /// User classes and their declared fields.
    pub classes: BTreeMap<Name, Vec<Name>>,
    /// The constant tables that `static_data_load` reads, by symbol.
    pub tables: BTreeMap<Name, StaticTable>,
    /// The fields that hold only a part of the integers, by class and name.
    pub exact_fields: BTreeMap<(Name, Name), ExactType>,
    /// Whether operators take null for zero. No file says so; `NYASH_VM_TOLERATE_VOID` does.
    pub tolerates_null: bool,
    /// Whether a method takes only as many arguments as its `/N` says, as in a source. The VM also lets the receiver be one.
    pub has_exact_arities: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StaticTable {
    pub values: Vec<i64>,
}

impl Function {
    /// A function that has no blocks yet.
    pub fn new(name: Spanned<Name>) -> Self {
        let (params, blocks, value_types, variables, untyped_numbers) = Default::default();
        Self {
            name,
            params,
            blocks,
            entry: None,
            recorded_entry: None,
            value_types,
            variables,
            untyped_numbers,
            hides_bools: false,
            is_dumped: false,
            complete: true,
        }
    }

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
        passed
            .flat_map(|insts| insts.iter().rev())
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
    pub fn new(label: Label, span: Span) -> Self {
        Self { label, insts: Vec::new(), span, part_of: None }
    }

    /// The id by which the file knows this code.
    pub fn written_id(&self) -> BlockId {
        self.part_of.unwrap_or(self.label.id)
    }

    /// Every block that control can go to: the handlers of its `catch`es, and its terminator's targets.
    pub fn targets(&self) -> impl Iterator<Item = Label> {
        let end = self.terminator_position().map_or(self.insts.len(), |last| last + 1);
        self.insts[..end].iter().flat_map(|inst| inst.op.targets())
    }

    /// The position of the instruction that ends the block: the first terminator.
    pub fn terminator_position(&self) -> Option<usize> {
        self.insts.iter().position(Inst::ends_block)
    }

    pub fn terminator(&self) -> Option<&Inst> {
        self.insts.iter().find(|inst| inst.ends_block())
    }
}

impl Inst {
    /// The token that names what it calls or loads from, or else its op.
    pub fn target_span(&self) -> Span {
        if let Op::StaticLoad { symbol, .. } = &self.op {
            return symbol.span;
        }
        let Op::Call { callee, .. } = &self.op else { return self.op_span };
        if let Callee::Value(value) = callee {
            return value.span;
        }
        callee.name().map_or(self.op_span, |name| name.span)
    }

    /// The instruction at `span`, until it has been read.
    pub fn unread(span: Span, index: u32) -> Self {
        let (op, origin) = (Op::Invalid, Origin::Written);
        Self { op, dst: None, span, op_span: span.opening(), index, line: None, origin }
    }

    pub fn ends_block(&self) -> bool {
        self.op.is_terminator()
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
