//! `nyllvm/view`, `nyllvm/mir` and `nyllvm/functions`.

use serde::{Deserialize, Serialize};
use tower_lsp::ls_types::{Diagnostic, Range, TextDocumentIdentifier, Uri};
use ts_rs::TS;

use super::status::Format;
use crate::ide::{Level, ViewKind};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ViewParams {
    #[ts(type = "TextDocumentIdentifier")]
    pub text_document: TextDocumentIdentifier,
    pub kind: ViewKind,
    pub function: Option<String>,
    /// Whether the compact MIR is to be read through its copies and constants.
    pub fold: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct ViewResult {
    /// The document that each `source` is in.
    #[ts(type = "string")]
    pub uri: Uri,
    pub text: String,
    pub map: Vec<Mapping>,
    #[ts(type = "Diagnostic[]")]
    pub diagnostics: Vec<Diagnostic>,
    pub faults: Vec<FaultMapping>,
}

#[derive(Serialize, TS)]
pub struct Mapping {
    #[ts(type = "Range")]
    pub source: Range,
    #[ts(type = "Range")]
    pub target: Range,
    pub kind: Level,
    pub function: String,
    pub block: Option<u32>,
}

/// A fault's token, and a line of the view that tells of it.
#[derive(Serialize, TS)]
pub struct FaultMapping {
    #[ts(type = "Range")]
    pub source: Range,
    #[ts(type = "Range")]
    pub target: Range,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MirParams {
    #[ts(type = "TextDocumentIdentifier")]
    pub text_document: TextDocumentIdentifier,
}

#[derive(Serialize, TS)]
pub struct Mir {
    pub text: String,
    pub format: Format,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FunctionsParams {
    #[ts(type = "TextDocumentIdentifier")]
    pub text_document: TextDocumentIdentifier,
}

#[derive(Serialize, TS)]
pub struct Functions {
    /// The document that each `range` is in.
    #[ts(type = "string")]
    pub uri: Uri,
    pub functions: Vec<FunctionInfo>,
}

#[derive(Serialize, TS)]
pub struct FunctionInfo {
    pub name: String,
    #[ts(type = "Range")]
    pub range: Range,
    pub errors: usize,
    /// Where the source declares it, if the request was about a source.
    #[ts(type = "Range | null")]
    pub declaration: Option<Range>,
}
