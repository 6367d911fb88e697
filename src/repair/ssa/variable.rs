//! Where one variable is written and read, and which of its versions each read sees.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Dominators, Frontiers};
use crate::mir::{BlockIdx, Function, Op, Site, Span, ValueId};

/// A place in a function that holds a value's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Param(usize),
    Dst(Site),
    /// By its number among the instruction's operands.
    Use(Site, usize),
}

pub struct Use {
    pub slot: Slot,
    /// For a PHI's input, the end of the predecessor.
    pub read_at: Site,
    pub span: Span,
}

/// A variable's definitions and uses in reachable code, in file order.
pub struct Mentions {
    pub variable: ValueId,
    /// The token that new instructions are blamed on: the first use.
    pub span: Span,
    pub defs: Vec<Slot>,
    pub uses: Vec<Use>,
}

impl Mentions {
    pub fn collect(function: &Function, cfg: &Cfg, variables: &[ValueId]) -> Vec<Self> {
        let numbers: FxHashMap<_, _> = variables.iter().copied().zip(0..).collect();
        let unmentioned =
            |&variable| Self { variable, span: Span::default(), defs: Vec::new(), uses: Vec::new() };
        let mut all: Vec<_> = variables.iter().map(unmentioned).collect();
        let params =
            function.params.iter().enumerate().map(|(position, param)| (param.id, Slot::Param(position)));
        let insts = || function.insts().filter(|(site, _)| cfg.is_reachable(site.block));
        for (id, slot) in
            params.chain(insts().filter_map(|(site, inst)| Some((inst.dst?.id, Slot::Dst(site)))))
        {
            numbers.get(&id).into_iter().for_each(|&variable: &usize| all[variable].defs.push(slot));
        }
        for (site, inst) in insts() {
            let mut number = 0;
            inst.op.for_each_use(|used| {
                if let Some(&variable) = numbers.get(&used.id)
                    && let Some(read_at) = read_at(cfg, site, &inst.op, number)
                {
                    all[variable].uses.push(Use { slot: Slot::Use(site, number), read_at, span: used.span });
                }
                number += 1;
            });
        }
        for mentions in &mut all {
            mentions.span = mentions.uses.first().map_or(function.name.span, |used| used.span);
        }
        all
    }
}

/// Where an operand is read. A PHI's input for an edge that is never taken is not.
fn read_at(cfg: &Cfg, site: Site, op: &Op, number: usize) -> Option<Site> {
    let Op::Phi { inputs, .. } = op else { return Some(site) };
    let from = cfg.position(inputs[number].block.id)?;
    (cfg.is_reachable(from) && cfg.has_edge(from, site.block)).then_some(end_of(from))
}

fn end_of(block: BlockIdx) -> Site {
    Site { block, position: u32::MAX }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// By its position in `Mentions::defs`.
    Def(usize),
    /// By its position in `Solution::phis`.
    Phi(usize),
    Undefined,
}

pub struct Phi {
    pub block: BlockIdx,
    /// One for each predecessor.
    pub inputs: Vec<Version>,
}

pub struct Solution {
    /// The version that each of `Mentions::uses` sees.
    pub reaching: Vec<Version>,
    pub phis: Vec<Phi>,
}

impl Solution {
    pub fn new(
        mentions: &Mentions,
        cfg: &Cfg,
        dominators: &Dominators,
        frontiers: &mut Frontiers<'_>,
    ) -> Self {
        let mut search = Search::new(mentions, dominators, frontiers);
        let reaching = mentions.uses.iter().map(|used| search.version_at(used.read_at)).collect();
        // Finding one PHI's inputs may call for more PHIs, which join the end of the list.
        let mut next = 0;
        while let Some(block) = search.phis.get(next).map(|phi| phi.block) {
            let inputs = cfg.predecessors(block).iter().map(|&from| search.version_at(end_of(from)));
            search.phis[next].inputs = inputs.collect();
            next += 1;
        }
        Self { reaching, phis: search.phis }
    }

