//! One way round a loop, and what its PHIs take on it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Analysis, Sources};
use crate::mir::{BinaryOp, BlockIdx, Effect, Op, Operand, Site, ValueId};

/// How many instructions are looked at to tell which variables a test reads.
const MAX_READ: usize = 128;

/// A branch on the way, and the arm that is taken.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub site: Site,
    pub cond: ValueId,
    pub outcome: bool,
    /// Whether the other arm leaves the loop.
    pub is_exit: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Way {
    /// From the header on, without those that are stepped over.
    pub blocks: Vec<BlockIdx>,
    pub tests: Vec<Test>,
    /// For each block on the way, the one before it, unless a branch was stepped over to get there.
    pub(super) came_from: FxHashMap<BlockIdx, Option<BlockIdx>>,
}

impl Way {
    pub fn header(&self) -> BlockIdx {
        self.blocks[0]
    }

    /// The input that `phi` takes on this way, followed through the PHIs of the body, with the PHI that names it.
    ///
    /// Fails with a block that the way does not say how it enters. Each `step` may refuse to go on.
    pub fn follow(
        &self,
        sources: &Sources<'_>,
        mut phi: Site,
        step: impl Fn() -> Option<()>,
    ) -> Result<(Site, Operand), BlockIdx> {
        let Analysis { function, cfg, loops, .. } = sources.analysis;
        // Each round goes to an earlier block of the way, unless the function has faults.
        for _ in 0..=self.blocks.len() {
            let Op::Phi { inputs, .. } = &function[phi].op else { break };
            let from = self.came_from.get(&phi.block).copied().flatten();
            let is_possible = |block| from.map_or(loops.contains(self.header(), block), |from| from == block);
            let mut taken = inputs
                .iter()
                .filter(|input| step().is_some() && cfg.position(input.block.id).is_some_and(is_possible));
            let first = taken.next().ok_or(phi.block)?.value;
            if from.is_none() && !taken.all(|other| sources.are_same(first.id, other.value.id)) {
                break;
            }
            step().ok_or(phi.block)?;
            let is_merge = |(site, op): &(Site, &Op)| {
                op.is_phi() && site.block != self.header() && loops.contains(self.header(), site.block)
            };
            let Some((next, _)) = sources.definition(first.id).filter(is_merge) else {
                return Ok((phi, first));
            };
            phi = next;
        }
        Err(phi.block)
    }
}

/// The values that `cond` is computed from in the loop of `header`, left operands first. Calls are not looked into.
pub fn values_read(analysis: &Analysis, header: BlockIdx, cond: ValueId) -> Vec<ValueId> {
    let (mut pending, mut seen, mut read) = (vec![cond], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        if read.len() == MAX_READ || !seen.insert(value) {
            continue;
        }
        read.push(value);
        let Some((site, op)) = analysis.definition(value) else { continue };
        let is_transparent = op.effect() == Effect::Computes || op.is_phi() && site.block != header;
        if is_transparent && analysis.loops.contains(header, site.block) {
            let first = pending.len();
            op.for_each_use(|used| pending.push(used.id));
            pending[first..].reverse();
        }
    }
    read
}

/// Those of them that are PHIs of the header.
pub fn variables_read(analysis: &Analysis, header: BlockIdx, cond: ValueId) -> impl Iterator<Item = Site> {
    let definitions =
        values_read(analysis, header, cond).into_iter().filter_map(|value| analysis.definition(value));
    definitions.filter(move |(site, op)| op.is_phi() && site.block == header).map(|(site, _)| site)
}

/// If `next` adds to one of a variable's `starts`, or takes from it: the instruction, and that operand.
pub fn step_from_start(sources: &Sources<'_>, next: ValueId, starts: &[ValueId]) -> Option<(Site, Operand)> {
    let (site, &Op::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), lhs, rhs, .. }) =
        sources.definition(next)?
    else {
        return None;
    };
    let is_start = |operand: &Operand| starts.iter().any(|&start| sources.are_same(start, operand.id));
    let operands = if op == BinaryOp::Add { &[(lhs, rhs), (rhs, lhs)][..] } else { &[(lhs, rhs)] };
    let stepped =
        operands.iter().find(|(start, step)| is_start(start) && sources.constant(step.id).is_some());
    stepped.map(|&(start, _)| (site, start))
}
