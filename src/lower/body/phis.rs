//! PHIs. They are made before any block is lowered, and each predecessor then gives its input.

use anyhow::{Context as _, Result};

use super::state::Body;
use crate::lower::scope::Style;
use crate::lower::value::Val;
use crate::mir::{BlockIdx, Inst, Op, PhiInput, Site};

impl<'ctx> Body<'ctx, '_> {
    /// The value of a PHI in the current block, if it has no instruction of its own.
    pub(super) fn copied_by_phi(&self, inputs: &[PhiInput]) -> Result<Option<Val<'ctx>>> {
        if !self.is_elided_phi(self.block) {
            return Ok(None);
        }
        let from = self.analysis.function[self.analysis.cfg.predecessors(self.block)[0]].label.id;
        let input = inputs.iter().find(|input| input.block.id == from).context("a PHI lacks an input")?;
        self.get(input.value).map(Some)
    }

    /// Whether a PHI only copies a value, in a style that spends no instruction on a copy.
    fn is_elided_phi(&self, block: BlockIdx) -> bool {
        self.cg.style != Style::Readable && self.analysis.cfg.predecessors(block).len() == 1
    }

    pub(super) fn create_phi(&mut self, site: Site, inst: &Inst) -> Result<()> {
        let (Op::Phi { inputs, .. }, Some(dst)) = (&inst.op, inst.dst) else { return Ok(()) };
        if self.is_elided_phi(site.block) {
            return Ok(());
        }
        let phi = self.cg.builder.build_phi(self.cg.type_of(self.kind(dst).set), &self.cg.name(dst))?;
        self.bind(dst, phi.as_basic_value());
        self.note_end(site, None);
        for input in inputs {
            let edge = &mut self.edge_inputs
                [self.analysis.cfg.position(input.block.id).context("a stale PHI input")?.index()];
            // An input may be repeated.
            if edge.last().is_none_or(|&(last, _)| last != phi) {
                edge.push((phi, input.value));
            }
        }
        Ok(())
    }

    /// Gives the successors' PHIs their inputs from this block, tagged here where they need it.
    pub(super) fn feed_phis(&self) -> Result<()> {
        let from = self.cg.builder.get_insert_block().context("no current block")?;
        for &(phi, input) in &self.edge_inputs[self.block.index()] {
            phi.add_incoming(&[(&self.cg.convert(self.get(input)?, phi.as_basic_value().get_type())?, from)]);
        }
        Ok(())
    }
}
