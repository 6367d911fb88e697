//! Pairs the steps of two functions: the best pairs that keep their order, and then those that do not.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Outline;
use super::step::{Input, Look, Shape, Step};
use super::variables::Variables;
use crate::mir::Op;

/// A step is tried against this many of its shape, on each side of where it is expected.
const REACH: usize = 16;
/// How much better a pair must be than one that keeps the order.
const WORTH_A_MOVE: i32 = 5;

pub struct Alignment<'a> {
    ours: &'a Outline<'a>,
    theirs: &'a Outline<'a>,
    /// The positions of the reference's steps.
    by_shape: FxHashMap<Shape, Vec<usize>>,
    /// Pairs that rise on both sides.
    chain: Vec<(usize, usize)>,
    /// For each of our steps, the reference's. The compiler repeats some, so several may have the same.
    partners: Vec<Option<usize>>,
    /// The digests that only one step of the reference has.
    unique: FxHashMap<u64, usize>,
}

/// What is known of the variables of both sides.
#[derive(Clone, Copy)]
struct Names<'a> {
    ours: &'a Variables,
    theirs: &'a Variables,
}

impl<'a> Alignment<'a> {
    pub fn new(ours: &'a Outline<'a>, theirs: &'a Outline<'a>) -> Self {
        let (mut by_shape, mut by_digest) = <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
        for (position, step) in theirs.steps.iter().enumerate() {
            by_shape.entry(step.shape).or_default().push(position);
            by_digest.entry(step.digest).or_default().extend(step.is_operation().then_some(position));
        }
        let unique = by_digest.into_iter().filter(|(_, all)| all.len() == 1);
        let unique: FxHashMap<_, _> = unique.map(|(digest, all)| (digest, all[0])).collect();
        let anchors =
            ours.steps.iter().map(|step| Vec::from_iter(unique.get(&step.digest).map(|&other| (other, 1))));
        let (chain, partners) = (heaviest_chain(anchors), vec![None; ours.steps.len()]);
        let mut alignment = Self { ours, theirs, by_shape, chain, partners, unique };
        alignment.refine(&Variables::default(), &Variables::default());
        alignment
    }

    /// Pairs anew, in the light of the last pairs and of the variables that values hold.
    pub fn refine(&mut self, ours: &Variables, theirs: &Variables) {
        let names = Names { ours, theirs };
        let candidates: Vec<_> = (0..self.partners.len()).map(|step| self.candidates(step, names)).collect();
        self.chain = heaviest_chain(candidates.iter().cloned());
        self.partners.fill(None);
        self.chain.iter().for_each(|&(step, other)| self.partners[step] = Some(other));
        let mut taken: FxHashSet<_> = self.chain.iter().map(|&(_, other)| other).collect();
        for (position, step) in self.ours.steps.iter().enumerate().filter(|(_, step)| step.is_operation()) {
            let (expected, present) = (self.expected(position), self.partners[position]);
            let is_repeat =
                |other: usize| present.is_none() && self.theirs.steps[other].digest == step.digest;
            let open = candidates[position]
                .iter()
                .filter(|&&(other, _)| !taken.contains(&other) || is_repeat(other));
            let score = |other: usize| self.score(step, &self.theirs.steps[other], names);
            let rated = open.map(|&(other, _)| {
                (score(other), !taken.contains(&other), Reverse(other.abs_diff(expected)), other)
            });
            if let Some((best, .., other)) = rated.max()
                && present.is_none_or(|present| best >= score(present) + WORTH_A_MOVE)
            {
                present.inspect(|present| _ = taken.remove(present));
                taken.insert(other);
                self.partners[position] = Some(other);
            }
        }
        self.follow_operands();
    }

    /// An operand that is computed for one reader alone is the one that the reader's partner has.
    fn follow_operands(&mut self) {
        let mut readers = FxHashMap::<_, u32>::default();
        for (_, inst) in self.ours.insts().filter(|(_, inst)| !matches!(inst.op, Op::Copy { .. })) {
            inst.op.for_each_use(|used| *readers.entry(self.ours.root(used.id)).or_default() += 1);
        }
        for (position, step) in self.ours.steps.iter().enumerate().rev() {
            let Some(other) = self.partners[position] else { continue };
            for (ours, theirs) in step.inputs_with(&self.theirs.steps[other]) {
                if let Look::Result { step: operand, digest, .. } = ours.look
                    && let Look::Result { step: its_operand, digest: its_digest, .. } = theirs.look
                    && digest == its_digest
                    && readers.get(&ours.root) == Some(&1)
                {
                    self.partners[operand] = Some(its_operand);
                }
            }
        }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&'a Step, &'a Step)> {
        let pairs = self.ours.steps.iter().zip(&self.partners);
        pairs.filter_map(|(step, other)| Some((step, &self.theirs.steps[(*other)?])))
    }

    /// Whether no other step of the reference looks like this one of its steps.
    pub fn is_unmistakable(&self, step: &Step) -> bool {
        self.unique.contains_key(&step.digest)
    }

