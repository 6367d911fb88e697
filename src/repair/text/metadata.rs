//! Keeps a function's `metadata` true of its values: their types, and their exact arithmetic.

use rustc_hash::FxHashMap;

use super::edit::TextEdit;
use super::layout::{Layout, member_span};
use super::lists::{self, Item};
use crate::mir::{Function, ValueId};
use crate::read::json::{Json, Member};
use crate::read::spelling::EXACT_ROUTES;
use crate::write;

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
    for member in metadata
        .members()
        .unwrap_or_default()
        .iter()
        .filter(|member| EXACT_ROUTES.contains(&&*member.key.name))
    {
        edits.extend(exact_routes(layout, &member.json, originals));
    }
    edits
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

/// A route is found by its `dst`, so each new name of a value needs a copy.
fn exact_routes(
    layout: &Layout<'_>,
    list: &Json<'_>,
    originals: &FxHashMap<ValueId, ValueId>,
) -> Vec<TextEdit> {
    let Some(routes) = list.elements() else { return Vec::new() };
    let by_dst = routes.iter().filter_map(|route| {
        let dst = route.get("dst")?;
        Some((ValueId(dst.as_number()?), (route.span, dst.span)))
    });
    let by_dst: FxHashMap<_, _> = by_dst.collect();
    let mut copies: Vec<_> =
        originals.iter().filter_map(|(&new, old)| Some((new, *by_dst.get(old)?))).collect();
    copies.sort_unstable();
    let copy = |(new, (route, dst)): (ValueId, _)| {
        Item::New(Item::Old(route, vec![TextEdit::new(dst, new.0.to_string())]).into_text(layout))
    };
    let items = routes.iter().map(|route| Item::unchanged(route.span)).chain(copies.into_iter().map(copy));
    lists::edits(layout, list, items.collect(), false)
}
