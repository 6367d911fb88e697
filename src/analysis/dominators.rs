//! The dominator tree.
//!
//! This is the simple form of Lengauer and Tarjan's algorithm ("A Fast Algorithm for Finding
//! Dominators in a Flowgraph", 1979), O(E log V), with explicit stacks in place of recursion.

use super::Cfg;
use crate::mir::BlockIdx;

const NONE: u32 = u32::MAX;

/// Unreachable blocks dominate nothing and have no dominators.
#[derive(Debug)]
pub struct Dominators {
    idoms: Vec<Option<BlockIdx>>,
    /// Each block's subtree, as a range in a preorder of the tree.
    subtrees: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        let order = &cfg.preorder;
        let idom_numbers = immediate_dominators(cfg);
        // A dominator precedes what it dominates in `order`, so two sweeps lay out the tree.
        let mut sizes = vec![1u32; order.len()];
        for number in (1..order.len()).rev() {
            sizes[idom_numbers[number] as usize] += sizes[number];
        }
        let mut next_free = vec![0u32; order.len()];
        let mut idoms = vec![None; cfg.block_count()];
        let mut subtrees = vec![(NONE, 0); cfg.block_count()];
        for (number, &(block, _)) in order.iter().enumerate() {
            let mut start = 0;
            if number > 0 {
                let parent = idom_numbers[number] as usize;
                start = next_free[parent];
                next_free[parent] += sizes[number];
                idoms[block.index()] = Some(order[parent].0);
            }
            next_free[number] = start + 1;
            subtrees[block.index()] = (start, start + sizes[number]);
        }
        Self { idoms, subtrees }
    }

    pub fn idom(&self, block: BlockIdx) -> Option<BlockIdx> {
        self.idoms[block.index()]
    }

    /// Whether every path to `block` passes through `dominator`. A block dominates itself.
    pub fn dominates(&self, dominator: BlockIdx, block: BlockIdx) -> bool {
        let (start, end) = self.subtrees[dominator.index()];
        (start..end).contains(&self.subtrees[block.index()].0)
    }

    /// The numbers of the blocks that `block` dominates, in a preorder of the tree. Its own is the first.
    pub fn subtree(&self, block: BlockIdx) -> std::ops::Range<u32> {
        let (start, end) = self.subtrees[block.index()];
        start..end
    }

    /// The block and its dominators, up to the entry.
    pub fn chain(&self, block: BlockIdx) -> impl Iterator<Item = BlockIdx> {
        std::iter::successors(Some(block), |&block| self.idom(block))
    }
}

/// Each reachable block's immediate dominator. Both are given by depth-first number.
fn immediate_dominators(cfg: &Cfg) -> Vec<u32> {
    let count = cfg.preorder.len();
    let mut numbers = vec![NONE; cfg.block_count()];
    for (number, &(block, _)) in cfg.preorder.iter().enumerate() {
        numbers[block.index()] = number as u32;
    }
    let mut forest = Forest::new(count);
    let mut idoms = vec![0u32; count];
    // The blocks that wait on each semidominator, as linked lists.
    let (mut bucket_heads, mut bucket_links) = (vec![NONE; count], vec![NONE; count]);
    for (number, &(block, parent)) in cfg.preorder.iter().enumerate().skip(1).rev() {
        for predecessor in cfg.predecessors(block) {
            let best = forest.eval(numbers[predecessor.index()]);
            forest.semis[number] = forest.semis[number].min(forest.semis[best as usize]);
        }
        bucket_links[number] =
            std::mem::replace(&mut bucket_heads[forest.semis[number] as usize], number as u32);
        let parent = numbers[parent.index()];
        forest.ancestors[number] = parent;
        let mut waiting = std::mem::replace(&mut bucket_heads[parent as usize], NONE);
        while waiting != NONE {
            let best = forest.eval(waiting);
            let is_deferred = forest.semis[best as usize] < forest.semis[waiting as usize];
            idoms[waiting as usize] = if is_deferred { best } else { parent };
            waiting = bucket_links[waiting as usize];
        }
    }
    for number in 1..count {
        if idoms[number] != forest.semis[number] {
            idoms[number] = idoms[idoms[number] as usize];
        }
    }
    idoms
}

