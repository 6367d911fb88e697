//! Which functions can call which.
//!
//! The first nodes are the functions, by position. One more stands for the world outside, which can call
//! the exports. A method whose receiver's class is unknown is a node too, so edges grow with the calls
//! plus the classes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::typed::Typed;
use crate::analysis::{Dispatch, Target};
use crate::lower::scope::Scope;
use crate::mir::Site;

pub struct CallGraph {
    /// For each function, the node that each of its calls reaches, in the order of the sites.
    pub calls: Vec<Vec<(Site, usize)>>,
    pub callees: Vec<Vec<usize>>,
    callers: Vec<Vec<usize>>,
    pub outside: usize,
    /// Every node, each after its callees unless they are on a cycle with it.
    pub postorder: Vec<usize>,
    /// Every cycle has a function for which this holds.
    pub closes_cycle: Vec<bool>,
}

impl CallGraph {
    pub fn new(scope: &Scope<'_>, functions: &[Option<Typed<'_>>]) -> Self {
        let outside = functions.len();
        let mut callees = vec![Vec::new(); outside];
        callees.push(scope.exported.clone());
        let mut methods = FxHashMap::<*const Dispatch, usize>::default();
        let mut node_of = |typed: &Typed<'_>, site, target: &Target| {
            if let Target::Function(callee) = target {
                return scope.index.position(&callee.name);
            }
            let Target::Method { dispatch, .. } = target else {
                return (matches!(target, Target::Library { .. }) && !scope.exported.is_empty())
                    .then_some(outside);
            };
            let receiver = typed.kind(typed.method_operands(site)?.0.id);
            if let Some(class) = &receiver.class {
                return scope.index.position(&dispatch.overrides.get(class)?.callee.name);
            }
            dispatch.may_be_overridden(receiver).then(|| {
                *methods.entry(Arc::as_ptr(dispatch)).or_insert_with(|| {
                    let made = dispatch
                        .overrides
                        .iter()
                        .filter(|(class, _)| scope.class_numbers.contains_key(*class));
                    callees.push(
                        made.filter_map(|(_, method)| scope.index.position(&method.callee.name)).collect(),
                    );
                    callees.len() - 1
                })
            })
        };
        let mut calls_of = |typed: &Typed<'_>| -> Vec<_> {
            let targets =
                typed.analysis.targets.iter().filter(|(site, _)| typed.analysis.cfg.is_reachable(site.block));
            targets.filter_map(|(site, target)| Some((site, node_of(typed, site, target)?))).collect()
        };
        let calls: Vec<_> =
            functions.iter().map(|typed| typed.as_ref().map(&mut calls_of).unwrap_or_default()).collect();
        for (callees, calls) in callees.iter_mut().zip(&calls) {
            callees.extend(calls.iter().map(|&(_, callee)| callee));
        }
        let mut callers = vec![Vec::new(); callees.len()];
        for (caller, callees) in callees.iter().enumerate() {
            callees.iter().for_each(|&callee| callers[callee].push(caller));
        }
        let (postorder, closes_cycle) = search(&callees, outside);
        Self { calls, callees, callers, outside, postorder, closes_cycle }
    }

    /// For each node, whether it is one of `nodes` or can come to call one.
    pub fn callers_of(&self, nodes: impl Iterator<Item = usize>) -> Vec<bool> {
        spread(&self.callers, nodes)
    }

    /// For each node, whether it is one of `nodes` or can be called by one.
    pub fn callees_of(&self, nodes: impl Iterator<Item = usize>) -> Vec<bool> {
        spread(&self.callees, nodes)
    }

    /// Whether an instruction calls one of `nodes`.
    pub fn reaches(&self, function: usize, site: Site, nodes: &[bool]) -> bool {
        let calls = &self.calls[function];
        calls.binary_search_by_key(&site, |&(site, _)| site).is_ok_and(|found| nodes[calls[found].1])
    }
}

fn spread(edges: &[Vec<usize>], start: impl Iterator<Item = usize>) -> Vec<bool> {
    let (mut is_reached, mut pending) = (vec![false; edges.len()], start.collect::<Vec<_>>());
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            pending.extend(&edges[node]);
        }
    }
    is_reached
}

/// A depth-first search. Of each edge that closes a cycle, it picks an end that is a function.
fn search(edges: &[Vec<usize>], function_count: usize) -> (Vec<usize>, Vec<bool>) {
    let (mut is_seen, mut is_open) = (vec![false; edges.len()], vec![false; edges.len()]);
    let (mut postorder, mut closes_cycle) = (Vec::new(), vec![false; function_count]);
    for root in 0..edges.len() {
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            match (next, path.last()) {
                (Some(node), _) if !is_seen[node] => {
                    (is_seen[node], is_open[node]) = (true, true);
                    path.push((node, edges[node].iter()));
                }
                (Some(node), Some(&(caller, _))) if is_open[node] => {
                    closes_cycle[if node < function_count { node } else { caller }] = true;
                }
                (Some(_), _) => {}
                (None, _) => {
                    postorder.extend(path.pop().map(|(node, _)| node).inspect(|&node| is_open[node] = false))
                }
            }
            let Some((_, callees)) = path.last_mut() else { break };
            next = callees.next().copied();
        }
    }
    (postorder, closes_cycle)
}
