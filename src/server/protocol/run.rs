//! `nyllvm/run`, and the `nyllvm/output` that it sends meanwhile.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};
use tower_lsp::ls_types::TextDocumentIdentifier;
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RunParams {
    #[ts(type = "TextDocumentIdentifier")]
    pub text_document: TextDocumentIdentifier,
    pub max_steps: Option<NonZeroU64>,
    /// Whether the program's files are really written. Otherwise only it sees what it writes.
    pub write_files: Option<bool>,
    /// A token for `nyllvm/output`, which is sent only if this is given.
    pub stream: Option<String>,
    /// A miscompiled function of a source. It is run alone, on the arguments that show the fault.
    pub witness: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    pub stdout: String,
    pub stderr: String,
    /// Null if a signal ended the process.
    pub exit_code: Option<i32>,
    pub truncated: bool,
}

#[derive(Serialize, TS)]
pub struct Output {
    pub token: String,
    pub stream: Stream,
    pub text: String,
    /// The stream has passed its limit, and no more of it follows.
    pub cut: bool,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Stream {
    Stdout,
    Stderr,
}
