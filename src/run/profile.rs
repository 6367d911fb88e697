//! What a run leaves for the editor: how often each block and edge ran, and each value's last value.

use std::collections::BTreeMap;
use std::io;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::drive::Watcher;
use super::interpret::{Ending, Event, Halt, Machine, Program, Value};
use crate::analysis::Analysis;
use crate::mir::{BlockId, BlockIdx, Operand, ValueId};

/// Functions go by their names.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Profile(BTreeMap<String, FunctionProfile>);

/// Blocks and values go by their ids.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FunctionProfile {
    blocks: BTreeMap<u32, u64>,
    edges: BTreeMap<u32, BTreeMap<u32, u64>>,
    values: BTreeMap<u32, String>,
}

impl Profile {
    pub fn function(&self, name: &str) -> Option<&FunctionProfile> {
        self.0.get(name)
    }
}

impl FunctionProfile {
    pub fn block_count(&self, block: BlockId) -> u64 {
        self.blocks.get(&block.0).copied().unwrap_or(0)
    }

    pub fn edge_count(&self, from: BlockId, to: BlockId) -> u64 {
        self.edges.get(&from.0).and_then(|targets| targets.get(&to.0)).copied().unwrap_or(0)
    }

    pub fn last_value(&self, value: ValueId) -> Option<&str> {
        self.values.get(&value.0).map(String::as_str)
    }
}

pub struct Profiler(Vec<Tally>);

struct Tally {
    calls: u64,
    edges: FxHashMap<(BlockIdx, BlockIdx), u64>,
    /// By `Defs::number`.
    values: Vec<Option<Value>>,
}

impl Profiler {
    pub fn new(program: &Program<'_>) -> Self {
        let tally = |values| Tally { calls: 0, edges: FxHashMap::default(), values: vec![None; values] };
        Self(program.functions.iter().map(|analysis| tally(analysis.defs.count())).collect())
    }

    /// A program that stops at a PHI has come along the edge to it, though that step never ended.
    fn count_failed_edge(&mut self, program: &Program<'_>, halt: &Halt) {
        let (position, site) = halt.stack[0];
        let Analysis { function, cfg, .. } = program.functions[position];
        if let [.., previous, _] = halt.recent_blocks[..]
            && function[site.block].insts.get(site.position as usize).is_some_and(|inst| inst.op.is_phi())
            && let Some(&from) =
                cfg.predecessors(site.block).iter().find(|&&it| function[it].label.id == previous)
        {
            *self.0[position].edges.entry((from, site.block)).or_default() += 1;
        }
    }

    /// An object is shown as it is now, which may not be how it was when the value was defined.
    pub fn finish(mut self, program: &Program<'_>, ending: &Ending) -> Profile {
        if let Some(halt) = ending.halt() {
            self.count_failed_edge(program, halt);
        }
        let profiles = self.0.iter().zip(&program.functions).map(|(tally, analysis)| {
            let function = &analysis.function;
            let mut profile = FunctionProfile::default();
            let entry = function.blocks.get(analysis.cfg.entry.index());
            profile.blocks.extend(entry.map(|entry| (entry.label.id.0, tally.calls)));
            for (&(from, to), &count) in &tally.edges {
                let [from, to] = [from, to].map(|block| function[block].label.id.0);
                *profile.blocks.entry(to).or_default() += count;
                profile.edges.entry(from).or_default().insert(to, count);
            }
            profile.values.extend(function.definitions().filter_map(|value| {
                Some((value.id.0, tally.values[analysis.defs.number(value.id)?].as_ref()?.summary()))
            }));
            (function.name.node.to_string(), profile)
        });
        // Of two functions with one name, the first runs.
        Profile(profiles.rev().collect())
    }
}

impl<'a> Watcher<'a> for Profiler {
    fn after(&mut self, machine: &Machine<'a>, event: Event<'a>) -> io::Result<()> {
        let frame = machine.frame();
        let (tally, analysis) = (&mut self.0[frame.function()], frame.analysis());
        let keep = |defined: Operand| {
            if let Some(number) = analysis.defs.number(defined.id) {
                tally.values[number] = frame.value(defined.id).cloned();
            }
        };
        match event {
            Event::Entered => {
                tally.calls += 1;
                analysis.function.params.iter().copied().for_each(keep);
            }
            Event::Took(edge) => {
                *tally.edges.entry((edge.from, edge.to)).or_default() += 1;
                edge.choices.iter().filter_map(|choice| analysis.function[choice.phi].dst).for_each(keep);
            }
            Event::Ran | Event::Acted | Event::Returned => {
                analysis.function[frame.finished().0].dst.into_iter().for_each(keep)
            }
        }
        Ok(())
    }
}
