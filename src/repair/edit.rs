//! The edits that local repairs are made of. Any number are applied in one pass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Synthesized, new_input, new_inst};
use super::entry_block;
use crate::mir::{BlockId, BlockIdx, Constant, Inst, Kinds, Op, Operand, PhiInput, Site, Span, ValueId};

/// Sites are those of the function before any of the edits.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Moves an instruction within its block. `before` may be the position past the end.
    Move {
        site: Site,
        before: u32,
    },
    Remove(Site),
    Replace(Site, Op),
    /// Makes the instruction define a synthesized zero.
    ReplaceWithZero(Site),
    Append(BlockIdx, Op),
    ReturnZero(BlockIdx),
    /// Changes or drops a PHI's input, and any exact repeats of it.
    ChangeInput {
        phi: Site,
        input: PhiInput,
        to: Option<(ValueId, BlockId)>,
    },
    /// Without a value, the input is a synthesized zero.
    AddInput {
        phi: Site,
        from: BlockIdx,
        value: Option<ValueId>,
    },
    /// See [`entry_block::add`].
    AddEntryBlock(Span),
}

/// What happens to the inputs of one PHI, by value and block.
type InputChanges = FxHashMap<(ValueId, BlockId), Option<(ValueId, BlockId)>>;

/// How the order of one block's instructions changes.
#[derive(Default)]
struct Reordering {
    taken_out: FxHashSet<u32>,
    put_before: FxHashMap<u32, Vec<u32>>,
}

pub fn apply(draft: &mut Draft, edits: impl IntoIterator<Item = Edit>) {
    let mut reorderings: FxHashMap<BlockIdx, Reordering> = FxHashMap::default();
    let mut input_changes: FxHashMap<Site, InputChanges> = FxHashMap::default();
    let mut new_entry = None;
    for edit in edits {
        match edit {
            Edit::Move { site, before } => {
                let reordering = reorderings.entry(site.block).or_default();
                if reordering.taken_out.insert(site.position) {
                    reordering.put_before.entry(before).or_default().push(site.position);
                }
            }
            Edit::Remove(site) => {
                reorderings.entry(site.block).or_default().taken_out.extend([site.position])
            }
            Edit::Replace(site, op) => inst_mut(draft, site).op = op,
            Edit::ReplaceWithZero(site) => replace_with_zero(draft, site),
            Edit::Append(block, op) => append(draft, block, op),
            Edit::ReturnZero(block) => {
                let span = draft.function[block].label.span;
                let (id, zero) = draft.new_zero(block, None, span);
                draft.function[block].insts.push(zero);
                append(draft, block, Op::Return { value: Some(Operand { id, span }) });
            }
            Edit::ChangeInput { phi, input, to } => {
                input_changes.entry(phi).or_default().insert((input.value.id, input.block.id), to);
            }
            Edit::AddInput { phi, from, value } => add_input(draft, phi, from, value),
            Edit::AddEntryBlock(span) => new_entry = new_entry.or(Some(span)),
        }
    }
    for (phi, changes) in input_changes {
        change_inputs(inst_mut(draft, phi), &changes);
    }
    for (block, reordering) in reorderings {
        reorder(&mut draft.function[block].insts, &reordering);
    }
    if let Some(span) = new_entry {
        entry_block::add(draft, span);
    }
}

fn inst_mut(draft: &mut Draft, site: Site) -> &mut Inst {
    &mut draft.function[site.block].insts[site.position as usize]
}

fn append(draft: &mut Draft, block: BlockIdx, op: Op) {
    let block = &mut draft.function[block];
    let index = block.insts.last().map_or(0, |last| last.index);
    block.insts.push(Inst { index, ..new_inst(op, None, block.label.span) });
}

fn replace_with_zero(draft: &mut Draft, site: Site) {
    let Some(value) = draft.function[site].dst.map(|dst| dst.id) else { return };
    let is_bool = draft.function.value_types.get(&value).is_some_and(|hint| hint.kind == Kinds::BOOL);
    inst_mut(draft, site).op = Op::Const(if is_bool { Constant::Bool(false) } else { Constant::Integer(0) });
    let block = draft.function[site.block].label.id;
    draft.synthesized.push(Synthesized { value, stands_for: Some(value), block });
}

fn add_input(draft: &mut Draft, phi: Site, from: BlockIdx, value: Option<ValueId>) {
    let Inst { dst, op_span, .. } = draft.function[phi];
    let value = value.unwrap_or_else(|| draft.zero(from, dst.map(|dst| dst.id), op_span));
    let input = new_input(value, draft.function[from].label.id, op_span);
    if let Op::Phi { inputs, .. } = &mut inst_mut(draft, phi).op {
        inputs.push(input);
    }
}

fn change_inputs(phi: &mut Inst, changes: &InputChanges) {
    let Op::Phi { inputs, .. } = &mut phi.op else { return };
    inputs.retain_mut(|input| match changes.get(&(input.value.id, input.block.id)) {
        None => true,
        Some(None) => false,
        Some(&Some(changed)) => {
            (input.value.id, input.block.id) = changed;
            true
        }
    });
}

fn reorder(insts: &mut Vec<Inst>, reordering: &Reordering) {
    let mut old: Vec<_> = insts.drain(..).map(Some).collect();
    for position in 0..=old.len() as u32 {
        let arrivals = reordering.put_before.get(&position).into_iter().flatten().copied();
        let staying = Some(position).filter(|position| !reordering.taken_out.contains(position));
        insts.extend(arrivals.chain(staying).filter_map(|position| old.get_mut(position as usize)?.take()));
    }
}
