//! How a PHI's inputs line up with its block's predecessors.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use crate::mir::{BlockId, BlockIdx, Op, PhiInput, Site, ValueId};

/// Trying every pair of inputs is quadratic, so no more than this many faulty ones are tried together.
const MAX_CROSSED: usize = 64;

/// The other half of a crossing: the input that an unavailable one should exchange values with.
#[derive(Clone, Copy, Debug)]
pub struct Partner {
    pub from: BlockIdx,
    pub input: PhiInput,
    /// Whether neither of the two could be paired with any other input.
    pub is_sure: bool,
}

/// Inputs from unreachable predecessors, and exact repeats, are harmless and appear nowhere here.
#[derive(Debug, Default)]
pub struct Wiring {
    /// The first input for each predecessor that has one.
    pub wired: Vec<(BlockIdx, PhiInput)>,
    /// The predecessors with no input, in file order.
    pub missing: Vec<BlockIdx>,
    /// The inputs that name a block which is no predecessor.
    pub stale: Vec<PhiInput>,
    /// Pairs of a wired input and a later one that gives the same predecessor another value.
    pub conflicts: Vec<(PhiInput, PhiInput)>,
}

impl Wiring {
    pub fn new(analysis: &Analysis, site: Site) -> Self {
        let Op::Phi { inputs, .. } = &analysis.function[site].op else { return Self::default() };
        let cfg = &analysis.cfg;
        let mut wiring = Self { wired: Vec::with_capacity(inputs.len()), ..Self::default() };
        let mut firsts = FxHashMap::default();
        for &input in inputs {
            match cfg.position(input.block.id).filter(|&from| cfg.has_edge(from, site.block)) {
                None => wiring.stale.push(input),
                Some(from) if !cfg.is_reachable(from) => {}
                Some(from) => match *firsts.entry(from).or_insert(wiring.wired.len()) {
                    first if first == wiring.wired.len() => wiring.wired.push((from, input)),
                    first if wiring.wired[first].1.value.id == input.value.id => {}
                    first => wiring.conflicts.push((wiring.wired[first].1, input)),
                },
            }
        }
        let predecessors = cfg.predecessors(site.block).iter().copied();
        wiring.missing = predecessors.filter(|from| !firsts.contains_key(from)).collect();
        wiring
    }

    /// Whether each predecessor has one input, which is available there, and nothing else has any.
    pub fn is_sound(&self, analysis: &Analysis) -> bool {
        let is_available =
            |(from, input): &(BlockIdx, PhiInput)| analysis.is_available_after(input.value.id, *from);
        self.missing.is_empty()
            && self.stale.is_empty()
            && self.conflicts.is_empty()
            && self.wired.iter().all(is_available)
    }

    /// What a stale input means if its two numbers have changed places, and it is then right.
    pub fn reversed(&self, analysis: &Analysis, input: PhiInput) -> Option<(ValueId, BlockIdx)> {
        let (value, from) = (ValueId(input.block.id.0), analysis.cfg.position(BlockId(input.value.id.0))?);
        // One that names a value and a block that both exist is more likely just mislabelled.
        let is_senseless =
            analysis.defs.get(input.value.id).is_none() || analysis.cfg.position(input.block.id).is_none();
        let fits = self.missing.binary_search(&from).is_ok() && analysis.is_available_after(value, from);
        (is_senseless && fits).then_some((value, from))
    }

    /// The wired inputs whose value is defined once, but not on every path to their edge.
    pub fn unavailable(&self, analysis: &Analysis) -> Vec<(BlockIdx, PhiInput)> {
        let is_unavailable = |&(from, input): &(BlockIdx, PhiInput)| {
            let value = input.value.id;
            analysis.defs.get(value).is_some() && !analysis.fits_edge(value, from)
        };
        self.wired.iter().copied().filter(is_unavailable).collect()
    }

    /// The pairs of inputs that would both be right with their values exchanged, by the edge of the
    /// first one that is unavailable.
    ///
    /// Its partner may be available as it stands: a loop's start value also reaches the back edge.
    pub fn crossed(&self, analysis: &Analysis, phi: Site) -> FxHashMap<BlockIdx, Partner> {
        let unavailable = self.unavailable(analysis);
        let mut crossed = FxHashMap::default();
        if unavailable.is_empty() {
            return crossed;
        }
        let is_exhaustive = unavailable.len() <= MAX_CROSSED;
        // An input that carries the PHI's own value round a loop is meant as it is.
        let dst = analysis.function[phi].dst.map(|dst| dst.id);
        let available = self.wired.iter().filter(|(from, input)| {
            let value = input.value.id;
            Some(value) != dst
                && !analysis.defs.is_redefined(value)
                && analysis.is_available_after(value, *from)
        });
        let available: Vec<_> = if is_exhaustive { available.collect() } else { Vec::new() };
        let fit = |a: &(BlockIdx, PhiInput), b: &(BlockIdx, PhiInput)| {
            analysis.is_available_after(a.1.value.id, b.0) && analysis.is_available_after(b.1.value.id, a.0)
        };
        let mut paired = FxHashSet::default();
        for faulty in unavailable.chunks(MAX_CROSSED) {
            // An exchange that mends two inputs is preferred to one that mends one.
            let candidates = || faulty.iter().chain(available.iter().copied());
            for first in faulty {
                if paired.contains(&first.0) {
                    continue;
                }
                let Some(second) = candidates().find(|other| !paired.contains(&other.0) && fit(first, other))
                else {
                    continue;
                };
                let is_faulty = faulty.contains(second);
                let has_rival = candidates().any(|other| other.0 != second.0 && fit(first, other))
                    || faulty.iter().any(|other| other.0 != first.0 && fit(second, other))
                    || (is_faulty && available.iter().any(|other| fit(second, other)));
                let is_sure = is_exhaustive && !has_rival;
                paired.extend([first.0, second.0]);
                crossed.insert(first.0, Partner { from: second.0, input: second.1, is_sure });
            }
        }
        crossed
    }
}
