//! Decides which ids of one version of a function are which of the other.
//!
//! Any pairing gives a true diff, since each id has at most one partner. A good one gives a short diff.

use std::cmp::Reverse;
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::listing::{Id, Listing};
use crate::analysis::Folded;
use crate::mir::{BlockId, Inst, Op, ValueId};

/// A line other than a leading PHI. Without an instruction, it is the heading of its block.
#[derive(Clone, Copy)]
struct Line<'a> {
    block: BlockId,
    inst: Option<&'a Inst>,
}

struct Pairing<'a> {
    old: &'a Listing<'a>,
    new: &'a Listing<'a>,
    partners: FxHashMap<Id, Id>,
    taken: FxHashSet<Id>,
    /// Pairs of values whose operands have yet to be paired.
    pending: Vec<(ValueId, ValueId)>,
}

/// For each id of `old` that has a partner, that of `new`.
pub fn partners(old: &Listing<'_>, new: &Listing<'_>, deadline: Instant) -> FxHashMap<Id, Id> {
    let (partners, taken, pending) = Default::default();
    let mut pairing = Pairing { old, new, partners, taken, pending };
    let params = old.analysis.function.params.iter().zip(&new.analysis.function.params);
    params.for_each(|(a, b)| pairing.pair(Id::Value(a.id), Id::Value(b.id)));

    let aligned = align(old, new, deadline);
    pairing.pair_blocks(&aligned);
    let insts = || aligned.iter().filter_map(|(a, b)| a.inst.zip(b.inst));
    for (a, b) in insts().filter_map(|(a, b)| a.dst.zip(b.dst)) {
        pairing.pair(Id::Value(a.id), Id::Value(b.id));
    }
    // What is read at the same place is the same value, even if it is now computed otherwise.
    insts().for_each(|(a, b)| pairing.pair_mentions(a, b));
    pairing.follow_operands();
    pairing.pair_leftovers();
    pairing.partners
}

/// The lines that are alike but for their ids. Those whose operands are alike too go first.
fn align<'a>(old: &Listing<'a>, new: &Listing<'a>, deadline: Instant) -> Vec<(Line<'a>, Line<'a>)> {
    let [(old, old_shallow, old_deep), (new, new_shallow, new_deep)] = [old, new].map(|listing| {
        let mut lines = Vec::new();
        for block in &listing.blocks {
            let insts = std::iter::once(None).chain(block.rest.iter().copied().map(Some));
            lines.extend(insts.map(|inst| Line { block: block.id, inst }));
        }
        let shallow: Vec<_> = lines.iter().map(|line| shape(listing, line.inst, |_| String::new())).collect();
        let digests = lines
            .iter()
            .zip(&shallow)
            .filter_map(|(line, shape)| Some((Id::Value(line.inst?.dst?.id), digest(shape))));
        let digests: FxHashMap<_, _> = digests.collect();
        let name = |id| digests.get(&id).map(u64::to_string).unwrap_or_default();
        let deep: Vec<_> = lines.iter().map(|line| digest(&shape(listing, line.inst, name))).collect();
        (lines, shallow, deep)
    });
    let mut pairs = Vec::new();
    for run in capture_diff_slices_deadline(Algorithm::Patience, &old_deep, &new_deep, Some(deadline)) {
        let (tag, a, b) = run.as_tag_tuple();
        if tag == DiffTag::Equal {
            pairs.extend(a.zip(b));
            continue;
        }
        let (left, right) = (&old_shallow[a.clone()], &new_shallow[b.clone()]);
        let runs = capture_diff_slices_deadline(Algorithm::Myers, left, right, Some(deadline));
        let equal = runs.iter().filter(|run| run.tag() == DiffTag::Equal);
        pairs.extend(
            equal
                .flat_map(|run| run.old_range().zip(run.new_range()))
                .map(|(i, j)| (a.start + i, b.start + j)),
        );
    }
    pairs.into_iter().map(|(a, b)| (old[a], new[b])).collect()
}

fn shape(listing: &Listing<'_>, inst: Option<&Inst>, name: impl FnMut(Id) -> String) -> String {
    inst.map_or(
        String::new(),
        |inst| if inst.op.is_phi() { "phi".to_owned() } else { listing.sketch(inst, name) },
    )
}

fn digest(text: &str) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

