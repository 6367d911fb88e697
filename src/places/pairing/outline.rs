//! A function as a list of steps, in an order that does not depend on how its blocks are numbered.

use rustc_hash::{FxHashMap, FxHashSet};

use super::step::{Input, Look, Shape, Step, digest_of_constant, shape};
use crate::analysis::{Cfg, Defs, Dominators, Loops};
use crate::mir::{BlockIdx, Function, Inst, Op, Operand, Site, ValueId};

/// Each sweep sees through the idle PHIs of one more loop of a nest.
const SWEEPS: usize = 4;

pub struct Outline<'a> {
    pub function: &'a Function,
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
    pub defs: Defs,
    /// A branch's first arm comes before its second, and a loop before what follows it.
    pub blocks: Vec<BlockIdx>,
    pub steps: Vec<Step>,
    /// For each block, how many steps come before it.
    pub starts: Vec<usize>,
    roots: FxHashMap<ValueId, ValueId>,
}

impl<'a> Outline<'a> {
    pub fn new(function: &'a Function) -> Self {
        let cfg = Cfg::new(function);
        let (dominators, defs) = (Dominators::new(&cfg), Defs::new(function, &cfg));
        let loops = Loops::new(&cfg, &dominators);
        let blocks = order(function, &cfg, &loops);
        let (roots, starts) = (roots(function, &blocks), Vec::new());
        let mut outline =
            Self { function, cfg, dominators, loops, defs, blocks, steps: Vec::new(), starts, roots };
        outline.list_steps();
        outline
    }

    pub fn insts(&self) -> impl DoubleEndedIterator<Item = (Site, &'a Inst)> {
        let function = self.function;
        self.blocks.iter().flat_map(move |&block| function.insts_in(block))
    }

    /// What `value` is, seen through copies and idle PHIs, be they sound or not.
    pub fn root(&self, value: ValueId) -> ValueId {
        self.roots.get(&value).copied().unwrap_or(value)
    }

    pub fn definition(&self, value: ValueId) -> Option<(Site, &'a Op)> {
        let site = self.defs.get(value)?.site()?;
        Some((site, &self.function[site].op))
    }

    pub fn terminator(&self, block: BlockIdx) -> Option<Site> {
        Some(Site { block, position: self.function[block].terminator_position()? as u32 })
    }

    /// The branch that decides whether `block` runs, or whose arms meet in it.
    pub fn fork(&self, block: BlockIdx) -> Option<Site> {
        self.terminator(self.dominators.idom(block)?)
    }

    fn list_steps(&mut self) {
        let function = self.function;
        // A receiver may or may not be the first parameter.
        let params = function.params.iter().rev().enumerate();
        let mut looks: FxHashMap<_, _> =
            params.map(|(place, param)| (param.id, Look::Parameter(place))).collect();
        let mut merged = FxHashSet::default();
        for (_, inst) in function.insts() {
            if let (Op::Const(constant), Some(dst)) = (&inst.op, inst.dst) {
                looks.insert(dst.id, Look::Constant(digest_of_constant(constant)));
            } else if inst.op.is_phi() {
                inst.op.for_each_use(|input| _ = merged.insert(input.id));
            }
        }
        let (mut steps, mut starts) = (Vec::new(), vec![0; self.blocks.len()]);
        let root = |value| (self.root(value), self.definition(self.root(value)).map(|(_, op)| op));
        for &block in &self.blocks {
            starts[block.index()] = steps.len();
            for (site, inst) in function.insts_in(block) {
                let Some((shape, operands)) = shape(&inst.op, root) else {
                    continue;
                };
                let dst = inst.dst.map(|dst| dst.id);
                // Other copies are the compiler's habit, and no statement.
                let is_kept = |dst| merged.contains(&dst) || function.variables.contains_key(&dst);
                if shape == Shape::Move && !dst.is_some_and(is_kept) {
                    continue;
                }
                let input = |operand: Operand| {
                    let root = self.root(operand.id);
                    Input { operand, root, look: looks.get(&root).copied().unwrap_or(Look::Merge) }
                };
                let step = Step::new(
                    site,
                    dst,
                    shape,
                    operands.into_iter().map(input).collect(),
                    self.loops.depth(block),
                );
                if let (Some(dst), Shape::Operation(shape)) = (dst, shape)
                    && !matches!(inst.op, Op::Select { .. })
                {
                    looks.insert(dst, Look::Result { step: steps.len(), shape, digest: step.digest });
                }
                steps.push(step);
            }
        }
        (self.steps, self.starts) = (steps, starts);
    }
}

/// A reverse postorder, and then the blocks that cannot be reached.
fn order(function: &Function, cfg: &Cfg, loops: &Loops) -> Vec<BlockIdx> {
    let visit = |block: BlockIdx| {
        let mut successors = cfg.successors(block).to_vec();
        successors
            .sort_by_key(|&next| loops.innermost(block).is_some_and(|header| !loops.contains(header, next)));
        (block, successors)
    };
    let mut stack = Vec::from_iter(cfg.reverse_postorder().first().map(|&entry| visit(entry)));
    let (mut order, mut seen) = (Vec::new(), FxHashSet::from_iter([cfg.entry]));
    while let Some((block, successors)) = stack.last_mut() {
        match successors.pop() {
            Some(next) if seen.insert(next) => stack.push(visit(next)),
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order.extend(function.block_indices().filter(|&block| !cfg.is_reachable(block)));
    order
}

fn roots(function: &Function, blocks: &[BlockIdx]) -> FxHashMap<ValueId, ValueId> {
    fn find(links: &mut FxHashMap<ValueId, ValueId>, value: ValueId) -> ValueId {
        let root =
            std::iter::successors(Some(value), |value| links.get(value).copied()).last().unwrap_or(value);
        let mut passed = value;
        while passed != root {
            passed = links.insert(passed, root).unwrap_or(root);
        }
        root
    }

    let mut links = FxHashMap::default();
    for _ in 0..SWEEPS {
        for inst in blocks.iter().flat_map(|&block| &function[block].insts) {
            let (Some(dst), Op::Copy { .. } | Op::Phi { .. }) = (inst.dst, &inst.op) else { continue };
            if links.contains_key(&dst.id) {
                continue;
            }
            let mut sources = Vec::new();
            inst.op.for_each_use(|input| sources.push(find(&mut links, input.id)));
            sources.retain(|&source| source != dst.id);
            sources.dedup();
            if let [only] = sources[..] {
                links.insert(dst.id, only);
            }
        }
    }
    Vec::from_iter(links.keys().copied()).into_iter().map(|value| (value, find(&mut links, value))).collect()
}
