//! A new entry block, for a function whose own heads a loop and so cannot hold the loop's PHIs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, new_input, new_inst};
use crate::mir::{Block, BlockIdx, Function, Label, Op, Span, ValueId};

/// The values that a PHI of the entry block can start with: parameters, and constants that come before it.
pub fn start_values(function: &Function) -> FxHashSet<ValueId> {
    let mut definitions: FxHashMap<ValueId, usize> = FxHashMap::default();
    for dst in function.insts().filter_map(|(_, inst)| inst.dst) {
        *definitions.entry(dst.id).or_default() += 1;
    }
    let insts = &function[function.entry_block()].insts;
    let last_phi = insts.iter().rposition(|inst| inst.op.is_phi()).unwrap_or(0);
    let constants = insts[..last_phi].iter().filter(|inst| matches!(inst.op, Op::Const(_)));
    let constants = constants.filter_map(|inst| inst.dst).filter(|dst| definitions[&dst.id] == 1);
    constants.chain(function.params.iter().copied()).map(|value| value.id).collect()
}

/// Starts the function at a new first block, which jumps to the old entry block.
///
/// The PHIs there start with their first input, as in Hakorune's VM, or with zero if it has no value yet.
pub fn add(draft: &mut Draft, span: Span) {
    let available = start_values(&draft.function);
    let params: FxHashSet<_> = draft.function.params.iter().map(|param| param.id).collect();
    let (new, old) = (BlockIdx(0), BlockIdx(draft.function.entry_block().0 + 1));
    let label = draft.fresh_label(span);
    draft.function.blocks.insert(0, Block::new(label, span));
    draft.function.entry.iter_mut().for_each(|entry| entry.id = label.id);
    draft.function.recorded_entry.iter_mut().for_each(|entry| *entry = label.id);

    let mut insts = std::mem::take(&mut draft.function[old].insts);
    let mut constants = FxHashSet::default();
    for inst in &mut insts {
        let Op::Phi { inputs, .. } = &mut inst.op else { continue };
        let Some(first) = inputs.first().map(|input| input.value.id) else { continue };
        let value = match available.contains(&first) {
            true => first,
            false => draft.zero(new, inst.dst.map(|dst| dst.id), inst.op_span),
        };
        constants.extend(Some(value).filter(|value| !params.contains(value)));
        inputs.insert(0, new_input(value, label.id, inst.op_span));
    }
    let target = Label { span, ..draft.function[old].label };
    let moved = insts.extract_if(.., |inst| inst.dst.is_some_and(|dst| constants.contains(&dst.id)));
    draft.function[new].insts = moved.chain([new_inst(Op::Jump { target }, None, span)]).collect();
    draft.function[old].insts = insts;
}
