//! Adds, removes and moves the items of an array or object, and minds the commas.

use super::edit::{TextEdit, apply};
use super::layout::{Layout, member_span};
use crate::mir::Span;
use crate::read::json::Json;

pub enum Item {
    /// Text of the file, from this list or another, and the edits to make inside it.
    Old(Span, Vec<TextEdit>),
    /// Loose text.
    New(String),
}

impl Item {
    pub fn unchanged(span: Span) -> Self {
        Self::Old(span, Vec::new())
    }

    pub fn into_text(self, layout: &Layout<'_>) -> String {
        match self {
            Item::Old(span, edits) => {
                layout.lifted(&apply(layout.slice(span), span.start, edits), span.start)
            }
            Item::New(text) => text,
        }
    }
}

/// The edits after which `list` holds `items`. If it was empty, `is_split` gives each a line.
pub fn edits(layout: &Layout<'_>, list: &Json<'_>, items: Vec<Item>, is_split: bool) -> Vec<TextEdit> {
    let old: Vec<Span> = match list.members() {
        Some(members) => members.iter().map(member_span).collect(),
        None => list.elements().unwrap_or_default().iter().map(|element| element.span).collect(),
    };
    let (Some(&first), Some(&last), false) = (old.first(), old.last(), items.is_empty()) else {
        let texts: Vec<_> = items.into_iter().map(|item| item.into_text(layout)).collect();
        let inside = Span { start: list.span.start + 1, end: list.span.end - 1 };
        let is_changed = !(old.is_empty() && texts.is_empty());
        return Vec::from_iter(
            is_changed.then(|| layout.replace(inside, &layout.joined(&texts, is_split, ""))),
        );
    };
    let separator = match old.get(1) {
        _ if layout.is_split(list.span) => format!(",{}", layout.lead(list.span)),
        Some(&second) => layout.between(first, second).to_owned(),
        None => layout.comma.to_owned(),
    };
    let position =
        |item: &Item| if let Item::Old(span, _) = item { old.binary_search(span).ok() } else { None };
    let staying = longest_increasing(&items.iter().map(position).collect::<Vec<_>>());

    let mut edits = Vec::new();
    // The first old item that has been neither kept nor removed, and the texts that go before it.
    let (mut next, mut arriving) = (0, Vec::new());
    for (item, stays_at) in items.into_iter().zip(staying) {
        match (item, stays_at) {
            (Item::Old(span, inner), Some(position)) => {
                if position > next || !arriving.is_empty() {
                    let text: String = arriving.drain(..).map(|text: String| text + &separator).collect();
                    edits.push(TextEdit::new(Span { start: old[next].start, end: span.start }, text));
                }
                edits.extend(inner);
                next = position + 1;
            }
            (item, _) => arriving.push(layout.placed(&item.into_text(layout), last.start)),
        }
    }
    if next == 0 {
        edits.push(TextEdit::new(Span { start: first.start, end: last.end }, arriving.join(&separator)));
    } else if next < old.len() || !arriving.is_empty() {
        let text: String = arriving.iter().flat_map(|text| [separator.as_str(), text]).collect();
        edits.push(TextEdit::new(Span { start: old[next - 1].end, end: last.end }, text));
    }
    edits
}

/// Keeps as many of the positions as can stay in their order. The other items have to move.
fn longest_increasing(positions: &[Option<usize>]) -> Vec<Option<usize>> {
    // For each length, the item that ends the best run of that length.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = vec![None; positions.len()];
    for (item, position) in positions.iter().enumerate().filter(|(_, position)| position.is_some()) {
        let length = ends.partition_point(|&end| positions[end] < *position);
        previous[item] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = item,
            None => ends.push(item),
        }
    }
    let mut staying = vec![None; positions.len()];
    for item in std::iter::successors(ends.last().copied(), |&item| previous[item]) {
        staying[item] = positions[item];
    }
    staying
}