    /// The pairs that our `position` lies between. The first is just past its pair, on both sides.
    pub fn between(&self, position: usize) -> [(usize, usize); 2] {
        let (before, after) = self.chain.split_at(self.chain.partition_point(|&(step, _)| step < position));
        let end = (self.ours.steps.len(), self.theirs.steps.len());
        [
            before.last().map_or((0, 0), |&(step, other)| (step + 1, other + 1)),
            after.first().copied().unwrap_or(end),
        ]
    }

    fn expected(&self, position: usize) -> usize {
        let [from, to] = self.between(position);
        if position == to.0 { to.1 } else { from.1 + (position - from.0) * (to.1 - from.1) / (to.0 - from.0) }
    }

    fn candidates(&self, position: usize, names: Names<'_>) -> Vec<(usize, i32)> {
        let step = &self.ours.steps[position];
        let alike = self.by_shape.get(&step.shape).map_or(&[][..], Vec::as_slice);
        let expected = self.expected(position);
        let middle = alike.partition_point(|&other| other < expected);
        let near =
            alike[middle.saturating_sub(REACH)..].iter().take(2 * REACH).chain(self.unique.get(&step.digest));
        let scored = near.map(|&other| (other, self.score(step, &self.theirs.steps[other], names)));
        scored.filter(|&(_, score)| score > 0).collect()
    }

    /// Any two operations of one shape may be partners, since either operand may be miswired.
    fn score(&self, step: &Step, other: &Step, names: Names<'_>) -> i32 {
        let inputs: i32 =
            step.inputs_with(other).map(|(ours, theirs)| self.likeness(ours, theirs, names)).sum();
        let target = step.dst.and_then(|dst| names.ours.get(&dst));
        let has_same_target = target.is_some() && target == other.dst.and_then(|dst| names.theirs.get(&dst));
        match step.shape {
            Shape::Operation(_) => {
                let test = |op: &Op| if let Op::Compare { op, .. } = op { Some(*op) } else { None };
                let is_negated =
                    test(&self.ours.function[step.site].op) != test(&self.theirs.function[other.site].op);
                (4 + inputs + i32::from(step.depth == other.depth) - i32::from(is_negated)).max(1)
            }
            Shape::Constant(_) => 3 * i32::from(has_same_target),
            Shape::Move => {
                let source = names.ours.get(&step.inputs[0].root);
                let read = self.theirs.function.variables.get(&other.inputs[0].operand.id);
                3 * i32::from(has_same_target && source.is_some() && source == read && source != target)
            }
        }
    }

    fn likeness(&self, ours: &Input, theirs: &Input, names: Names<'_>) -> i32 {
        let read = self.theirs.function.variables.get(&theirs.operand.id);
        match (ours.look, theirs.look) {
            (Look::Constant(a), Look::Constant(b)) if a != b && read.is_none() => -5,
            (
                Look::Result { step, shape, digest },
                Look::Result { step: other, shape: its_shape, digest: its_digest },
            ) => {
                let is_partner = self.partners[step] == Some(other);
                i32::from(shape == its_shape)
                    + 2 * i32::from(digest == its_digest)
                    + 3 * i32::from(is_partner)
            }
            (Look::Merge, Look::Merge) => match (names.ours.get(&ours.root), read) {
                (Some(name), Some(read)) if name == read || Some(name) == names.theirs.get(&theirs.root) => 5,
                (Some(_), Some(_)) => -3,
                _ => 1,
            },
            (a, b) if a == b => 3,
            // A variable that has lost its PHI is still that variable.
            _ if read.is_some() && read == names.ours.get(&ours.root) => 2,
            _ => -1,
        }
    }
}

/// Given each position's candidates and their weights, the pairs of greatest weight that rise on both sides.
fn heaviest_chain(candidates: impl Iterator<Item = Vec<(usize, i32)>>) -> Vec<(usize, usize)> {
    // For each end, the heaviest chain so far that stops there. A later end is kept only if it is heavier.
    let mut ends = BTreeMap::<usize, (i64, usize)>::new();
    let mut links = Vec::new();
    for (position, mut candidates) in candidates.enumerate() {
        candidates.sort_unstable_by_key(|&(other, _)| Reverse(other));
        for (other, weight) in candidates {
            let before = ends.range(..other).next_back().map(|(_, &end)| end);
            let total = before.map_or(0, |(total, _)| total) + i64::from(weight);
            if ends.range(..=other).next_back().is_some_and(|(_, &(rival, _))| rival >= total) {
                continue;
            }
            while let Some((&outdone, _)) = ends.range(other..).next().filter(|(_, end)| end.0 <= total) {
                ends.remove(&outdone);
            }
            ends.insert(other, (total, links.len()));
            links.push(((position, other), before.map(|(_, link)| link)));
        }
    }
    let last = ends.values().next_back().map(|&(_, link)| link);
    let mut chain: Vec<_> =
        std::iter::successors(last, |&link| links[link].1).map(|link| links[link].0).collect();
    chain.reverse();
    chain
}
