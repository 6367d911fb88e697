//! The module's `cfg`, which repeats each function's name and block ids outside the function.

use crate::engine::Snapshot;
use crate::mir::{BlockId, Span};
use crate::read::json::Json;
use crate::read::read_cfg;

/// A function's name or one of its block ids, in `cfg`.
pub struct Mention {
    pub span: Span,
    pub block: Option<BlockId>,
}

/// Calls `visit` with each mention and the name of its function. Says whether the file could be read.
pub fn for_each_mention(snapshot: &Snapshot, mut visit: impl FnMut(&str, Mention)) -> bool {
    let Ok((cfg, origin)) = read_cfg(snapshot.as_str()) else { return false };
    for record in cfg.as_ref().and_then(|cfg| cfg.get("functions")).into_iter().flat_map(Json::children) {
        let Some((name, span)) = record.get("name").and_then(|name| Some((name.as_str()?, name.span))) else {
            continue;
        };
        visit(name, Mention { span: span.shifted(origin), block: None });
        let blocks = record.get("blocks").into_iter().flat_map(Json::children);
        let in_blocks = blocks.flat_map(|block| ["id", "successors"].map(|key| block.get(key))).flatten();
        for ids in record.get("entry_block").into_iter().chain(in_blocks) {
            for json in ids.elements().unwrap_or(std::slice::from_ref(ids)) {
                if let Some(id) = json.as_number() {
                    visit(name, Mention { span: json.span.shifted(origin), block: Some(BlockId(id)) });
                }
            }
        }
    }
    true
}

/// If `offset` is on a mention: its span, and the offset of what it stands for in the function.
pub fn resolve(snapshot: &Snapshot, offset: u32) -> Option<(Span, u32)> {
    if snapshot.function_at(offset).is_some() {
        return None;
    }
    let mut found = None;
    for_each_mention(snapshot, |name, Mention { span, block }| {
        if (span.start..=span.end).contains(&offset) {
            found = meaning(snapshot, name, block).map(|meant| (span, meant));
        }
    });
    found
}

fn meaning(snapshot: &Snapshot, function: &str, block: Option<BlockId>) -> Option<u32> {
    let entry = snapshot.function_named(function).filter(|entry| !entry.is_stale)?;
    let Some(block) = block else { return Some(entry.name_span().start) };
    let position = entry.unit.written.analysis.cfg.position(block)?;
    Some(entry.span.start + entry.function()[position].label.span.start)
}
