//! Parameters: their limit, and the ids of those that have none written.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::fields::Read;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Block, Function, Name, Operand, Span, Spanned, ValueId, split_arity};

/// LLVM's cost grows faster than the number of parameters, and `/N` can claim any number.
const MAX_PARAMS: usize = 4096;

pub fn check_count(name: &Spanned<Name>, count: usize) -> Read<()> {
    if count <= MAX_PARAMS {
        return Ok(());
    }
    let message = format!("this function has more than {MAX_PARAMS} parameters");
    Err(Box::new(Diagnostic::new(Code::LimitExceeded, name.span, message)))
}

/// Gives ids to the parameters at `spans`. If there are none, the `/N` of the name counts them.
pub fn bind(function: &Function, spans: &[Span]) -> Read<Vec<Operand>> {
    let name = &function.name;
    let count = if spans.is_empty() { split_arity(&name.node).1.unwrap_or(0) } else { spans.len() };
    check_count(name, count)
        .map_err(|fault| fault.note("it lists no `params`, so their number is the `/N` of its name"))?;
    let span_of = |position| spans.get(position).copied().unwrap_or(name.span);
    let ids = implicit_param_ids(&function.blocks, count).into_iter().enumerate();
    Ok(ids.map(|(position, id)| Operand { id, span: span_of(position) }).collect())
}

/// The ids of `count` parameters that have none written.
///
/// They are `0..count` if that explains every value which is used and never defined. Otherwise they
/// are the lowest such values, then ids that nothing mentions.
fn implicit_param_ids(blocks: &[Block], count: usize) -> Vec<ValueId> {
    if count == 0 {
        return Vec::new();
    }
    let insts = || blocks.iter().flat_map(|block| &block.insts);
    let defined: FxHashSet<ValueId> = insts().filter_map(|inst| Some(inst.dst?.id)).collect();
    let mut free = BTreeSet::new();
    for inst in insts() {
        inst.op.for_each_use(|used| free.extend((!defined.contains(&used.id)).then_some(used.id)));
    }
    let counted = (0..count as u32).map(ValueId);
    if free.last().is_none_or(|id| id.0 < count as u32) && !counted.clone().any(|id| defined.contains(&id)) {
        return counted.collect();
    }
    let unmentioned = (0..).map(ValueId).filter(|id| !defined.contains(id) && !free.contains(id));
    free.iter().copied().chain(unmentioned).take(count).collect()
}