    /// The version that keeps the variable's id: a parameter, a sole definition, or else the most used.
    pub fn heir(&self, mentions: &Mentions) -> Option<Version> {
        let param = mentions.defs.iter().rposition(|slot| matches!(slot, Slot::Param(_)));
        if param.is_some() || mentions.defs.len() < 2 {
            return param.or(mentions.defs.first().map(|_| 0)).map(Version::Def);
        }
        let mut mentioned: FxHashMap<_, usize> =
            (0..mentions.defs.len()).map(|def| (Version::Def(def), 0)).collect();
        for &version in self.reaching.iter().filter(|&&version| version != Version::Undefined) {
            *mentioned.entry(version).or_default() += 1;
        }
        mentioned
            .into_iter()
            .max_by_key(|&(version, count)| (count, Reverse(version)))
            .map(|(version, _)| version)
    }
}

/// A block that defines the variable, or may need a PHI for it.
#[derive(Default)]
struct Writer {
    /// Each definition's position in the block and in `Mentions::defs`.
    defs: Vec<(u32, usize)>,
    is_merge: bool,
    phi: Option<usize>,
}

struct Search<'a> {
    dominators: &'a Dominators,
    writers: FxHashMap<BlockIdx, Writer>,
    /// From each of these numbers on, in the dominator tree's preorder, the nearest writer above or at a block.
    nearest: Vec<(u32, Option<BlockIdx>)>,
    at_start: Version,
    phis: Vec<Phi>,
}

impl<'a> Search<'a> {
    fn new(mentions: &Mentions, dominators: &'a Dominators, frontiers: &mut Frontiers<'_>) -> Self {
        let mut writers: FxHashMap<BlockIdx, Writer> = FxHashMap::default();
        let mut at_start = Version::Undefined;
        for (def, slot) in mentions.defs.iter().enumerate() {
            match slot {
                Slot::Dst(site) => writers.entry(site.block).or_default().defs.push((site.position, def)),
                Slot::Param(_) | Slot::Use(..) => at_start = Version::Def(def),
            }
        }
        for merge in frontiers.iterated(writers.keys().copied().collect()) {
            writers.entry(merge).or_default().is_merge = true;
        }
        let nearest = nearest_above(writers.keys().copied().collect(), dominators);
        Self { dominators, writers, nearest, at_start, phis: Vec::new() }
    }

    fn version_at(&mut self, mut site: Site) -> Version {
        // Any writer has an answer for its own end, so this looks at two of them at most.
        loop {
            if let Some(writer) = self.writers.get_mut(&site.block) {
                let earlier = writer.defs.partition_point(|&(position, _)| position < site.position);
                if let Some(&(_, def)) = writer.defs[..earlier].last() {
                    return Version::Def(def);
                }
                if writer.is_merge {
                    return Version::Phi(*writer.phi.get_or_insert_with(|| {
                        self.phis.push(Phi { block: site.block, inputs: Vec::new() });
                        self.phis.len() - 1
                    }));
                }
            }
            let above = self.dominators.idom(site.block).and_then(|idom| {
                let number = self.dominators.subtree(idom).start;
                self.nearest[..self.nearest.partition_point(|&(from, _)| from <= number)].last()?.1
            });
            let Some(writer) = above else { return self.at_start };
            site = end_of(writer);
        }
    }
}

/// Cuts the dominator tree's preorder wherever the innermost of `blocks` changes.
fn nearest_above(mut blocks: Vec<BlockIdx>, dominators: &Dominators) -> Vec<(u32, Option<BlockIdx>)> {
    blocks.sort_unstable_by_key(|&block| dominators.subtree(block).start);
    let (mut cuts, mut open) = (Vec::new(), Vec::new());
    for block in blocks.into_iter().map(Some).chain([None]) {
        let start = block.map_or(u32::MAX, |block| dominators.subtree(block).start);
        while let Some(closed) = open.pop_if(|&mut above| dominators.subtree(above).end <= start) {
            cuts.push((dominators.subtree(closed).end, open.last().copied()));
        }
        cuts.push((start, block));
        open.extend(block);
    }
    cuts
}
