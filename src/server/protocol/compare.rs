//! `nyllvm/diff` and `nyllvm/compare`.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};
use tower_lsp::ls_types::{Diagnostic, TextDocumentIdentifier, Uri};
use ts_rs::TS;

use crate::ide::Change;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct DiffParams {
    #[ts(type = "TextDocumentIdentifier")]
    pub text_document: TextDocumentIdentifier,
    /// The older side. Without it, that is the document's previous version.
    #[ts(optional, type = "string")]
    pub against: Option<Uri>,
    pub function: Option<String>,
}

#[derive(Serialize, TS)]
pub struct DiffResult {
    /// As the command line prints it.
    pub text: String,
    pub functions: Vec<ChangedFunction>,
}

#[derive(Serialize, TS)]
pub struct ChangedFunction {
    pub name: String,
    pub change: Change,
    /// Whether its two versions are proved to mean the same.
    pub proved: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CompareParams {
    #[ts(type = "TextDocumentIdentifier")]
    pub text_document: TextDocumentIdentifier,
    #[ts(optional, type = "string")]
    pub source: Option<Uri>,
    pub max_steps: Option<NonZeroU64>,
}

#[derive(Serialize, TS)]
pub struct CompareResult {
    /// The document that `diagnostic` is in.
    #[ts(type = "string")]
    pub uri: Uri,
    pub verdict: Verdict,
    pub message: String,
    #[ts(type = "Diagnostic | null")]
    pub diagnostic: Option<Diagnostic>,
    pub function: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Same,
    Different,
    Unknown,
}
