//! Our extensions of the protocol, as `docs/protocol.md` describes them.
//!
//! The VS Code extension's types are generated from these: `UPDATE_DOCS=1 cargo test typescript`.

mod compare;
mod counterparts;
mod graph;
mod reduce;
mod run;
mod status;
#[cfg(test)]
mod typescript;
mod views;

use std::fmt;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use tower_lsp::ls_types::{Location, Uri};
use ts_rs::TS;

pub use compare::*;
pub use counterparts::*;
pub use graph::*;
pub use reduce::*;
pub use run::*;
pub use status::*;
pub use views::*;

pub const EMIT_OBJECT: &str = "nyllvm.emitObject";
pub const SHOW_VIEW: &str = "nyllvm.showView";
pub const SHOW_GRAPH: &str = "nyllvm.showGraph";
pub const RUN_WITNESS: &str = "nyllvm.runWitness";
pub const REDUCE: &str = "nyllvm.reduce";
/// Stands in for a code action's edit, with a client that knows only commands.
pub const APPLY_EDIT: &str = "nyllvm.applyEdit";

/// The parameters of a request or of a notification.
pub trait Method {
    const NAME: &str;
}

impl Method for ViewParams {
    const NAME: &str = "nyllvm/view";
}

impl Method for MirParams {
    const NAME: &str = "nyllvm/mir";
}

impl Method for CounterpartsParams {
    const NAME: &str = "nyllvm/counterparts";
}

impl Method for CfgParams {
    const NAME: &str = "nyllvm/cfg";
}

impl Method for FunctionsParams {
    const NAME: &str = "nyllvm/functions";
}

impl Method for ExplainParams {
    const NAME: &str = "nyllvm/explain";
}

impl Method for RunParams {
    const NAME: &str = "nyllvm/run";
}

impl Method for DiffParams {
    const NAME: &str = "nyllvm/diff";
}

impl Method for CompareParams {
    const NAME: &str = "nyllvm/compare";
}

impl Method for ReduceParams {
    const NAME: &str = "nyllvm/reduce";
}

impl Method for FollowParams {
    const NAME: &str = "nyllvm/follow";
}

impl Method for Status {
    const NAME: &str = "nyllvm/status";
}

impl Method for Output {
    const NAME: &str = "nyllvm/output";
}

#[derive(Deserialize, TS)]
pub struct ExplainParams {
    pub code: String,
}

#[derive(Serialize, TS)]
pub struct Explanation {
    pub markdown: String,
}

#[derive(Deserialize, TS)]
pub struct FollowParams {
    #[ts(type = "string[]")]
    pub uris: Vec<Uri>,
}

/// The result of the command `nyllvm.emitObject`.
#[derive(Serialize, TS)]
pub struct EmitResult {
    pub path: String,
    pub bytes: usize,
    /// How many faults lenient mode repaired, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub repairs: Option<NonZeroUsize>,
    /// How many values the repairs made up, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub zeros: Option<NonZeroUsize>,
}

/// The `data` of an error: what the user could do about it.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Remedy {
    /// The fault to look at.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, type = "Location")]
    pub location: Option<Location>,
    /// The setting to change, without its section.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub setting: Option<&'static str>,
    /// The request must name a `source`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub needs_source: Option<bool>,
}

/// An error with a remedy.
#[derive(Clone, Debug)]
pub struct Refusal(pub String, pub Remedy);

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}
