//! The later versions of a variable that a loop carries in a PHI of its header.

use rustc_hash::FxHashSet;

use super::{Analysis, Wiring};
use crate::mir::{BinaryOp, BlockIdx, Op, Site, ValueId};

/// How far back from an edge an update is sought, in blocks and in values.
const MAX_BLOCKS: usize = 64;
const MAX_VALUES: usize = 256;
/// How many values are looked at to tell what one is an update of.
const MAX_ANCESTORS: usize = 32;

impl Analysis {
    /// The values with which a header's PHI enters its loop.
    pub fn start_values(&self, phi: Site) -> Vec<ValueId> {
        let Op::Phi { inputs, .. } = &self.function[phi].op else { return Vec::new() };
        let is_outside =
            |from| self.cfg.position(from).is_some_and(|from| !self.loops.contains(phi.block, from));
        let inputs = inputs.iter().take(MAX_BLOCKS).filter(|input| is_outside(input.block.id));
        inputs.map(|input| input.value.id).collect()
    }

    /// The PHI of `header` that `value` is computed from. In `sum + i`, that of `sum`.
    pub fn updated_phi(&self, header: BlockIdx, value: ValueId) -> Option<Site> {
        let mut pending = vec![value];
        for _ in 0..MAX_ANCESTORS {
            let definition = self.definition(self.defs.origin(pending.pop()?));
            let Some((site, op)) = definition.filter(|(site, _)| self.loops.contains(header, site.block))
            else {
                continue;
            };
            if let Op::Binary { lhs, rhs, .. } = op {
                pending.extend([rhs.id, lhs.id]);
            } else if op.is_phi() {
                if site.block == header {
                    return Some(site);
                }
                // Of a PHI that heads no loop, these are all the inputs.
                pending.extend(self.start_values(site));
            }
        }
        None
    }

    /// The update that a header's PHI was most likely meant to take on the back edge from `latch`.
    pub fn update_on_edge(&self, phi: Site, wiring: &Wiring, latch: BlockIdx) -> Option<ValueId> {
        let (header, dst) = (phi.block, self.function[phi].dst?.id);
        let others =
            wiring.wired.iter().take(MAX_BLOCKS).filter(|(from, _)| self.loops.contains(header, *from));
        let others = others.map(|&(from, input)| (from, self.defs.origin(input.value.id)));
        let others: Vec<_> = others.filter(|&(_, value)| value != dst).collect();
        let shown: FxHashSet<_> = others.iter().map(|&(_, value)| value).collect();

        let passed = self.dominators.chain(latch).take(MAX_BLOCKS);
        let passed = passed.take_while(|&block| self.loops.contains(header, block));
        let values = passed.flat_map(|block| self.function.insts_in(block).rev()).take(MAX_VALUES);
        let mut plausible = None;
        for (site, inst) in values {
            let Some(value) = inst.dst.map(|dst| dst.id) else { continue };
            if shown.contains(&value) {
                return Some(value);
            }
            let is_merge = inst.op.is_phi() && site.block != header;
            if !(is_merge || matches!(inst.op, Op::Binary { .. }))
                || self.updated_phi(header, value) != Some(phi)
            {
                continue;
            }
            // With its input missing, nothing is left to read an update. Arithmetic that is read may
            // be anything, so it counts only if no other edge has passed it over.
            if self.is_unread(value) || shown.iter().any(|&other| self.is_merged_into(value, other)) {
                return Some(value);
            }
            let is_passed_over = others.iter().any(|&(from, _)| self.dominators.dominates(site.block, from));
            if !is_passed_over && !is_merge && self.is_step(site, header) {
                plausible = plausible.or(Some(value));
            }
        }
        plausible
    }

    /// Whether nothing but copies, which are not read either, reads `value`.
    pub fn is_unread(&self, value: ValueId) -> bool {
        let mut pending = vec![value];
        for _ in 0..MAX_ANCESTORS {
            let Some(value) = pending.pop() else { return true };
            for &site in self.defs.uses(value).iter().take(MAX_ANCESTORS) {
                let inst = &self.function[site];
                if !matches!(inst.op, Op::Copy { .. }) {
                    return false;
                }
                pending.extend(inst.dst.map(|dst| dst.id));
            }
        }
        false
    }

    /// Whether `merged` is a PHI with `value` among its inputs.
    fn is_merged_into(&self, value: ValueId, merged: ValueId) -> bool {
        let Some((_, Op::Phi { inputs, .. })) = self.definition(merged) else { return false };
        inputs.iter().take(MAX_ANCESTORS).any(|input| self.defs.origin(input.value.id) == value)
    }

    /// Whether the result goes to no other PHI of the header, and the operation is one that variables step by.
    fn is_step(&self, site: Site, header: BlockIdx) -> bool {
        let inst = &self.function[site];
        let mut readers = inst.dst.iter().flat_map(|dst| self.defs.uses(dst.id)).take(MAX_ANCESTORS);
        matches!(inst.op, Op::Binary { op: BinaryOp::Add | BinaryOp::Sub, .. })
            && !readers.any(|&reader| reader.block == header && self.function[reader].op.is_phi())
    }
}
