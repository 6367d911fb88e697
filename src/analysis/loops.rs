//! The natural loops of a function, and how they nest. A loop is known by its header.

use super::{Cfg, Dominators};
use crate::mir::BlockIdx;

/// The lists are empty for a function that has no cycle, as most have not.
#[derive(Debug, Default)]
pub struct Loops {
    /// Each after those around it.
    headers: Vec<BlockIdx>,
    /// For each block, the innermost loop around it. For a header, that is the next one out.
    parents: Vec<Option<BlockIdx>>,
    /// Each block's subtree in the forest of `parents`, as a range in a preorder.
    subtrees: Vec<(u32, u32)>,
    /// For each block, the number of loops that hold it.
    depths: Vec<u32>,
    greatest_depth: u32,
    is_header: Vec<bool>,
    /// Whether a block may be on a cycle that has several entries, and so is no natural loop.
    is_tangled: Vec<bool>,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let order = cfg.reverse_postorder();
        let edges = order.iter().flat_map(|&from| cfg.successors(from).iter().map(move |&to| (from, to)));
        let retreating: Vec<_> = edges.filter(|&(from, to)| cfg.rank(to) <= cfg.rank(from)).collect();
        if retreating.is_empty() {
            return Self::default();
        }
        let count = cfg.block_count();
        let (mut is_header, mut tangle_ends) = (vec![false; count], vec![None; count]);
        for (from, to) in retreating {
            if dominators.dominates(to, from) {
                is_header[to.index()] = true;
            } else {
                tangle_ends[to.index()] = tangle_ends[to.index()].max(Some(cfg.rank(from)));
            }
        }
        let (mut is_tangled, mut end) = (vec![false; count], None);
        for &block in order {
            end = end.max(tangle_ends[block.index()]);
            is_tangled[block.index()] = end >= Some(cfg.rank(block));
        }
        let headers: Vec<_> = order.iter().copied().filter(|block| is_header[block.index()]).collect();
        let parents = nest(cfg, dominators, &headers);
        let mut depths = vec![0; count];
        for block in order.iter().map(|block| block.index()) {
            depths[block] =
                parents[block].map_or(0, |header| depths[header.index()]) + u32::from(is_header[block]);
        }
        let (subtrees, greatest_depth) =
            (subtrees(order, &parents), depths.iter().copied().max().unwrap_or(0));
        Self { subtrees, headers, parents, depths, greatest_depth, is_header, is_tangled }
    }

    pub fn headers(&self) -> &[BlockIdx] {
        &self.headers
    }

    pub fn is_header(&self, block: BlockIdx) -> bool {
        self.is_header.get(block.index()) == Some(&true)
    }

    /// The header of the smallest loop that holds `block`, which may be the block itself.
    pub fn innermost(&self, block: BlockIdx) -> Option<BlockIdx> {
        if self.is_header(block) { Some(block) } else { self.parent(block) }
    }

    /// The header of the smallest loop around `block`. For a header, that is the next one out.
    pub fn parent(&self, block: BlockIdx) -> Option<BlockIdx> {
        *self.parents.get(block.index())?
    }

    /// The number of loops that hold `block`.
    pub fn depth(&self, block: BlockIdx) -> u32 {
        self.depths.get(block.index()).copied().unwrap_or(0)
    }

    pub fn greatest_depth(&self) -> u32 {
        self.greatest_depth
    }

    pub fn contains(&self, header: BlockIdx, block: BlockIdx) -> bool {
        self.is_header(header) && {
            let (start, end) = self.subtrees[header.index()];
            (start..end).contains(&self.subtrees[block.index()].0)
        }
    }

    /// Whether `block` may run more than once in a call.
    pub fn may_repeat(&self, block: BlockIdx) -> bool {
        self.innermost(block).is_some() || self.is_tangled.get(block.index()) == Some(&true)
    }
}

/// Collects each loop backwards from its latches, inner ones first. A loop that has been collected
/// is passed in one step, as in Tarjan's "Testing Flow Graph Reducibility" (1974).
fn nest(cfg: &Cfg, dominators: &Dominators, headers: &[BlockIdx]) -> Vec<Option<BlockIdx>> {
    let mut parents = vec![None; cfg.block_count()];
    let mut outermost: Vec<_> = (0..cfg.block_count() as u32).map(BlockIdx).collect();
    for &header in headers.iter().rev() {
        let latches = cfg.predecessors(header).iter().filter(|&&from| dominators.dominates(header, from));
        let mut pending: Vec<_> = latches.copied().collect();
        while let Some(mut block) = pending.pop() {
            while outermost[block.index()] != block {
                outermost[block.index()] = outermost[outermost[block.index()].index()];
                block = outermost[block.index()];
            }
            if block != header {
                (parents[block.index()], outermost[block.index()]) = (Some(header), header);
                pending.extend(cfg.predecessors(block));
            }
        }
    }
    parents
}

/// A parent precedes its children in `order`. A block that is not in it gets a range that nothing holds.
fn subtrees(order: &[BlockIdx], parents: &[Option<BlockIdx>]) -> Vec<(u32, u32)> {
    let root = parents.len();
    let parent = |block: &BlockIdx| parents[block.index()].map_or(root, BlockIdx::index);
    let mut sizes = vec![1u32; root + 1];
    for block in order.iter().rev() {
        sizes[parent(block)] += sizes[block.index()];
    }
    let (mut next_free, mut subtrees) = (vec![0; root + 1], vec![(u32::MAX, 0); root]);
    for block in order {
        let start = next_free[parent(block)];
        next_free[parent(block)] += sizes[block.index()];
        next_free[block.index()] = start + 1;
        subtrees[block.index()] = (start, start + sizes[block.index()]);
    }
    subtrees
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const BLOCKS: u32 = 9;

    /// The blocks that can be reached from `start` by one edge or more, without going on from `end`.
    fn reached(cfg: &Cfg, start: BlockIdx, end: BlockIdx) -> Vec<BlockIdx> {
        let (mut seen, mut pending) = (Vec::new(), cfg.successors(start).to_vec());
        while let Some(block) = pending.pop() {
            if !seen.contains(&block) {
                seen.push(block);
                pending.extend(cfg.successors(block).iter().filter(|_| block != end));
            }
        }
        seen
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn loops_agree_with_their_definition(edges in prop::collection::vec((0..BLOCKS, 0..BLOCKS), 0..20)) {
            let edges: Vec<_> = edges.into_iter().map(|(from, to)| (from, BlockIdx(to))).collect();
            let cfg = Cfg::from_edges(BLOCKS as usize, BlockIdx(0), &edges);
            let dominators = Dominators::new(&cfg);
            let loops = Loops::new(&cfg, &dominators);
            for &block in cfg.reverse_postorder() {
                prop_assert!(loops.may_repeat(block) || !reached(&cfg, block, block).contains(&block));
                for &header in cfg.reverse_postorder() {
                    let is_latch = |&from: &BlockIdx| cfg.has_edge(from, header) && dominators.dominates(header, from);
                    let leads_to_latch = is_latch(&block) || reached(&cfg, block, header).iter().any(is_latch);
                    let is_within = dominators.dominates(header, block) && leads_to_latch;
                    let is_entered_anew = !is_latch(&block) && block != header
                        && !reached(&cfg, block, header).iter().any(|from| *from != header && is_latch(from));
                    prop_assert_eq!(loops.contains(header, block), is_within && !is_entered_anew);
                }
            }
        }
    }
}
