//! The variable that each of the compiler's values is a version of, read off the paired steps.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::align::Alignment;
use super::outline::Outline;
use super::step::Look;
use crate::mir::{Function, Name, Op, ValueId};

pub type Variables = FxHashMap<ValueId, Name>;

/// The reference's own names, and for each result that a statement assigns, the variable that takes it.
pub fn assigned(reference: &Function) -> Variables {
    let mut names: Variables =
        reference.variables.iter().map(|(&value, name)| (value, name.clone())).collect();
    for (_, inst) in reference.insts() {
        if let Op::Copy { src } = inst.op
            && let Some(name) = inst.dst.and_then(|dst| reference.variables.get(&dst.id))
        {
            names.entry(src.id).or_insert_with(|| name.clone());
        }
    }
    names
}

pub fn infer(
    ours: &Outline<'_>,
    theirs: &Outline<'_>,
    assigned: &Variables,
    alignment: &Alignment<'_>,
) -> Variables {
    let mut names = Variables::default();
    let params = ours.function.params.iter().rev().zip(theirs.function.params.iter().rev());
    names.extend(params.filter_map(|(ours, theirs)| Some((ours.id, assigned.get(&theirs.id)?.clone()))));
    let (mut votes, mut reads) = (BTreeMap::<ValueId, BTreeMap<&Name, u32>>::new(), Vec::new());
    for (step, other) in alignment.pairs() {
        let weight = if alignment.is_unmistakable(other) { 4 } else { 1 };
        let mut vote = |merge, name| *votes.entry(merge).or_default().entry(name).or_default() += weight;
        if let Some((dst, name)) = step.dst.zip(other.dst.and_then(|dst| assigned.get(&dst))) {
            names.insert(dst, name.clone());
            merges_of(ours, dst).into_iter().for_each(|merge| vote(merge, name));
        }
        for (input, read) in step.inputs_with(other) {
            let Some(name) = theirs.function.variables.get(&read.operand.id) else { continue };
            reads.push((input.operand.id, name));
            if input.look == Look::Merge {
                // A read outweighs an update, which may be on its way to another variable.
                (0..2).for_each(|_| vote(input.root, name));
            }
        }
    }
    for (merge, votes) in votes {
        names
            .extend(votes.into_iter().max_by_key(|&(_, count)| count).map(|(name, _)| (merge, name.clone())));
    }
    for (value, name) in reads {
        names.entry(value).or_insert_with(|| name.clone());
    }
    spread(ours, &mut names);
    names
}

/// The values that an op may hand on unchanged.
fn sources(op: &Op) -> Vec<ValueId> {
    let mut sources = Vec::new();
    if let Op::Select { then_value, else_value, .. } = op {
        sources.extend([then_value.id, else_value.id]);
    } else if let Op::Copy { .. } | Op::Phi { .. } = op {
        op.for_each_use(|source| sources.push(source.id));
    }
    sources
}

/// The first PHIs that `value` reaches, and that have something else to give too.
fn merges_of(outline: &Outline<'_>, value: ValueId) -> Vec<ValueId> {
    const MOST_FOLLOWED: usize = 16;
    let (mut reached, mut next) = (vec![value], 0);
    while let Some(&passed) = reached.get(next) {
        if outline.root(passed) == outline.root(value) {
            let readers =
                outline.defs.uses(passed).iter().take(MOST_FOLLOWED).map(|&site| &outline.function[site]);
            let handed = readers
                .filter(|inst| matches!(inst.op, Op::Copy { .. } | Op::Phi { .. } | Op::Select { .. }));
            let new: Vec<_> =
                handed.filter_map(|inst| Some(inst.dst?.id)).filter(|dst| !reached.contains(dst)).collect();
            reached.extend(new.into_iter().take(MOST_FOLLOWED.saturating_sub(reached.len())));
        }
        next += 1;
    }
    reached.retain(|&merge| outline.root(merge) != outline.root(value));
    reached
}

/// Names what flows into a named value, the nearest first; and then what only flows out of one.
fn spread(outline: &Outline<'_>, names: &mut Variables) {
    let named = outline.insts().filter_map(|(_, inst)| inst.dst).filter(|dst| names.contains_key(&dst.id));
    let mut queue: VecDeque<_> = named.map(|dst| dst.id).collect();
    while let Some(value) = queue.pop_front() {
        for source in outline.definition(value).map(|(_, op)| sources(op)).unwrap_or_default() {
            if !names.contains_key(&source) {
                names.insert(source, names[&value].clone());
                queue.push_back(source);
            }
        }
    }
    for (_, inst) in outline.insts() {
        if let Some(dst) = inst.dst.filter(|dst| !names.contains_key(&dst.id))
            && let Some(name) = sources(&inst.op).iter().find_map(|source| names.get(source))
            && outline.root(dst.id) != dst.id
        {
            names.insert(dst.id, name.clone());
        }
    }
}
