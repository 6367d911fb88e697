//! A function that is being repaired, and the ids and instructions that repairs make up.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::mir::{
    BlockId, BlockIdx, Constant, FreshIds, Function, Inst, Kinds, Label, Op, Operand, Origin, PhiInput, Span,
    TypeHint, ValueId,
};

/// A zero that a repair made up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Synthesized {
    pub value: ValueId,
    /// The value that had no definition. `None` for the result of a block with no terminator.
    pub stands_for: Option<ValueId>,
    /// The block that defines the zero.
    pub block: BlockId,
}

pub struct Draft {
    pub function: Function,
    pub synthesized: Vec<Synthesized>,
    /// Each new name of a value, with its old one.
    pub renamed: Vec<(ValueId, ValueId)>,
    values: FreshIds,
    blocks: FreshIds,
    zeros: FxHashMap<(BlockId, Option<ValueId>), ValueId>,
    /// New instructions that go after the PHIs of their block. They wait, so that sites stay valid.
    heads: FxHashMap<BlockId, Vec<Inst>>,
}

impl Draft {
    pub fn new(function: &Function) -> Self {
        Self::continuing(function, function)
    }

    /// A draft of `function`, which earlier repairs made of `written`. Ids that they removed are not reused.
    pub fn continuing(function: &Function, written: &Function) -> Self {
        let (mut values, mut blocks) = (FxHashSet::default(), FxHashSet::default());
        for version in [function, written] {
            values.extend(mentioned_values(version));
            values.extend(version.value_types.keys().map(|id| id.0));
            blocks.extend(version.blocks.iter().map(|block| block.label.id.0));
            for (_, inst) in version.insts() {
                inst.op.for_each_label(|label| blocks.extend([label.id.0]));
            }
        }
        Self {
            function: function.clone(),
            synthesized: Vec::new(),
            renamed: Vec::new(),
            values: FreshIds::new(values),
            blocks: FreshIds::new(blocks),
            zeros: FxHashMap::default(),
            heads: FxHashMap::default(),
        }
    }

    pub fn fresh_value(&mut self) -> ValueId {
        ValueId(self.values.take())
    }

    pub fn fresh_label(&mut self, span: Span) -> Label {
        Label { id: BlockId(self.blocks.take()), span }
    }

    /// A new name for one definition of `value`. It keeps the type, which may make a constant a bool.
    pub fn fresh_name_for(&mut self, value: ValueId) -> ValueId {
        let name = self.fresh_value();
        let types = &mut self.function.value_types;
        types.extend(types.get(&value).map(|hint| (name, hint.clone())));
        self.renamed.push((name, value));
        name
    }

    /// A zero for the caller to put in `block`.
    pub fn new_zero(&mut self, block: BlockIdx, stands_for: Option<ValueId>, span: Span) -> (ValueId, Inst) {
        let value = self.fresh_value();
        self.synthesized.push(Synthesized { value, stands_for, block: self.function[block].label.id });
        // A first entry would change how the function compares bools.
        if !self.function.value_types.is_empty() {
            self.function.value_types.insert(value, TypeHint::of(Kinds::INTEGER));
        }
        let index = self.function[block].insts.last().map_or(0, |last| last.index);
        (value, Inst { index, ..new_inst(Op::Const(Constant::Integer(0)), Some(value), span) })
    }

    /// A zero that is available throughout `block`, after its PHIs.
    pub fn zero(&mut self, block: BlockIdx, stands_for: Option<ValueId>, span: Span) -> ValueId {
        let key = (self.function[block].label.id, stands_for);
        if let Some(&value) = self.zeros.get(&key) {
            return value;
        }
        let (value, zero) = self.new_zero(block, stands_for, span);
        self.zeros.insert(key, value);
        self.add_at_head(block, zero);
        value
    }

    /// Adds an instruction after the block's PHIs, when the draft is finished.
    pub fn add_at_head(&mut self, block: BlockIdx, inst: Inst) {
        self.heads.entry(self.function[block].label.id).or_default().push(inst);
    }

    /// For each new name and each zero, the value that it stands for.
    pub fn former_names(&self) -> FxHashMap<ValueId, ValueId> {
        let zeros = self.synthesized.iter().filter_map(|zero| Some((zero.value, zero.stands_for?)));
        self.renamed.iter().copied().chain(zeros).collect()
    }

    /// Puts the waiting instructions in, and forgets the types of values that `before` had and this has not.
    pub fn finish(&mut self, before: &Function) {
        for block in &mut self.function.blocks {
            let Some(mut head) = self.heads.remove(&block.label.id) else { continue };
            head.sort_by_key(|inst| !inst.op.is_phi());
            let at = block.insts.iter().take_while(|inst| inst.op.is_phi()).count();
            let index = block.insts.get(at).or(block.insts.last()).map_or(0, |inst| inst.index);
            block.insts.splice(at..at, head.into_iter().map(|inst| Inst { index, ..inst }));
        }
        let types = &mut self.function.value_types;
        if !types.is_empty() {
            let mut types = std::mem::take(types);
            for &gone in mentioned_values(before).difference(&mentioned_values(&self.function)) {
                // The last entry decides how bools compare.
                if types.len() > 1 {
                    types.remove(&ValueId(gone));
                }
            }
            self.function.value_types = types;
        }
    }
}

pub fn new_inst(op: Op, dst: Option<ValueId>, span: Span) -> Inst {
    Inst {
        op,
        dst: dst.map(|id| Operand { id, span }),
        span,
        op_span: span,
        index: 0,
        line: None,
        origin: Origin::Repair,
    }
}

pub fn new_input(value: ValueId, block: BlockId, span: Span) -> PhiInput {
    PhiInput { value: Operand { id: value, span }, block: Label { id: block, span } }
}

fn mentioned_values(function: &Function) -> FxHashSet<u32> {
    let mut ids: FxHashSet<_> = function.params.iter().map(|param| param.id.0).collect();
    for (_, inst) in function.insts() {
        ids.extend(inst.dst.map(|dst| dst.id.0));
        inst.op.for_each_use(|used| ids.extend([used.id.0]));
        if let Op::Load { cell } | Op::Store { cell, .. } = inst.op {
            ids.insert(cell.node.0);
        }
    }
    ids
}
