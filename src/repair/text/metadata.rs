//! Keeps a function's `metadata` true of its values: their types, their exact arithmetic, and its hints.

use rustc_hash::FxHashMap;

use super::edit::TextEdit;
use super::layout::{Layout, member_span};
use super::lists::{self, Item};
use crate::mir::{Function, Op, ValueId};
use crate::read::json::{Json, Keep, Member};
use crate::read::spelling::EXACT_ROUTES;
use crate::write;

/// Of a hint, only where it is.
pub const KEEP: Keep = Keep::Members(|key| {
    Some(if key == "value_types" || EXACT_ROUTES.contains(&key) {
        Keep::All
    } else {
        Keep::Members(|_| None)
    })
});

pub fn edits(
    layout: &Layout<'_>,
    function: &Json<'_>,
    written: &Function,
    repaired: &Function,
    originals: &FxHashMap<ValueId, ValueId>,
) -> Vec<TextEdit> {
    let Some(metadata) = function.get("metadata") else { return Vec::new() };
    let mut edits = Vec::new();
    if let Some(types) = metadata.get("value_types").filter(|_| written.value_types != repaired.value_types) {
        edits.extend(value_types(layout, types, repaired, originals));
    }
    for Member { key, json } in metadata.members().unwrap_or_default() {
        if EXACT_ROUTES.contains(&&*key.name) {
            edits.extend(exact_routes(layout, json, repaired, originals));
        } else if key.name != "value_types" && goes_stale(&key.name, layout.slice(json.span)) {
            edits.extend(emptied(layout, &key.name, json));
        }
    }
    edits
}

/// Whether a hint for other backends says where instructions are, or how values flow between them.
fn goes_stale(name: &str, text: &str) -> bool {
    const PLACES: [&str; 3] = ["instruction_ind", "\"block\"", "_block\""];
    const FLOWS: [&str; 6] = ["_route", "_routes", "_facts", "_relations", "_candidates", "_kernel_plans"];
    FLOWS.iter().any(|ending| name.ends_with(ending)) || PLACES.iter().any(|key| text.contains(key))
}

/// Makes a hint what the compiler writes when it has none.
fn emptied(layout: &Layout<'_>, name: &str, hint: &Json<'_>) -> Option<TextEdit> {
    let text = layout.slice(hint.span);
    let nothing = match text.as_bytes()[0] {
        b'[' => "[]",
        b'{' if name.ends_with("_route") => "null",
        b'{' => "{}",
        _ => return None,
    };
    (text != nothing).then(|| TextEdit::new(hint.span, nothing))
}

fn value_types(
    layout: &Layout<'_>,
    types: &Json<'_>,
    repaired: &Function,
    originals: &FxHashMap<ValueId, ValueId>,
) -> Vec<TextEdit> {
    let id_of = |member: &Member<'_>| member.key.name.parse().ok().map(ValueId);
    let members = types.members().unwrap_or_default();
    let old: FxHashMap<_, _> =
        members.iter().filter_map(|member| Some((id_of(member)?, member.json.span))).collect();
    let kept =
        members.iter().filter(|member| id_of(member).is_none_or(|id| repaired.value_types.contains_key(&id)));
    let mut entries: Vec<_> =
        kept.map(|member| (member.key.name.to_string(), Item::unchanged(member_span(member)))).collect();
    for (id, hint) in repaired.value_types.iter().filter(|(id, _)| !old.contains_key(id)) {
        // A new name of an old value is spelt as that was.
        let model = originals.get(id).and_then(|original| old.get(original));
        let spelling = model.map_or_else(
            || layout.value(&write::type_of(hint)),
            |&span| Item::unchanged(span).into_text(layout),
        );
        let key = id.0.to_string();
        let member = layout.member(&key, &spelling);
        entries.push((key, Item::New(member)));
    }
    // The compiler sorts the ids as text.
    if members.is_sorted_by_key(|member| &member.key.name) && !members.is_sorted_by_key(id_of) {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
    }
    lists::edits(layout, types, entries.into_iter().map(|(_, item)| item).collect(), false)
}

/// We find a route by its `dst`, so each new name of a value needs a copy. Others find it by its place.
fn exact_routes(
    layout: &Layout<'_>,
    list: &Json<'_>,
    repaired: &Function,
    originals: &FxHashMap<ValueId, ValueId>,
) -> Vec<TextEdit> {
    let routes = list.elements().unwrap_or_default();
    if routes.is_empty() {
        return Vec::new();
    }
    let sites: FxHashMap<_, _> =
        repaired.insts().filter_map(|(site, inst)| Some((inst.dst?.id, site))).collect();
    let dst_of = |route: &Json<'_>| route.get("dst")?.as_number().map(ValueId);
    let updated = |route: &Json<'_>, dst: ValueId| {
        let site = *sites.get(&dst)?;
        let mut numbers = vec![
            ("dst", dst.0),
            ("block", repaired[site.block].label.id.0),
            ("instruction_index", site.position),
        ];
        if let Op::Binary { lhs, rhs, .. } | Op::Compare { lhs, rhs, .. } = repaired[site].op {
            numbers.extend([("lhs", lhs.id.0), ("rhs", rhs.id.0)]);
        }
        let edits =
            numbers.into_iter().filter_map(|(key, number)| layout.renumber(route.get(key)?.span, number));
        Some(Item::Old(route.span, edits.collect()))
    };
    let by_dst: FxHashMap<_, _> = routes.iter().filter_map(|route| Some((dst_of(route)?, route))).collect();
    let mut copies: Vec<_> =
        originals.iter().filter_map(|(&new, old)| Some((new, *by_dst.get(old)?))).collect();
    copies.sort_unstable_by_key(|&(new, _)| new);
    let copies =
        copies.into_iter().filter_map(|(new, route)| Some(Item::New(updated(route, new)?.into_text(layout))));
    let kept = routes.iter().filter_map(|route| {
        dst_of(route).map_or(Some(Item::unchanged(route.span)), |dst| updated(route, dst))
    });
    lists::edits(layout, list, kept.chain(copies).collect(), false)
}