impl Pairing<'_> {
    /// Does nothing if either has a partner.
    fn pair(&mut self, old: Id, new: Id) {
        let is_like = std::mem::discriminant(&old) == std::mem::discriminant(&new);
        if is_like && !self.partners.contains_key(&old) && self.taken.insert(new) {
            self.partners.insert(old, new);
            if let (Id::Value(old), Id::Value(new)) = (old, new) {
                self.pending.push((old, new));
            }
        }
    }

    /// Each block goes with the one that it shares the most lines with.
    fn pair_blocks(&mut self, aligned: &[(Line<'_>, Line<'_>)]) {
        if let (Some(old), Some(new)) = (self.old.blocks.first(), self.new.blocks.first()) {
            self.pair(Id::Block(old.id), Id::Block(new.id));
        }
        // Headings and jumps all look alike, so they say little.
        let weight = |line: &Line<'_>| {
            if line.inst.is_none_or(|inst| matches!(inst.op, Op::Jump { .. })) { 1 } else { 3 }
        };
        let runs = aligned.chunk_by(|(a, b), (c, d)| (a.block, b.block) == (c.block, d.block));
        let mut votes: Vec<(u32, _)> =
            runs.map(|run| (run.iter().map(|(line, _)| weight(line)).sum(), run[0])).collect();
        votes.sort_by_key(|&(weight, _)| Reverse(weight));
        for (_, (old, new)) in votes {
            self.pair(Id::Block(old.block), Id::Block(new.block));
        }
    }

    fn pair_mentions(&mut self, old: &Inst, new: &Inst) {
        let (Op::Phi { inputs: old, .. }, Op::Phi { inputs: new, .. }) = (&old.op, &new.op) else {
            if std::mem::discriminant(&old.op) == std::mem::discriminant(&new.op) {
                self.old
                    .ids(old)
                    .into_iter()
                    .zip(self.new.ids(new))
                    .for_each(|(old, new)| self.pair(old, new));
            }
            return;
        };
        // The blocks that have no partner yet, such as those that do not exist, go by their order.
        let strangers =
            old.iter().map(|input| Id::Block(input.block.id)).filter(|id| !self.partners.contains_key(id));
        let others = new.iter().map(|input| Id::Block(input.block.id)).filter(|id| !self.taken.contains(id));
        Vec::from_iter(strangers.zip(others)).into_iter().for_each(|(old, new)| self.pair(old, new));
        let mut by_edge: FxHashMap<_, Vec<_>> = FxHashMap::default();
        new.iter()
            .rev()
            .for_each(|input| by_edge.entry(Id::Block(input.block.id)).or_default().push(input.value));
        for input in old {
            let other =
                self.partners.get(&Id::Block(input.block.id)).and_then(|edge| by_edge.get_mut(edge)?.pop());
            if let (Folded::Value(old), Some(Folded::Value(new))) =
                (self.old.fold.operand(input.value), other.map(|other| self.new.fold.operand(other)))
            {
                self.pair(Id::Value(old), Id::Value(new));
            }
        }
    }

    fn follow_operands(&mut self) {
        let definition = |listing: &Listing<'_>, value| listing.analysis.defs.get(value)?.site();
        while let Some((old, new)) = self.pending.pop() {
            if let (Some(old), Some(new)) = (definition(self.old, old), definition(self.new, new)) {
                self.pair_mentions(&self.old.analysis.function[old], &self.new.analysis.function[new]);
            }
        }
    }

    /// In blocks that are partners, pairs the values that nothing has led to: unread ones, and those that moved.
    fn pair_leftovers(&mut self) {
        let (old, new) = (self.old, self.new);
        let new_blocks: FxHashMap<_, _> =
            new.blocks.iter().map(|block| (Id::Block(block.id), block)).collect();
        for block in &old.blocks {
            let Some(other) = self.partners.get(&Id::Block(block.id)).and_then(|id| new_blocks.get(id))
            else {
                continue;
            };
            let name = |id: Option<&Id>| format!("{id:?}");
            let mut free: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for inst in other.phis.iter().chain(&other.rest).rev() {
                if let Some(dst) =
                    inst.dst.map(|dst| Id::Value(dst.id)).filter(|dst| !self.taken.contains(dst))
                {
                    let text =
                        new.sorted_text(inst, |id| name(self.taken.get(&id)), |id| self.taken.get(&id));
                    free.entry(text).or_default().push(dst);
                }
            }
            let mut pairs = Vec::new();
            for inst in block.phis.iter().chain(&block.rest) {
                if let Some(dst) =
                    inst.dst.map(|dst| Id::Value(dst.id)).filter(|dst| !self.partners.contains_key(dst))
                {
                    let text =
                        old.sorted_text(inst, |id| name(self.partners.get(&id)), |id| self.partners.get(&id));
                    pairs.extend(free.get_mut(&text).and_then(Vec::pop).map(|other| (dst, other)));
                }
            }
            pairs.into_iter().for_each(|(old, new)| self.pair(old, new));
            self.follow_operands();
        }
    }
}
