//! The state of each of a PHI's inputs, for hovers and graphs alike.

use crate::analysis::{Analysis, Wiring};
use crate::mir::{BlockId, Site, ValueId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, ts_rs::TS)]
#[serde(rename = "PhiStatus", rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// The predecessor has no input.
    Missing,
    /// The value is not defined on every path to the edge.
    Unavailable,
    /// The block is no predecessor.
    Stale,
    /// An earlier input gives this predecessor another value.
    Duplicate,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Ok => "ok",
            Status::Missing => "missing",
            Status::Unavailable => "unavailable",
            Status::Stale => "stale",
            Status::Duplicate => "duplicate",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub from: BlockId,
    pub value: Option<ValueId>,
    pub status: Status,
}

/// A row for each real predecessor, in file order, then one for each input that fits none.
pub fn rows(analysis: &Analysis, phi: Site) -> Vec<Row> {
    let wiring = Wiring::new(analysis, phi);
    let wired = wiring.wired.iter().map(|&(from, input)| (from, Some(input.value.id)));
    let mut edges: Vec<_> = wired.chain(wiring.missing.iter().map(|&from| (from, None))).collect();
    edges.sort_unstable();
    let edges = edges.into_iter().map(|(from, value)| {
        let status = match value {
            None => Status::Missing,
            Some(value) if analysis.fits_edge(value, from) => Status::Ok,
            Some(_) => Status::Unavailable,
        };
        Row { from: analysis.function[from].label.id, value, status }
    });
    let stale = wiring.stale.iter().map(|input| (input, Status::Stale));
    let duplicates = wiring.conflicts.iter().map(|(_, input)| (input, Status::Duplicate));
    let spare = stale.chain(duplicates);
    edges
        .chain(spare.map(|(input, status)| Row { from: input.block.id, value: Some(input.value.id), status }))
        .collect()
}
