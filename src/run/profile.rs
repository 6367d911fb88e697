//! What a run leaves for the editor: how often each block and edge ran, and each value's last value.

use std::collections::BTreeMap;
use std::io;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::interpret::{Event, Observer, Program, Value};
use crate::mir::{BlockId, BlockIdx, ValueId};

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

    /// An object is shown as it is now, which may not be how it was when the value was defined.
    pub fn finish(self, program: &Program<'_>) -> Profile {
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

impl Observer for Profiler {
    fn observe(&mut self, function: usize, _depth: usize, event: Event<'_>) -> io::Result<()> {
        let tally = &mut self.0[function];
        match event {
            Event::Call { .. } => tally.calls += 1,
            Event::Edge { from, to } => *tally.edges.entry((from, to)).or_default() += 1,
            Event::Define { number, value } => tally.values[number] = Some(value.clone()),
            Event::Phi { .. } | Event::Return { .. } => {}
        }
        Ok(())
    }
}
