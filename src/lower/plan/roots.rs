//! Where a function lets the collector run, and which of its values must then be in its frame.
//!
//! Allocating never collects. A poll does, and there is one on every cycle, of blocks or of calls, that can
//! make garbage. So most functions, and loops that only compute, have neither polls nor a frame.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::liveness::{Line, Point};
use super::typed::Typed;
use crate::mir::{BlockIdx, Kinds, Op, Site, ValueId};

/// The kinds whose bits are no address.
const PLAIN: Kinds = Kinds::INTEGRAL.or(Kinds::FLOAT).or(Kinds::NULL);

/// A safepoint, by its instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Moment {
    /// A poll.
    Before(Site),
    /// A call that may collect, or a `release_strong` that has an effect.
    During(Site),
}

#[derive(Default)]
pub struct Roots {
    /// The number of each.
    pub safepoints: FxHashMap<Moment, u32>,
    /// A value is stored in its slot where it is defined.
    pub slots: FxHashMap<ValueId, u32>,
    pub slot_count: u32,
    /// A slot, and the first and the last safepoint at which it holds a live value.
    pub ranges: Vec<[u32; 3]>,
    /// Whether the frame must be found while a callee runs.
    pub is_linked: bool,
    /// Whether every value has a slot of its own, and is a root until it is released. That is what
    /// makes weak references expire as in the VM.
    pub holds_values: bool,
}

/// The instructions before which to poll. `makes_garbage` takes callees into account.
pub fn polls(typed: &Typed<'_>, makes_garbage: impl Fn(Site) -> bool, closes_cycle: bool) -> Vec<Site> {
    let analysis = typed.analysis;
    let (cfg, function) = (&analysis.cfg, &analysis.function);
    let sources: Vec<_> = typed.insts().map(|(site, _)| site).filter(|&site| makes_garbage(site)).collect();
    if sources.is_empty() {
        return Vec::new();
    }
    let mut blocks: Vec<_> = sources.iter().filter_map(|site| analysis.loops.innermost(site.block)).collect();
    // A cycle with several entries is no natural loop.
    for &from in cfg.reverse_postorder() {
        let is_tangled =
            |&&to: &&BlockIdx| cfg.rank(to) <= cfg.rank(from) && !analysis.dominators.dominates(to, from);
        blocks.extend(cfg.successors(from).iter().filter(is_tangled));
    }
    blocks.extend(closes_cycle.then_some(cfg.entry));
    blocks.sort_unstable();
    blocks.dedup();
    let starts =
        blocks.into_iter().filter_map(|block| function.insts_in(block).find(|(_, inst)| !inst.op.is_phi()));
    // Recursion can make its garbage on the way down, or on the way back.
    let returns = typed.insts().filter(|(_, inst)| closes_cycle && matches!(inst.op, Op::Return { .. }));
    starts.chain(returns).map(|(site, _)| site).collect()
}

impl Roots {
    pub fn new(
        typed: &Typed<'_>,
        polls: Vec<Site>,
        may_collect: impl Fn(Site) -> bool,
        holds_values: bool,
    ) -> Self {
        let is_safepoint = |site, op: &Op| {
            if holds_values { matches!(op, Op::ReleaseStrong { .. }) } else { may_collect(site) }
        };
        let calls = typed.insts().filter(|(site, inst)| is_safepoint(*site, &inst.op)).map(|(site, _)| site);
        let line = Line::new(typed);
        let mut moments: Vec<_> = (polls.into_iter().map(|site| (line.before(site), Moment::Before(site))))
            .chain(calls.map(|site| (line.before(site) + 1, Moment::During(site))))
            .collect();
        moments.sort_unstable_by_key(|&(point, _)| point);
        moments.dedup();
        let points: Vec<_> = moments.iter().map(|&(point, _)| point).collect();
        let safepoints = moments.iter().map(|&(_, moment)| moment).zip(0..).collect();

        let mut roots = Self { safepoints, holds_values, ..Self::default() };
        let may_be_address = |value| {
            !typed.kind(value).set.without(PLAIN).is_empty() && typed.sources.constant(value).is_none()
        };
        if holds_values {
            roots.hold_all(typed, &line, &points, may_be_address);
        } else if !points.is_empty() {
            roots.share_slots(typed, &line, &points, may_be_address);
            let is_call = |moment: &Moment| matches!(moment, Moment::During(_));
            roots.is_linked = roots.slot_count > 0 && roots.safepoints.keys().any(is_call);
        }
        roots
    }

    fn hold_all(
        &mut self,
        typed: &Typed<'_>,
        line: &Line<'_>,
        points: &[Point],
        may_be_address: impl Fn(ValueId) -> bool,
    ) {
        let params = typed.analysis.function.params.iter().copied();
        let values = params.chain(typed.insts().filter_map(|(_, inst)| inst.dst)).map(|value| value.id);
        self.slots = values.filter(|&value| may_be_address(value)).zip(0..).collect();
        self.slot_count = self.slots.len() as u32;
        self.is_linked = self.slot_count > 0;
        let tracked = |value| self.slots.contains_key(&value).then_some(value);
        for (value, ranges) in line.live_ranges(|inst| !matches!(inst.op, Op::ReleaseStrong { .. }), tracked)
        {
            let slot = self.slots[&value];
            self.ranges
                .extend(safepoints_in(&ranges, points).into_iter().map(|(first, last)| [slot, first, last]));
        }
        self.ranges.sort_unstable();
    }

    /// Linear scan (Poletto and Sarkar, 1999), over the values that are live at some safepoint.
    fn share_slots(
        &mut self,
        typed: &Typed<'_>,
        line: &Line<'_>,
        points: &[Point],
        may_be_address: impl Fn(ValueId) -> bool,
    ) {
        let tracked = |value| Some(typed.sources.of(value)).filter(|&source| may_be_address(source));
        let mut values: Vec<_> = line
            .live_ranges(|inst| typed.reads_operands(inst), tracked)
            .filter_map(|(value, ranges)| {
                let (start, end) = (ranges.first()?.0, ranges.iter().map(|&(_, end)| end).max()?);
                Some((start, end, value, safepoints_in(&ranges, points)))
                    .filter(|(.., live)| !live.is_empty())
            })
            .collect();
        values.sort_by_key(|&(start, ..)| start);
        let mut busy_until = BinaryHeap::new();
        for (start, end, value, live) in values {
            let mut slot = busy_until.len() as u32;
            if let Some(&Reverse((busy, freed))) = busy_until.peek()
                && busy < start
            {
                slot = freed;
                busy_until.pop();
            }
            busy_until.push(Reverse((end, slot)));
            self.slots.insert(value, slot);
            self.ranges.extend(live.into_iter().map(|(first, last)| [slot, first, last]));
        }
        self.slot_count = busy_until.len() as u32;
    }
}

/// The safepoints that sorted ranges cover, as ranges of their numbers.
fn safepoints_in(ranges: &[(Point, Point)], points: &[Point]) -> Vec<(u32, u32)> {
    let mut covered: Vec<(u32, u32)> = Vec::new();
    for &(start, end) in ranges {
        let first = points.partition_point(|&point| point < start) as u32;
        let past = points.partition_point(|&point| point <= end) as u32;
        match covered.last_mut() {
            _ if past <= first => {}
            Some((_, last)) if first <= *last + 1 => *last = (*last).max(past - 1),
            _ => covered.push((first, past - 1)),
        }
    }
    covered
}
