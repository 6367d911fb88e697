//! A function's list of blocks, and each block's list of instructions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::TextEdit;
use super::insts::Insts;
use super::layout::{Layout, member_span};
use super::lists::{self, Item};
use crate::mir::{Block, Function, Span};
use crate::read::json::Json;
use crate::read::keys;

pub fn all<'j, 'a>(function: &'j Json<'a>) -> Vec<&'j Json<'a>> {
    function.get("blocks").into_iter().flat_map(Json::children).collect()
}

pub fn instruction_list<'j, 'a>(block: &'j Json<'a>) -> Option<&'j Json<'a>> {
    keys::INSTRUCTIONS.iter().filter_map(|key| block.get(key)).find(|list| list.elements().is_some())
}

fn terminator<'j, 'a>(block: &'j Json<'a>) -> Option<&'j Json<'a>> {
    block.get("terminator").filter(|json| json.members().is_some())
}

/// The instructions of a block, with the one under its `terminator` key.
pub fn instructions<'j, 'a>(block: &'j Json<'a>) -> impl Iterator<Item = &'j Json<'a>> {
    instruction_list(block).and_then(Json::elements).unwrap_or_default().iter().chain(terminator(block))
}

pub fn edits(
    layout: &Layout<'_>,
    function: &Json<'_>,
    written: &Function,
    repaired: &Function,
) -> Vec<TextEdit> {
    let Some(list) = function.get("blocks") else { return Vec::new() };
    let blocks = all(function);
    let insts = Insts::new(layout, repaired, blocks.iter().flat_map(|block| instructions(block)));
    // Each block's object, and the item of the list that holds it, which may include a key.
    let mut old: FxHashMap<Span, (&Json<'_>, Span)> =
        blocks.iter().map(|&json| (json.span, (json, json.span))).collect();
    old.extend(
        list.members()
            .unwrap_or_default()
            .iter()
            .map(|member| (member.json.span, (&member.json, member_span(member)))),
    );
    let endings: FxHashSet<Span> =
        written.blocks.iter().filter_map(|block| Some(block.insts.last()?.span)).collect();

    let item = |block: &Block| match old.get(&block.span) {
        Some(&(json, item)) if block.part_of.is_none() => {
            Item::Old(item, old_block(layout, &insts, json, block, &endings))
        }
        _ if list.members().is_some() => {
            Item::New(layout.member(&block.label.id.0.to_string(), &new_block(layout, &insts, block)))
        }
        _ => Item::New(new_block(layout, &insts, block)),
    };
    lists::edits(layout, list, repaired.blocks.iter().map(item).collect(), layout.splits_lists)
}

/// `endings` holds the last instruction of each block as it is written.
fn old_block(
    layout: &Layout<'_>,
    insts: &Insts<'_, '_>,
    json: &Json<'_>,
    block: &Block,
    endings: &FxHashSet<Span>,
) -> Vec<TextEdit> {
    let mut items = insts.items(&block.insts);
    let mut edits = Vec::new();
    if let Some(key) = terminator(json)
        && let Some(last) = block.insts.last()
    {
        match items.pop_if(|item| matches!(item, Item::Old(span, _) if *span == key.span)) {
            Some(Item::Old(_, inner)) => edits.extend(inner),
            // The key repeats the last instruction, and has to go on doing so.
            _ => edits.extend(insts.repeat(last, key, endings.contains(&last.span))),
        }
    }
    match instruction_list(json) {
        Some(list) => edits.extend(lists::edits(layout, list, items, layout.splits_lists)),
        None if items.is_empty() => {}
        None => edits.push(layout.set_member(json, "instructions", &new_list(layout, items))),
    }
    edits
}

fn new_block(layout: &Layout<'_>, insts: &Insts<'_, '_>, block: &Block) -> String {
    let members = vec![
        ("id", block.label.id.0.to_string()),
        ("instructions", new_list(layout, insts.items(&block.insts))),
    ];
    layout.object(members, layout.splits_blocks)
}

fn new_list(layout: &Layout<'_>, items: Vec<Item>) -> String {
    layout.array(items.into_iter().map(|item| item.into_text(layout)).collect(), layout.splits_lists)
}
