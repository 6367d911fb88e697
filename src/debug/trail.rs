//! What the debugger knows of a run's past, and the machine does not. It goes back in time with the machine.

use rustc_hash::FxHashMap;

use crate::mir::BlockIdx;
use crate::run::explain::Cuts;
use crate::run::interpret::{Event, Machine};

#[derive(Clone, Default)]
pub struct Trail {
    /// For each call in progress, its function, and where its blocks begin in `came_from`.
    calls: Vec<(usize, usize)>,
    /// For each block that has PHIs, the one from which it was last entered.
    came_from: Vec<Option<BlockIdx>>,
    /// How many of the calls, returns, effects and turns that two programs share have gone before.
    pub stretch: u64,
    hits: FxHashMap<u64, u64>,
}

impl Trail {
    pub fn new(machine: &Machine<'_>) -> Self {
        let mut trail = Self::default();
        trail.follow(machine, Event::Entered, None);
        trail
    }

    #[inline(always)]
    pub fn follow(&mut self, machine: &Machine<'_>, event: Event<'_>, cuts: Option<&Cuts<'_>>) {
        if !matches!(event, Event::Ran) {
            self.follow_control(machine, event, cuts);
        }
    }

    fn follow_control(&mut self, machine: &Machine<'_>, event: Event<'_>, cuts: Option<&Cuts<'_>>) {
        if let Event::Entered = event {
            let (frame, base) = (machine.frame(), self.came_from.len());
            self.calls.push((frame.function(), base));
            self.came_from.resize(base + frame.analysis().function.blocks.len(), None);
        }
        let Some(&(function, base)) = self.calls.last() else { return };
        match event {
            Event::Took(edge) => self.came_from[base + edge.to.index()] = Some(edge.from),
            Event::Returned => {
                self.calls.pop();
                self.came_from.truncate(base);
            }
            Event::Ran | Event::Acted | Event::Entered => {}
        }
        self.stretch += u64::from(cuts.is_some_and(|cuts| cuts.at_event(function, event)));
    }

    pub fn came_from(&self, depth: usize, block: BlockIdx) -> Option<BlockIdx> {
        *self.came_from.get(self.calls.get(depth)?.1 + block.index())?
    }

    /// Gives the number of this hit of a breakpoint, from 1.
    pub fn count_hit(&mut self, breakpoint: u64) -> u64 {
        *self.hits.entry(breakpoint).and_modify(|hits| *hits += 1).or_insert(1)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.calls[..]) + size_of_val(&self.came_from[..])
    }
}
