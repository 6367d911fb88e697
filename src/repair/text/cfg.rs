//! Keeps the module's `cfg` true of the blocks that a repair has changed.

use rustc_hash::FxHashMap;

use super::edit::TextEdit;
use super::layout::Layout;
use super::lists::{self, Item};
use crate::analysis::Cfg;
use crate::mir::{BlockId, BlockIdx, Function};
use crate::read::json::Json;
use crate::read::read_cfg;
use crate::write::BlockSummary;

/// Of a block with several terminators, `cfg` may describe any one, so their number counts too.
type Summary = (BlockSummary, usize);

/// The edits of `file` for pairs of a function as written and its repair.
pub fn edits(file: &str, repairs: &[(&Function, &Function)]) -> Vec<TextEdit> {
    let changes = repairs.iter().map(|&(written, repaired)| (repaired, changed_blocks(written, repaired)));
    let changes: Vec<_> = changes.filter(|(_, blocks)| !blocks.is_empty()).collect();
    if changes.is_empty() {
        return Vec::new();
    }
    // A file with a syntax error elsewhere has no `cfg` to speak of.
    let Ok((Some(cfg), origin)) = read_cfg(file) else { return Vec::new() };
    let records = cfg.get("functions").and_then(Json::elements).unwrap_or_default();
    let mut records: FxHashMap<&str, &Json<'_>> =
        records.iter().filter_map(|record| Some((record.get("name")?.as_str()?, record))).collect();
    let mut edits = Vec::new();
    for (repaired, blocks) in changes {
        let Some(record) = records.remove(repaired.name.node.as_str()) else { continue };
        let first = record.get("blocks").and_then(|blocks| blocks.elements()?.first());
        let model = first.filter(|first| first.members().is_some()).unwrap_or(record);
        let layout = Layout::new(file, origin, record, model, None, Some(model));
        if let (Some(token), Some(entry)) = (record.get("entry_block"), repaired.recorded_entry) {
            edits.extend(layout.renumber(token.span, entry.0));
        }
        edits.extend(record.get("blocks").map(|list| block_edits(&layout, list, blocks)).unwrap_or_default());
    }
    edits.into_iter().map(|edit| TextEdit { span: edit.span.shifted(origin), ..edit }).collect()
}

fn changed_blocks(written: &Function, repaired: &Function) -> FxHashMap<BlockId, Summary> {
    let old = summaries(written);
    let mut new = summaries(repaired);
    // The parts of a block that `while` divides are new to the text.
    if written.blocks.iter().all(|block| block.part_of.is_none()) {
        new.retain(|id, summary| old.get(id) != Some(summary));
    }
    new
}

fn summaries(function: &Function) -> FxHashMap<BlockId, Summary> {
    let cfg = Cfg::new(function);
    let summary = |block: BlockIdx| {
        let terminators = function[block].insts.iter().filter(|inst| inst.ends_block()).count();
        (BlockSummary::new(function, &cfg, block), terminators)
    };
    function.block_indices().map(|block| (function[block].label.id, summary(block))).collect()
}

fn block_edits(
    layout: &Layout<'_>,
    list: &Json<'_>,
    mut changed: FxHashMap<BlockId, Summary>,
) -> Vec<TextEdit> {
    let Some(records) = list.elements() else { return Vec::new() };
    let mut items = Vec::new();
    for record in records {
        let summary = record.get("id").and_then(|id| changed.remove(&BlockId(id.as_number()?)));
        let members = summary.into_iter().flat_map(|summary| members(layout, &summary));
        let differing = members.filter_map(|(key, text)| {
            let old = record.get(key)?.span;
            let visible = |text: &str| text.split_whitespace().collect::<String>();
            (visible(layout.slice(old)) != visible(&text)).then(|| layout.replace(old, &text))
        });
        items.push(Item::Old(record.span, differing.collect()));
    }
    let mut new: Vec<_> = changed.into_iter().collect();
    new.sort_by_key(|&(id, _)| id);
    items.extend(new.iter().map(|(id, summary)| {
        let members = [("id", id.0.to_string())].into_iter().chain(members(layout, summary));
        Item::New(layout.object(members.collect(), layout.splits_insts))
    }));
    lists::edits(layout, list, items, layout.splits_insts)
}

fn members(layout: &Layout<'_>, (summary, _): &Summary) -> [(&'static str, String); 3] {
    summary.members().map(|(key, value)| (key, layout.value(&value)))
}
