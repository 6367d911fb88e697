//! Where values are live, as ranges on a line that runs through a function's blocks.

use rustc_hash::FxHashMap;

use super::typed::Typed;
use crate::analysis::Def;
use crate::mir::{BlockIdx, Inst, Op, Site, ValueId};

/// Each instruction has two points: the one before it, and the next, which is while it runs.
pub type Point = u32;

pub struct Line<'a> {
    typed: &'a Typed<'a>,
    /// The first point of each block.
    starts: Vec<Point>,
}

impl<'a> Line<'a> {
    pub fn new(typed: &'a Typed<'a>) -> Self {
        let function = &typed.analysis.function;
        let (mut starts, mut next) = (vec![0; function.blocks.len()], 0);
        for &block in typed.analysis.cfg.reverse_postorder() {
            starts[block.index()] = next;
            next += 2 * function[block].insts.len() as Point;
        }
        Self { typed, starts }
    }

    pub fn before(&self, site: Site) -> Point {
        self.starts[site.block.index()] + 2 * site.position
    }

    fn end(&self, block: BlockIdx) -> Point {
        self.starts[block.index()] + 2 * self.typed.analysis.function[block].insts.len() as Point - 1
    }

    /// The sorted, inclusive ranges of each value that `tracked` gives for an operand, in the order of their
    /// first reads. Only the instructions for which `counts` holds read anything.
    ///
    /// It walks back from each read to the definition (Brandner et al., "Computing Liveness Sets", 2011).
    pub fn live_ranges(
        &self,
        counts: impl Fn(&Inst) -> bool,
        tracked: impl Fn(ValueId) -> Option<ValueId>,
    ) -> impl Iterator<Item = (ValueId, Vec<(Point, Point)>)> {
        let cfg = &self.typed.analysis.cfg;
        let (mut reads, mut positions) = (Vec::<(ValueId, Vec<_>)>::new(), FxHashMap::default());
        let mut note = |value, block: BlockIdx, point| {
            if let Some(value) = tracked(value) {
                let position = *positions.entry(value).or_insert(reads.len());
                reads.resize(reads.len().max(position + 1), (value, Vec::new()));
                reads[position].1.push((block, point));
            }
        };
        for (site, inst) in self.typed.insts().filter(|(_, inst)| counts(inst)) {
            let Op::Phi { inputs, .. } = &inst.op else {
                inst.op.for_each_use(|used| note(used.id, site.block, self.before(site)));
                continue;
            };
            for input in inputs {
                if let Some(from) = cfg.position(input.block.id).filter(|&from| cfg.is_reachable(from)) {
                    note(input.value.id, from, self.end(from));
                }
            }
        }
        let mut entered = vec![None; self.starts.len()];
        reads.into_iter().map(move |(value, mut pending)| {
            let def = self.typed.analysis.defs.get(value).and_then(Def::site);
            let mut ranges = Vec::new();
            while let Some((block, point)) = pending.pop() {
                if let Some(def) = def.filter(|def| def.block == block) {
                    ranges.push((self.before(def) + 2, point));
                    continue;
                }
                ranges.push((self.starts[block.index()], point));
                if entered[block.index()].replace(value) != Some(value) {
                    pending.extend(cfg.predecessors(block).iter().map(|&from| (from, self.end(from))));
                }
            }
            ranges.sort_unstable();
            (value, ranges)
        })
    }
}
