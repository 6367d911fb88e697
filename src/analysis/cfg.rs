//! The control-flow graph.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::adjacency::Adjacency;
use crate::mir::{BlockId, BlockIdx, Function};

const UNREACHABLE: u32 = u32::MAX;

/// A block's edges are those of its first terminator, and of any `catch`. A branch with equal arms is one edge.
#[derive(Debug)]
pub struct Cfg {
    pub entry: BlockIdx,
    positions: FxHashMap<BlockId, BlockIdx>,
    successors: Adjacency<BlockIdx>,
    predecessors: Adjacency<BlockIdx>,
    /// The reachable blocks in depth-first preorder, each with the block it was reached from.
    pub(super) preorder: Vec<(BlockIdx, BlockIdx)>,
    reverse_postorder: Vec<BlockIdx>,
    /// Each block's place in that order, or `UNREACHABLE`.
    ranks: Vec<u32>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let positions = function.block_positions();
        let (mut edges, mut seen_from) = (Vec::new(), vec![None; function.blocks.len()]);
        for block in function.block_indices() {
            for to in function[block].targets().filter_map(|label| positions.get(&label.id)) {
                if seen_from[to.index()].replace(block) != Some(block) {
                    edges.push((block.0, *to));
                }
            }
        }
        Self { positions, ..Self::from_edges(function.blocks.len(), function.entry_block(), &edges) }
    }

    pub(super) fn from_edges(blocks: usize, entry: BlockIdx, edges: &[(u32, BlockIdx)]) -> Self {
        let successors = Adjacency::new(blocks, edges);
        let mut reachable = vec![false; blocks];
        let (mut preorder, mut postorder) = (Vec::new(), Vec::new());
        let mut stack = Vec::new();
        if blocks > 0 {
            reachable[entry.index()] = true;
            preorder.push((entry, entry));
            stack.push((entry, successors.get(entry.index()).iter()));
        }
        while let Some((block, unvisited)) = stack.last_mut() {
            let block = *block;
            if let Some(&next) = unvisited.find(|next| !reachable[next.index()]) {
                reachable[next.index()] = true;
                preorder.push((next, block));
                stack.push((next, successors.get(next.index()).iter()));
            } else {
                postorder.push(block);
                stack.pop();
            }
        }
        postorder.reverse();
        let live_edges = edges.iter().filter(|&&(from, _)| reachable[from as usize]);
        let reversed: Vec<_> = live_edges.map(|&(from, to)| (to.0, BlockIdx(from))).collect();
        let predecessors = Adjacency::new(blocks, &reversed);
        let positions = FxHashMap::default();
        let mut ranks = vec![UNREACHABLE; blocks];
        postorder.iter().zip(0..).for_each(|(block, rank)| ranks[block.index()] = rank);
        Self { entry, positions, successors, predecessors, preorder, reverse_postorder: postorder, ranks }
    }

    pub fn block_count(&self) -> usize {
        self.ranks.len()
    }

    pub fn position(&self, id: BlockId) -> Option<BlockIdx> {
        self.positions.get(&id).copied()
    }

    pub fn successors(&self, block: BlockIdx) -> &[BlockIdx] {
        self.successors.get(block.index())
    }

    /// The reachable predecessors, in file order.
    pub fn predecessors(&self, block: BlockIdx) -> &[BlockIdx] {
        self.predecessors.get(block.index())
    }

    pub fn has_edge(&self, from: BlockIdx, to: BlockIdx) -> bool {
        self.successors(from).contains(&to)
    }

    pub fn is_reachable(&self, block: BlockIdx) -> bool {
        self.rank(block) != UNREACHABLE
    }

    /// The block's place in reverse postorder. Only an edge that closes a cycle leads to no higher rank.
    pub fn rank(&self, block: BlockIdx) -> u32 {
        self.ranks[block.index()]
    }

    /// The reachable blocks, each after all of its dominators.
    pub fn reverse_postorder(&self) -> &[BlockIdx] {
        &self.reverse_postorder
    }

    /// A shortest path from the entry to `goal` that does not pass through `avoided`.
    pub fn path_avoiding(&self, goal: BlockIdx, avoided: BlockIdx) -> Option<Vec<BlockIdx>> {
        self.path(self.entry, goal, avoided)
    }

    /// The same from `start`.
    pub fn path(&self, start: BlockIdx, goal: BlockIdx, avoided: BlockIdx) -> Option<Vec<BlockIdx>> {
        // Searching backwards visits only the blocks that can lead to the goal.
        let mut next_step = FxHashMap::from_iter([(goal, goal)]);
        let mut queue = VecDeque::from([goal]);
        while let Some(block) = queue.pop_front() {
            if block == start {
                let step = |&block: &BlockIdx| (block != goal).then(|| next_step[&block]);
                return Some(std::iter::successors(Some(block), step).collect());
            }
            for &before in self.predecessors(block).iter().filter(|&&before| before != avoided) {
                next_step.entry(before).or_insert_with(|| {
                    queue.push_back(before);
                    block
                });
            }
        }
        None
    }
}