/// The part of the depth-first tree that has been processed, with path compression.
struct Forest {
    ancestors: Vec<u32>,
    semis: Vec<u32>,
    labels: Vec<u32>,
    path: Vec<u32>,
}

impl Forest {
    fn new(count: usize) -> Self {
        let identity: Vec<u32> = (0..count as u32).collect();
        Self { ancestors: vec![NONE; count], semis: identity.clone(), labels: identity, path: Vec::new() }
    }

    /// The vertex with the lowest semidominator between `vertex` and the root of its tree.
    fn eval(&mut self, vertex: u32) -> u32 {
        let mut top = vertex;
        while self.ancestors[top as usize] != NONE
            && self.ancestors[self.ancestors[top as usize] as usize] != NONE
        {
            self.path.push(top);
            top = self.ancestors[top as usize];
        }
        while let Some(step) = self.path.pop() {
            let (step, ancestor) = (step as usize, self.ancestors[step as usize] as usize);
            if self.semis[self.labels[ancestor] as usize] < self.semis[self.labels[step] as usize] {
                self.labels[step] = self.labels[ancestor];
            }
            self.ancestors[step] = self.ancestors[ancestor];
        }
        self.labels[vertex as usize]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// The definition of dominance, applied directly: is `goal` reachable without `removed`?
    fn reaches(edges: &[(u32, BlockIdx)], goal: u32, removed: Option<u32>) -> bool {
        let mut seen: Vec<u32> = if removed == Some(0) { vec![] } else { vec![0] };
        while let Some(&(_, to)) = edges
            .iter()
            .find(|(from, to)| seen.contains(from) && !seen.contains(&to.0) && Some(to.0) != removed)
        {
            seen.push(to.0);
        }
        seen.contains(&goal)
    }

    fn graphs() -> impl Strategy<Value = (u32, Vec<(u32, BlockIdx)>)> {
        (1..16u32).prop_flat_map(|blocks| {
            let edge = (0..blocks, (0..blocks).prop_map(BlockIdx));
            (Just(blocks), prop::collection::vec(edge, 0..3 * blocks as usize))
        })
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn agrees_with_brute_force((blocks, edges) in graphs()) {
            let cfg = Cfg::from_edges(blocks as usize, BlockIdx(0), &edges);
            let dominators = Dominators::new(&cfg);
            for (a, b) in (0..blocks).flat_map(|a| (0..blocks).map(move |b| (a, b))) {
                let is_reachable = reaches(&edges, b, None);
                let dominates = is_reachable && !reaches(&edges, b, Some(a));
                let (a, b) = (BlockIdx(a), BlockIdx(b));
                prop_assert_eq!(dominators.dominates(a, b), dominates);
                if is_reachable && a != b {
                    let path = cfg.path_avoiding(b, a);
                    prop_assert_eq!(path.is_none(), dominates);
                    let path = path.unwrap_or_default();
                    prop_assert!(!path.contains(&a) && path.windows(2).all(|step| cfg.has_edge(step[0], step[1])));
                }
            }
        }
    }

    #[test]
    fn a_long_chain_with_back_edges_needs_no_stack() {
        let last = 200_000;
        let edges: Vec<_> =
            (0..last).flat_map(|block| [(block, BlockIdx(block + 1)), (block, BlockIdx(1))]).collect();
        let dominators = Dominators::new(&Cfg::from_edges(last as usize + 1, BlockIdx(0), &edges));
        assert_eq!(dominators.idom(BlockIdx(last)), Some(BlockIdx(last - 1)));
    }
}
