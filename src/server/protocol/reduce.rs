//! `nyllvm/reduce`.

use serde::{Deserialize, Serialize};
use tower_lsp::ls_types::{ProgressToken, TextDocumentIdentifier, Uri};
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ReduceParams {
    #[ts(type = "TextDocumentIdentifier")]
    pub text_document: TextDocumentIdentifier,
    pub function: Option<String>,
    /// That of the finding to reduce.
    pub code: Option<String>,
    #[ts(optional, type = "string")]
    pub work_done_token: Option<ProgressToken>,
}

#[derive(Serialize, TS)]
pub struct Reduced {
    pub text: String,
}

/// The `data` of a diagnostic that can be reduced.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    /// The source that was compiled, which may only import the file that is marked.
    pub source: Uri,
    pub function: Option<String>,
}
