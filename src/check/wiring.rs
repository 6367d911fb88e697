//! How a PHI's inputs line up with its block's predecessors.

use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::mir::{BlockIdx, Op, PhiInput, Site};

/// Inputs from unreachable predecessors, and exact repeats, are harmless and appear nowhere here.
#[derive(Debug, Default)]
pub struct Wiring {
    /// The first input for each predecessor that has one.
    pub wired: Vec<(BlockIdx, PhiInput)>,
    /// The predecessors with no input.
    pub missing: Vec<BlockIdx>,
    /// The inputs that name a block which is no predecessor.
    pub stale: Vec<PhiInput>,
    /// Pairs of a wired input and a later one that gives the same predecessor another value.
    pub conflicts: Vec<(PhiInput, PhiInput)>,
}

impl Wiring {
    /// Trying every pair of inputs is quadratic, and a PHI with more faults than this has another cause.
    pub const MAX_CROSSED: usize = 64;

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

    /// The wired inputs whose value is defined once, but not on every path to their edge.
    pub fn unavailable(&self, analysis: &Analysis) -> Vec<(BlockIdx, PhiInput)> {
        let is_unavailable = |&(from, input): &(BlockIdx, PhiInput)| {
            let value = input.value.id;
            analysis.defs.get(value).is_some() && !analysis.fits_edge(value, from)
        };
        self.wired.iter().copied().filter(is_unavailable).collect()
    }

    /// Among `unavailable` inputs, the pairs that would both be right with their values exchanged.
    pub fn crossed(analysis: &Analysis, unavailable: &[(BlockIdx, PhiInput)]) -> Vec<(usize, usize)> {
        let mut unpaired: Vec<usize> = (0..unavailable.len().min(Self::MAX_CROSSED)).rev().collect();
        let fits = |value: usize, edge: usize| {
            analysis.is_available_after(unavailable[value].1.value.id, unavailable[edge].0)
        };
        let mut pairs = Vec::new();
        while let Some(first) = unpaired.pop() {
            if let Some(found) =
                unpaired.iter().rposition(|&second| fits(first, second) && fits(second, first))
            {
                pairs.push((first, unpaired.remove(found)));
            }
        }
        pairs
    }
}
