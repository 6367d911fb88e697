//! One loop under search, and a quick test of which of its values could ever stop changing.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Sources;
use crate::mir::{BlockIdx, Effect, Op, Site, ValueId};

/// A deeper expression is not understood. This bounds the recursion.
pub const MAX_DEPTH: usize = 48;

/// What to assume of a call, or a read of memory, whose operands rest.
#[derive(Clone, Copy, PartialEq)]
pub enum Calls {
    /// Its result may change. What is found is then proven.
    Move,
    /// It gives the same again, as `text.length()` does. What is found is then likely.
    Rest,
}

/// One loop, and the work that may still be spent on it.
pub struct Scope<'a> {
    pub sources: &'a Sources<'a>,
    pub header: BlockIdx,
    pub calls: Calls,
    fuel: Cell<usize>,
}

impl<'a> Scope<'a> {
    pub fn new(sources: &'a Sources<'a>, header: BlockIdx, calls: Calls, fuel: usize) -> Self {
        Self { sources, header, calls, fuel: Cell::new(fuel) }
    }

    pub fn step(&self) -> Option<()> {
        self.fuel.get().checked_sub(1).map(|left| self.fuel.set(left))
    }

    pub fn fuel_left(&self) -> usize {
        self.fuel.get()
    }

    pub fn holds(&self, block: BlockIdx) -> bool {
        self.sources.analysis.loops.contains(self.header, block)
    }

    pub fn is_repeatable(&self, op: &Op) -> bool {
        op.effect() == Effect::Computes || self.calls == Calls::Rest && !op.is_phi()
    }

    /// The inputs of a PHI that come from inside the loop.
    fn inputs(&self, op: &'a Op) -> impl Iterator<Item = ValueId> {
        let inputs = if let Op::Phi { inputs, .. } = op { &inputs[..] } else { &[] };
        let cfg = &self.sources.analysis.cfg;
        let inputs = inputs.iter().take_while(|_| self.step().is_some());
        let inputs = inputs.filter(|input| cfg.position(input.block.id).is_some_and(|from| self.holds(from)));
        inputs.map(|input| input.value.id)
    }

    /// Whether `value` could rest on any way at all. For a counter that every way steps, this says no at once.
    pub fn may_rest(&self, value: ValueId, known: &mut FxHashMap<ValueId, bool>, depth: usize) -> bool {
        let value = self.sources.of(value);
        let Some((site, op)) = self.sources.definition(value).filter(|(site, _)| self.holds(site.block))
        else {
            return true;
        };
        if let Some(&answer) = known.get(&value) {
            return answer;
        }
        if depth > MAX_DEPTH || self.step().is_none() {
            return false;
        }
        // What is computed from itself moves.
        known.insert(value, false);
        let mut answer = if op.is_phi() {
            site.block == self.header && self.merged_values(op).contains(&value)
                || self.inputs(op).any(|input| self.may_rest(input, known, depth + 1))
        } else {
            self.is_repeatable(op)
        };
        if !op.is_phi() {
            op.for_each_use(|used| answer = answer && self.may_rest(used.id, known, depth + 1));
        }
        known.insert(value, answer);
        answer
    }

    /// What a header's PHI can be given from inside the loop, through the PHIs of its body.
    pub fn merged_values(&self, phi: &'a Op) -> Vec<ValueId> {
        let (mut pending, mut seen) = (Vec::from_iter(self.inputs(phi)), FxHashSet::default());
        let mut values = Vec::new();
        while let Some(value) = pending.pop().map(|value| self.sources.of(value)) {
            let is_merge =
                |(site, op): &(Site, &Op)| op.is_phi() && site.block != self.header && self.holds(site.block);
            match self.sources.definition(value).filter(is_merge) {
                _ if !seen.insert(value) => {}
                Some((_, op)) => pending.extend(self.inputs(op)),
                None => values.push(value),
            }
        }
        values
    }
}
