//! `nyllvm/cfg`. Blocks and values are given by their ids.

use serde::{Deserialize, Serialize};
use tower_lsp::ls_types::{Range, TextDocumentIdentifier, Uri};
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CfgParams {
    #[ts(type = "TextDocumentIdentifier")]
    pub text_document: TextDocumentIdentifier,
    pub function: String,
    pub fold: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct Cfg {
    /// The document that each `range` is in.
    #[ts(type = "string")]
    pub uri: Uri,
    pub function: String,
    pub entry: Option<u32>,
    pub blocks: Vec<Block>,
    pub edges: Vec<Edge>,
    pub faults: Vec<Fault>,
}

#[derive(Serialize, TS)]
pub struct Block {
    pub id: u32,
    #[ts(type = "Range")]
    pub range: Range,
    pub instructions: Vec<Instruction>,
    pub reachable: bool,
    pub idom: Option<u32>,
    pub count: Option<u64>,
}

#[derive(Serialize, TS)]
pub struct Instruction {
    pub text: String,
    #[ts(type = "Range")]
    pub range: Range,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    #[ts(type = r#""then" | "else" | null"#)]
    pub label: Option<&'static str>,
    pub back: bool,
    pub phi_inputs: Vec<PhiInput>,
    pub count: Option<u64>,
}

#[derive(Serialize, TS)]
pub struct PhiInput {
    pub dst: u32,
    pub value: Option<u32>,
    /// How the value reads, if the graph is folded: its source, or a constant.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub text: Option<String>,
    pub status: crate::ide::PhiStatus,
}

#[derive(Serialize, TS)]
pub struct Fault {
    pub code: &'static str,
    #[ts(type = r#""error" | "warning""#)]
    pub severity: &'static str,
    pub message: String,
    pub block: Option<u32>,
    #[ts(type = "Range")]
    pub range: Range,
    pub path: Vec<u32>,
    /// The edge on which a comparison found the wrong value to be taken.
    pub edge: Option<EdgeId>,
}

#[derive(Serialize, TS)]
pub struct EdgeId {
    pub from: u32,
    pub to: u32,
}
