//! Limits that count steps and not seconds, so that a verdict is the same on every machine.

use std::cell::Cell;

/// The work has used up its steps, or nobody wants its result any more.
#[derive(Clone, Copy, Debug)]
pub struct Spent;

pub struct Budget<'a> {
    left: Cell<u64>,
    is_wanted: &'a dyn Fn() -> bool,
}

impl<'a> Budget<'a> {
    pub fn new(steps: u64, is_wanted: &'a dyn Fn() -> bool) -> Self {
        Self { left: steps.into(), is_wanted }
    }

    pub fn left(&self) -> u64 {
        self.left.get()
    }

    pub fn spend(&self, steps: u64) -> Result<(), Spent> {
        self.left.set(if (self.is_wanted)() { self.left.get().saturating_sub(steps) } else { 0 });
        if self.left.get() == 0 { Err(Spent) } else { Ok(()) }
    }
}
