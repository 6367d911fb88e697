//! A call in progress, and what it can tell about a program that has stopped.

use super::code::{Code, Step};
use super::fault::Scene;
use super::stop::{Cause, Halt, Stop};
use super::value::Value;
use crate::mir::{BlockIdx, Site};

/// How many of the blocks that a call has entered are remembered.
const RECENT_BLOCKS: usize = 8;

pub struct Frame<'a> {
    pub code: &'a Code<'a>,
    /// The step after the one that is being executed.
    pub next: usize,
    /// Where its values begin among those of all frames.
    pub base: usize,
    /// A ring of the last blocks entered, and how many there have been.
    recent: [BlockIdx; RECENT_BLOCKS],
    entered: usize,
}

impl<'a> Frame<'a> {
    pub fn new(code: &'a Code<'a>, base: usize) -> Self {
        let entry = code.analysis.cfg.entry;
        let next = code.starts.get(entry.index()).copied().unwrap_or_default();
        Self { code, next, base, recent: [entry; RECENT_BLOCKS], entered: 1 }
    }

    pub fn current(&self) -> &'a Step<'a> {
        &self.code.steps[self.next - 1]
    }

    pub fn remember(&mut self, block: BlockIdx) {
        self.recent[self.entered % RECENT_BLOCKS] = block;
        self.entered += 1;
    }

    /// The outcome of a program that stopped in this frame.
    pub fn finish(&self, stop: Stop, callers: &[Self], slots: &[Option<Value>]) -> Result<u8, Halt> {
        let Self { code, next, base, recent, entered } = *self;
        let scene = Scene { code, slots: &slots[base..] };
        // A trace can fail between steps, and an empty function has none.
        let start = Site { block: code.analysis.cfg.entry, position: 0 };
        let current = code.steps.get(next.saturating_sub(1)).map_or(start, |step| step.site);
        let (cause, site) = match stop {
            Stop::Exit(status) => return Ok(status),
            Stop::Fault => (Cause::Fault(scene.at_instruction(current).into()), current),
            Stop::EdgeFault(edge) => (Cause::Fault(scene.on_edge(&code.edges[edge]).into()), current),
            Stop::EntryFault => (Cause::Fault(scene.at_entry().into()), start),
            Stop::Halt(cause) => (cause, current),
        };
        let site = if let Cause::Fault(fault) = &cause { fault.place.site.unwrap_or(site) } else { site };
        let callers = callers.iter().rev().map(|frame| (frame.code.position, frame.current().site));
        let earlier_blocks = entered.saturating_sub(RECENT_BLOCKS);
        let blocks = &code.analysis.function.blocks;
        let recent =
            (earlier_blocks..entered).filter_map(|turn| blocks.get(recent[turn % RECENT_BLOCKS].index()));
        Err(Halt {
            cause,
            stack: std::iter::once((code.position, site)).chain(callers).collect(),
            recent_blocks: recent.map(|block| block.label.id).collect(),
            earlier_blocks,
        })
    }
}
