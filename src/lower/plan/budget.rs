//! Where the optimiser's time goes. LLVM's passes take more than linear time in the size of a function,
//! and inlining makes functions large, so both are bounded here.

use rustc_hash::FxHashSet;

use super::call_graph::CallGraph;
use super::typed::Typed;
use crate::mir::{BlockIdx, Effect, Function, Op, Site};

// Sizes count the MIR instructions that compute something.

/// The largest function that is inlined, with all that has been inlined into it.
const MAX_CALLEE: usize = 200;
/// How much may be inlined into one function.
const MAX_GROWTH: usize = 800;
/// Each level of inlining optimises the innermost callee once more.
const MAX_DEPTH: usize = 6;
/// How much of one function has its helpers inlined.
const MAX_HOT: usize = 600;
/// A larger function is not optimised. It still calls helpers that are.
const MAX_OPTIMISED: usize = 3000;
/// Nor is one whose loops are nested more than this, as `nesting` counts: about 60 in a row.
const MAX_NESTING: usize = 3000;
/// Loops as deep as this are paid for by their size.
const FREE_DEPTH: u32 = 6;
/// With a larger function, all code is generated the quick way: the good register allocator is quadratic.
const MAX_ALLOCATED: usize = 6000;

#[derive(Default)]
pub struct Budget {
    is_hot: Vec<bool>,
    /// The calls whose callee is not to be inlined.
    outlined: FxHashSet<Site>,
    pub is_optimised: bool,
}

impl Budget {
    /// Whether helpers are inlined into this block.
    pub fn is_hot(&self, block: BlockIdx) -> bool {
        self.is_hot[block.index()]
    }

    pub fn may_inline(&self, call: Site) -> bool {
        !self.outlined.contains(&call)
    }
}

/// A budget for each function, by position.
pub fn share(graph: &CallGraph, functions: &[Option<Typed<'_>>], exported: &[usize]) -> Vec<Budget> {
    let in_loops = functions.iter().zip(&graph.calls).flat_map(|(typed, calls)| {
        let repeats =
            |site: &Site| typed.as_ref().is_some_and(|typed| typed.analysis.loops.may_repeat(site.block));
        calls.iter().filter(move |(site, _)| repeats(site)).map(|&(_, callee)| callee)
    });
    let recursive = (0..functions.len()).filter(|&function| graph.closes_cycle[function]);
    let is_repeated = graph.callees_of(in_loops.chain(recursive).chain(exported.iter().copied()));

    let mut budgets: Vec<_> = functions.iter().map(|_| Budget::default()).collect();
    // The size of each node with all that may be inlined into it, and how deep that goes.
    let mut grown = vec![(0, 0); graph.callees.len()];
    for &node in &graph.postorder {
        let Some(Some(typed)) = functions.get(node) else {
            grown[node] = graph.callees[node].iter().map(|&callee| grown[callee]).max().unwrap_or_default();
            continue;
        };
        let sizes = block_sizes(typed);
        let (own, budget) = (sizes.iter().sum::<usize>(), &mut budgets[node]);
        budget.is_optimised = own <= MAX_OPTIMISED && nesting(typed) <= MAX_NESTING;
        budget.is_hot = hot_blocks(typed, &sizes, is_repeated[node], budget.is_optimised);

        let mut calls = graph.calls[node].clone();
        calls.sort_by_key(|(site, _)| !typed.analysis.loops.may_repeat(site.block));
        let (mut growth, mut depth) = (0, 0);
        for (site, callee) in calls {
            let (size, callee_depth) = grown[callee];
            if size <= MAX_CALLEE && growth + size <= MAX_GROWTH && callee_depth < MAX_DEPTH {
                (growth, depth) = (growth + size, depth.max(callee_depth + 1));
            } else {
                budget.outlined.insert(site);
            }
        }
        grown[node] = (own + growth, depth);
    }
    budgets
}

/// Whether a function is too large for LLVM's optimising code generator, whether or not it can run.
pub fn is_giant(function: &Function) -> bool {
    let is_free = |op: &Op| {
        matches!(op, Op::Const(_) | Op::Copy { .. } | Op::Phi { .. } | Op::Jump { .. })
            || op.effect() == Effect::Inert
    };
    function.insts().filter(|(_, inst)| !is_free(&inst.op)).nth(MAX_ALLOCATED).is_some()
}

/// A pass over loops visits each block once for every loop around it.
fn nesting(typed: &Typed<'_>) -> usize {
    let analysis = typed.analysis;
    analysis
        .function
        .block_indices()
        .map(|block| analysis.loops.depth(block).saturating_sub(FREE_DEPTH) as usize)
        .sum()
}

fn block_sizes(typed: &Typed<'_>) -> Vec<usize> {
    let mut sizes = vec![0; typed.analysis.function.blocks.len()];
    for (site, inst) in typed.insts() {
        let is_free = matches!(inst.op, Op::Const(_) | Op::Jump { .. }) || !typed.reads_operands(inst);
        sizes[site.block.index()] += usize::from(!is_free);
    }
    sizes
}

/// Code that runs once calls the library, which is quicker to compile. What leads to a loop is an exception,
/// since the loop gains from knowing it. If there is too much, the innermost loops come first.
fn hot_blocks(typed: &Typed<'_>, sizes: &[usize], is_repeated: bool, is_optimised: bool) -> Vec<bool> {
    let (cfg, loops) = (&typed.analysis.cfg, &typed.analysis.loops);
    let mut is_hot = vec![false; sizes.len()];
    if !is_optimised {
        return is_hot;
    }
    for &block in cfg.reverse_postorder().iter().rev() {
        let leads_to_hot = cfg.successors(block).iter().any(|next| is_hot[next.index()]);
        is_hot[block.index()] = is_repeated || loops.may_repeat(block) || leads_to_hot;
    }
    let mut wanted: Vec<_> =
        cfg.reverse_postorder().iter().copied().filter(|block| is_hot[block.index()]).collect();
    wanted.sort_by_key(|&block| std::cmp::Reverse(loops.depth(block)));
    let mut spent = 0;
    for block in wanted.into_iter().map(|block| block.index()) {
        is_hot[block] = spent + sizes[block] <= MAX_HOT;
        spent += if is_hot[block] { sizes[block] } else { 0 };
    }
    is_hot
}
