//! A call in progress, and what can be read of it between steps.

use super::code::{Code, Step};
use super::value::Value;
use crate::analysis::Analysis;
use crate::mir::{BlockId, BlockIdx, Inst, Operand, Site, ValueId};

/// How many of the blocks that a call has entered are remembered.
const RECENT_BLOCKS: usize = 8;

#[derive(Clone)]
pub struct Frame<'a> {
    pub code: &'a Code<'a>,
    /// The step that comes next, or that has not finished: a call, or one that has failed.
    pub at: usize,
    /// Where its values begin among those of all frames.
    pub base: usize,
    /// A ring of the last blocks entered, and how many there have been.
    recent: [BlockIdx; RECENT_BLOCKS],
    entered: usize,
}

impl<'a> Frame<'a> {
    pub fn new(code: &'a Code<'a>, base: usize) -> Self {
        Self { code, at: code.first, base, recent: [code.analysis.cfg.entry; RECENT_BLOCKS], entered: 1 }
    }

    pub fn step(&self) -> &'a Step<'a> {
        &self.code.steps[self.at]
    }

    pub fn remember(&mut self, block: BlockIdx) {
        self.recent[self.entered % RECENT_BLOCKS] = block;
        self.entered += 1;
    }

    /// The last blocks entered, in order, and how many were entered before those.
    pub fn recent_blocks(&self) -> (Vec<BlockId>, usize) {
        let (earlier, blocks) =
            (self.entered.saturating_sub(RECENT_BLOCKS), &self.code.analysis.function.blocks);
        let recent =
            (earlier..self.entered).filter_map(|turn| blocks.get(self.recent[turn % RECENT_BLOCKS].index()));
        (recent.map(|block| block.label.id).collect(), earlier)
    }
}

/// A call, with the values that it has defined so far.
#[derive(Clone, Copy)]
pub struct FrameView<'m, 'a> {
    pub(super) frame: &'m Frame<'a>,
    pub(super) slots: &'m [Option<Value>],
}

impl<'m, 'a> FrameView<'m, 'a> {
    /// The function's position in the module.
    pub fn function(self) -> usize {
        self.frame.code.position
    }

    pub fn analysis(self) -> &'a Analysis {
        self.frame.code.analysis
    }

    /// The instruction that comes next, or that has not finished. It is past the end of a block that
    /// has no terminator.
    pub fn site(self) -> Site {
        self.frame.step().site
    }

    pub fn inst(self) -> Option<&'a Inst> {
        self.frame.code.inst(self.site())
    }

    pub fn value(self, id: ValueId) -> Option<&'m Value> {
        self.slots[self.frame.code.slot(id) as usize].as_ref()
    }

    /// Those operands of that instruction which have a value.
    pub fn operands(self) -> Vec<(Operand, &'m Value)> {
        let mut operands = Vec::new();
        if let Some(inst) = self.inst() {
            inst.op.for_each_use(|&used| operands.extend(self.value(used.id).map(|value| (used, value))));
        }
        operands
    }

    /// The instruction that has just finished, after `Event::Ran` or `Event::Returned`, and its result.
    pub fn finished(self) -> (Site, &'m Value) {
        let step = &self.frame.code.steps[self.frame.at - 1];
        (step.site, self.slots[step.dst as usize].as_ref().unwrap_or(&Value::Null))
    }
}
