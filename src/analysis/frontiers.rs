//! Iterated dominance frontiers, in time that depends on their size and not on the function's.
//!
//! As in Sreedhar and Gao ("A Linear Time Algorithm for Placing φ-Nodes", 1995), the frontier of a
//! block is found among the edges that leave its subtree of the dominator tree, and no edge is used
//! twice for one variable. A tree of minima finds those edges without walking the subtree, which
//! would be quadratic in a long function with many faults.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Cfg, Dominators};
use crate::mir::BlockIdx;

const NEVER: u32 = u32::MAX;

struct Edge {
    /// The source's number in the dominator tree's preorder.
    from: u32,
    to: BlockIdx,
    /// The edge puts `to` in the frontier of the source's dominators from this depth down.
    depth: u32,
}

pub struct Frontiers<'a> {
    dominators: &'a Dominators,
    depths: Vec<u32>,
    /// Sorted by `from`, so that the edges from a subtree are a range.
    edges: Vec<Edge>,
    /// A binary heap whose leaves are the depths of `edges`, and each node the least below it.
    minima: Vec<u32>,
}

impl<'a> Frontiers<'a> {
    pub fn new(cfg: &Cfg, dominators: &'a Dominators) -> Self {
        let mut preorder = cfg.reverse_postorder().to_vec();
        preorder.sort_unstable_by_key(|&block| dominators.subtree(block).start);
        let mut depths = vec![0; cfg.block_count()];
        let mut last_sources = vec![None; cfg.block_count()];
        let (mut edges, mut path) = (Vec::new(), Vec::new());
        for block in preorder {
            path.truncate(path.partition_point(|&above| dominators.dominates(above, block)));
            depths[block.index()] = path.len() as u32;
            path.push(block);
            for &to in cfg.successors(block) {
                // An earlier edge to the same block already serves the dominators that the two share.
                let served = last_sources[to.index()].replace(block).or(dominators.idom(to));
                let shared = served
                    .map_or(0, |served| path.partition_point(|&above| dominators.dominates(above, served)));
                if shared < path.len() {
                    edges.push(Edge { from: dominators.subtree(block).start, to, depth: shared as u32 });
                }
            }
        }
        let minima = vec![NEVER; 2 * edges.len().next_power_of_two()];
        let mut frontiers = Self { dominators, depths, edges, minima };
        (0..frontiers.edges.len()).for_each(|edge| frontiers.set(edge, frontiers.edges[edge].depth));
        frontiers
    }

    /// The blocks where a variable that `pending` define could need a PHI.
    pub fn iterated(&mut self, mut pending: Vec<BlockIdx>) -> FxHashSet<BlockIdx> {
        let (mut merges, mut used) = (FxHashSet::default(), Vec::new());
        while let Some(block) = pending.pop() {
            let subtree = self.dominators.subtree(block);
            let bound = |number| self.edges.partition_point(|edge| edge.from < number);
            let within = bound(subtree.start)..bound(subtree.end);
            while let Some(edge) = self.find(1, 0..self.minima.len() / 2, &within, self.depths[block.index()])
            {
                self.set(edge, NEVER);
                used.push(edge);
                pending.extend(Some(self.edges[edge].to).filter(|&to| merges.insert(to)));
            }
        }
        used.into_iter().for_each(|edge| self.set(edge, self.edges[edge].depth));
        merges
    }

    /// An edge of `within` that counts at `depth`, under the `node` that covers the edges `covered`.
    fn find(&self, node: usize, covered: Range<usize>, within: &Range<usize>, depth: u32) -> Option<usize> {
        if self.minima[node] > depth || covered.end <= within.start || within.end <= covered.start {
            return None;
        }
        if covered.len() == 1 {
            return Some(covered.start);
        }
        let middle = covered.start.midpoint(covered.end);
        self.find(2 * node, covered.start..middle, within, depth)
            .or_else(|| self.find(2 * node + 1, middle..covered.end, within, depth))
    }

    fn set(&mut self, edge: usize, depth: u32) {
        let mut node = self.minima.len() / 2 + edge;
        self.minima[node] = depth;
        while node > 1 {
            node /= 2;
            self.minima[node] = self.minima[2 * node].min(self.minima[2 * node + 1]);
        }
    }
}
