//! The instructions that end a block.

use anyhow::{Context as _, Result};
use inkwell::basic_block::BasicBlock;

use super::state::Body;
use crate::mir::{Inst, Label, Op, Site};

impl<'ctx> Body<'ctx, '_> {
    pub(super) fn lower_control(&mut self, site: Site, inst: &Inst) -> Result<()> {
        let (builder, block) = (&self.cg.builder, &self.analysis.function[self.block]);
        if let Some(what) = inst.op.unsupported() {
            self.cg.fail(&format!("a {what} is not supported"), self.at())?;
        }
        if block.insts.iter().any(|inst| matches!(inst.op, Op::Catch { .. })) {
            self.reach_handlers()?;
        } else if let Op::Jump { target } = inst.op {
            self.jump(target)?;
        } else if let Op::Branch { cond, then_block, else_block } = inst.op {
            // Even when both arms agree, a condition that is no truth value stops the program.
            let cond = self.truth(cond, "ny.truthy")?;
            if then_block.id == else_block.id {
                self.jump(then_block)?;
            } else {
                self.feed_phis()?;
                builder.build_conditional_branch(cond, self.target(then_block)?, self.target(else_block)?)?;
            }
        } else if let Op::Return { value } = inst.op {
            let value = value.map_or(Ok(self.cg.null()), |value| self.get(value))?;
            self.leave_frame()?;
            builder.build_return(Some(&self.cg.coerce(value, self.result)?.llvm))?;
        } else {
            builder.build_unreachable()?;
        }
        self.note_end(site, None);
        Ok(())
    }

    /// A `catch` has stopped the program, but LLVM needs every edge that a PHI may name.
    fn reach_handlers(&self) -> Result<()> {
        self.feed_phis()?;
        let number = |number| self.cg.context.i32_type().const_int(number, false);
        let successors = self.analysis.cfg.successors(self.block).iter().zip(0..);
        let cases: Vec<_> =
            successors.map(|(to, case)| (number(case), self.lowered.blocks[to.index()])).collect();
        let (&(case, first), others) = cases.split_first().context("a `catch` without a handler")?;
        self.cg.builder.build_switch(case, first, others)?;
        Ok(())
    }

    fn target(&self, label: Label) -> Result<BasicBlock<'ctx>> {
        Ok(self.lowered.blocks[self.analysis.cfg.position(label.id).context("an unknown block")?.index()])
    }

    fn jump(&self, target: Label) -> Result<()> {
        self.feed_phis()?;
        self.cg.builder.build_unconditional_branch(self.target(target)?)?;
        Ok(())
    }
}
