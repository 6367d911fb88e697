//! The module's `cfg`, which is where the compiler records each function's entry block.

use serde_json::{Value, json};

use crate::analysis::Cfg;
use crate::mir::{BlockIdx, Function, Op};

/// What `cfg` says of a block.
#[derive(PartialEq)]
pub struct BlockSummary {
    is_reachable: bool,
    successors: Vec<u32>,
    terminator: &'static str,
}

impl BlockSummary {
    pub fn new(function: &Function, cfg: &Cfg, block: BlockIdx) -> Self {
        let mut successors: Vec<_> = function[block].targets().map(|target| target.id.0).collect();
        successors.sort_unstable();
        successors.dedup();
        let terminator = match function[block].terminator().map(|inst| &inst.op) {
            Some(Op::Jump { .. }) => "Jump",
            Some(Op::Branch { .. }) => "Branch",
            Some(Op::Return { .. }) => "Return",
            Some(_) => "Unknown",
            None => "None",
        };
        Self { is_reachable: cfg.is_reachable(block), successors, terminator }
    }

    pub fn members(&self) -> [(&'static str, Value); 3] {
        [
            ("reachable", json!(self.is_reachable)),
            ("successors", json!(self.successors)),
            ("terminator", json!(self.terminator)),
        ]
    }
}

pub fn record(function: &Function) -> Value {
    let cfg = Cfg::new(function);
    let blocks = function.block_indices().map(|block| {
        let id = ("id", json!(function[block].label.id.0));
        BlockSummary::new(function, &cfg, block).members().into_iter().chain([id]).collect::<Value>()
    });
    let entry = function.blocks.get(cfg.entry.index()).map(|block| block.label.id.0);
    json!({"name": function.name.node.as_str(), "entry_block": entry, "blocks": blocks.collect::<Value>()})
}
