//! A block: its neighbours, its immediate dominator and its IR.

use super::listing;
use crate::analysis::Analysis;
use crate::diagnostic::wording::{abridged, counted, listed};
use crate::engine::FunctionEntry;
use crate::ide::ir::Part;
use crate::ide::markup::Page;
use crate::mir::BlockIdx;

pub fn describe(page: &mut Page, entry: &FunctionEntry, block: BlockIdx) {
    let Analysis { function, cfg, dominators, .. } = &entry.unit.written.analysis;
    let label = |block: BlockIdx| function[block].label;
    let labels = |blocks: &[BlockIdx]| listed(blocks.iter().copied().map(label));
    let is_loop_header = cfg.predecessors(block).iter().any(|&from| dominators.dominates(block, from));
    let roles = [
        (block == cfg.entry, ", entry"),
        (is_loop_header, ", loop header"),
        (!cfg.is_reachable(block), ", unreachable"),
    ];
    page.paragraph(format!(
        "{} of {}: {}{}",
        page.strong(label(block)),
        page.code(abridged(&function.name.node)),
        counted(function[block].insts.len(), "instruction"),
        roles.iter().filter(|(holds, _)| *holds).map(|(_, role)| *role).collect::<String>(),
    ));
    page.list([
        format!("Predecessors: {}", labels(cfg.predecessors(block))),
        format!("Successors: {}", labels(cfg.successors(block))),
        format!("Immediate dominator: {}", labels(dominators.idom(block).as_slice())),
    ]);
    listing::show(page, entry, Part::Block(label(block).id));
}
