//! Two versions of a function as lines, in one set of names.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::listing::{Id, Listing};
use super::pairing::partners;
use crate::analysis::Analysis;
use crate::mir::Printable;

/// Both have the ids of `new`. An id that only `old` has keeps its number, and is marked with `'`.
pub fn aligned(old: &Analysis, new: &Analysis, deadline: Instant) -> [Vec<String>; 2] {
    let (old, new) = (Listing::new(old), Listing::new(new));
    let partners = partners(&old, &new, deadline);
    let places = places(&new);
    [lines(&old, &places, |id| partners.get(&id).copied()), lines(&new, &places, Some)]
}

/// A function that the other version lacks.
pub fn alone(analysis: &Analysis) -> Vec<String> {
    let listing = Listing::new(analysis);
    lines(&listing, &places(&listing), Some)
}

/// The order of blocks and PHIs, by which those of both versions are sorted.
fn places(listing: &Listing<'_>) -> FxHashMap<Id, usize> {
    let ids = listing.blocks.iter().flat_map(|block| {
        block.phis.iter().filter_map(|phi| Some(Id::Value(phi.dst?.id))).chain([Id::Block(block.id)])
    });
    ids.zip(0..).collect()
}

fn lines(
    listing: &Listing<'_>,
    places: &FxHashMap<Id, usize>,
    partner: impl Fn(Id) -> Option<Id>,
) -> Vec<String> {
    let spell = |id| match id {
        Id::Value(value) => value.to_string(),
        Id::Block(block) => block.to_string(),
    };
    let name = |id| partner(id).map_or_else(|| spell(id) + "'", spell);
    let place = |id| (partner(id).and_then(|id| places.get(&id).copied()).unwrap_or(usize::MAX), partner(id));
    let function = &listing.analysis.function;
    let params: Vec<_> = function.params.iter().map(|param| name(Id::Value(param.id))).collect();
    let mut lines = vec![format!("function {}({}) {{", Printable(&function.name.node), params.join(", "))];
    for block in &listing.blocks {
        lines.push(format!("{}:", name(Id::Block(block.id))));
        let mut phis = block.phis.clone();
        phis.sort_by_key(|phi| phi.dst.map(|dst| place(Id::Value(dst.id))));
        lines.extend(
            phis.iter()
                .chain(&block.rest)
                .map(|inst| format!("  {}", listing.sorted_text(inst, name, place))),
        );
    }
    lines.push("}".to_owned());
    lines
}
