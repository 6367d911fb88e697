//! `nyllvm/counterparts`.

use serde::{Deserialize, Serialize};
use tower_lsp::ls_types::{Location, Position, Range, TextDocumentIdentifier, Uri};
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CounterpartsParams {
    #[ts(type = "TextDocumentIdentifier")]
    pub text_document: TextDocumentIdentifier,
    /// The document that `position` is in: the source, a file that it imports, or its MIR.
    #[ts(type = "string")]
    pub uri: Uri,
    #[ts(type = "Position")]
    pub position: Position,
}

#[derive(Default, Serialize, TS)]
pub struct Counterparts {
    pub function: Option<String>,
    #[ts(type = "Location | null")]
    pub statement: Option<Location>,
    /// Those of the statement, in the MIR.
    #[ts(type = "Range[]")]
    pub instructions: Vec<Range>,
}
