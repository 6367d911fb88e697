//! `nyllvm/diff`.

use serde::{Deserialize, Serialize};
use tower_lsp::ls_types::{TextDocumentIdentifier, Uri};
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
}
