//! What is decided about a whole program before any of it is lowered: which strings need not be made,
//! where the collector may run, and what is worth inlining.

mod budget;
mod call_graph;
mod liveness;
mod roots;
mod strings;
mod typed;

pub use budget::{Budget, is_giant};
pub use roots::{Moment, Roots};
pub use strings::Strings;

use super::scope::Scope;
use crate::analysis::Sources;
use crate::mir::Kinds;
use call_graph::CallGraph;
use typed::Typed;

pub struct Plan<'a> {
    /// By position. A function that cannot run has none.
    pub functions: Vec<Option<FunctionPlan<'a>>>,
    pub recurses: bool,
    pub makes_garbage: bool,
}

pub struct FunctionPlan<'a> {
    pub sources: Sources<'a>,
    pub strings: Strings,
    pub roots: Roots,
    pub budget: Budget,
}

impl<'a> Plan<'a> {
    pub fn new(scope: &'a Scope<'a>) -> Self {
        let typed: Vec<_> = (scope.functions.iter().zip(&scope.kinds))
            .map(|(analysis, kinds)| kinds.is_live.then(|| Typed::new(analysis, &kinds.values)))
            .collect();
        // With weak references, a value holds its object for longer than it is needed.
        let holds_values = scope.universe.may_be(Kinds::WEAK);
        let mut strings: Vec<_> = (typed.iter())
            .map(|typed| {
                if !holds_values && let Some(typed) = typed {
                    Strings::new(typed)
                } else {
                    Strings::default()
                }
            })
            .collect();
        let graph = CallGraph::new(scope, &typed);
        let makes_own_garbage = |function: usize| {
            typed[function].as_ref().is_some_and(|typed| {
                typed.insts().any(|(site, _)| typed.makes_garbage(site, strings[function].is_view(site)))
            })
        };
        let makes_garbage =
            graph.callers_of((0..typed.len()).filter(|&function| makes_own_garbage(function)));
        let polls: Vec<_> = (typed.iter().zip(&strings).zip(0..))
            .map(|((typed, strings), function)| {
                let Some(typed) = typed else { return Vec::new() };
                let is_source = |site| {
                    typed.makes_garbage(site, strings.is_view(site))
                        || graph.reaches(function, site, &makes_garbage)
                };
                roots::polls(typed, is_source, graph.closes_cycle[function])
            })
            .collect();
        let has_polls = (0..typed.len()).filter(|&function| !polls[function].is_empty());
        let collects = graph.callers_of(has_polls.chain([graph.outside]));

        let mut budgets = budget::share(&graph, &typed, &scope.exported);
        let functions = typed.into_iter().zip(polls).enumerate().map(|(function, (typed, polls))| {
            let (typed, budget) = (typed?, std::mem::take(&mut budgets[function]));
            let may_collect = |site| graph.reaches(function, site, &collects);
            let mut strings = std::mem::take(&mut strings[function]);
            strings.find_chains(&typed, |block| budget.is_hot(block), may_collect);
            let roots = Roots::new(&typed, polls, may_collect, holds_values);
            Some(FunctionPlan { sources: typed.sources, strings, roots, budget })
        });
        Self {
            functions: functions.collect(),
            recurses: graph.closes_cycle.contains(&true),
            makes_garbage: makes_garbage.contains(&true),
        }
    }
}
