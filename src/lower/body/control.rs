//! Jumps, branches, returns and `while`.

use anyhow::{Context as _, Result};
use inkwell::basic_block::BasicBlock;

use super::Body;
use crate::mir::{Inst, Label, Op, Site};

impl<'ctx> Body<'ctx, '_> {
    pub(super) fn lower_control(&mut self, site: Site, inst: &Inst) -> Result<()> {
        let builder = &self.cg.builder;
        let mut next = None;
        match inst.op {
            Op::Jump { target } => self.jump(target)?,
            Op::Branch { cond, then_block, else_block } => {
                // Even when both arms agree, a condition that is no truth value stops the program.
                let cond = self.truth(cond, "ny.truthy")?;
                if then_block.id == else_block.id {
                    self.jump(then_block)?;
                } else {
                    self.feed_phis()?;
                    builder.build_conditional_branch(
                        cond,
                        self.target(then_block)?,
                        self.target(else_block)?,
                    )?;
                }
            }
            Op::Return { value } => {
                let value = value.map_or(Ok(self.cg.null()), |value| self.get(value))?;
                builder.build_return(Some(&self.cg.coerce(value, self.result)?.llvm))?;
                next = (inst.depth > 0).then(|| self.continuation("returned")).transpose()?;
            }
            Op::While { cond } => {
                let (exit, body, test) =
                    (self.continuation("done")?, self.continuation("do")?, self.continuation("while")?);
                builder.build_unconditional_branch(test)?;
                self.note_end(site, None);
                builder.position_at_end(test);
                builder.build_conditional_branch(self.truth(cond, "ny.truthy")?, body, exit)?;
                self.loops.push((test, exit));
                next = Some(body);
            }
            _ => {
                let (test, exit) = self.loops.pop().context("the end of a `while` that never began")?;
                builder.build_unconditional_branch(test)?;
                next = Some(exit);
            }
        }
        self.note_end(site, None);
        next.inspect(|&next| builder.position_at_end(next));
        Ok(())
    }

    /// A further LLVM block for the current MIR block, placed directly after the current one.
    fn continuation(&self, suffix: &str) -> Result<BasicBlock<'ctx>> {
        let current = self.cg.builder.get_insert_block().context("no current block")?;
        let name = format!("{}.{suffix}", self.analysis.function[self.block].label);
        Ok(self.cg.context.insert_basic_block_after(current, &name))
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
