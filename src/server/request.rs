//! How a handler gets at a document: off the protocol thread, and as it was when the request came.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::ls_types::{self as lsp, Uri};

use super::abilities::Abilities;
use super::diagnostics::Converter;
use super::positions::Positions;
use super::session::Session;
use super::settings::Settings;
use crate::engine::{Levels, Snapshot};
use crate::repair::TextEdit;
use crate::run::profile::Profile;
use crate::sync::lock;

/// The protocol's code for a request that was well formed, but could not be met.
const REQUEST_FAILED: i64 = -32803;

/// What a handler has to work with.
pub struct Request {
    pub uri: Uri,
    pub version: i32,
    pub snapshot: Arc<Snapshot>,
    pub levels: Levels,
    pub settings: Arc<Settings>,
    pub abilities: Arc<Abilities>,
    /// What the last `nyllvm/run` counted, unless the text has changed since.
    pub profile: Option<Arc<Profile>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Request {
    pub fn positions(&self) -> Positions<'_> {
        Positions::new(&self.snapshot.text, self.abilities.encoding)
    }

    pub fn converter(&self) -> Converter<'_> {
        Converter { uri: &self.uri, positions: self.positions(), abilities: &self.abilities }
    }

    pub fn workspace_edit(&self, edits: impl IntoIterator<Item = TextEdit>) -> lsp::WorkspaceEdit {
        let (uri, positions) = (self.uri.clone(), self.positions());
        let edits = edits.into_iter().map(|edit| lsp::TextEdit::new(positions.range(edit.span), edit.text));
        if !self.abilities.has("/workspace/workspaceEdit/documentChanges") {
            return lsp::WorkspaceEdit::new([(uri, edits.collect())].into());
        }
        // With the version, the client can refuse edits of text that has changed since.
        let text_document = lsp::OptionalVersionedTextDocumentIdentifier::new(uri, self.version);
        let change = lsp::TextDocumentEdit { text_document, edits: edits.map(lsp::OneOf::Left).collect() };
        lsp::WorkspaceEdit {
            document_changes: Some(lsp::DocumentChanges::Edits(vec![change])),
            ..Default::default()
        }
    }

    /// Whether the client has lost interest. Long work should ask now and then.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

impl Session {
    /// Runs `handler` on a worker. The answer is `None` unless the document is open and is MIR.
    pub async fn query<T: Send + 'static>(
        &self,
        uri: &Uri,
        handler: impl FnOnce(&Request) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(document) = self.document(uri) else { return Ok(None) };
        let (settings, abilities) = (self.settings(), self.abilities());
        let guard = CancelOnDrop::default();
        let is_cancelled = Arc::clone(&guard.0);
        off_thread(move || {
            let request = Request {
                snapshot: Arc::clone(document.revision.snapshot()?),
                uri: document.uri.clone(),
                version: document.version,
                levels: document.options.levels.clone(),
                settings,
                abilities,
                profile: lock(&document.profile).clone(),
                is_cancelled,
            };
            if request.is_cancelled() { None } else { handler(&request) }
        })
        .await
    }

    /// The same for a handler that can refuse, with a message for the user.
    pub async fn attempt<T: Send + 'static>(
        &self,
        uri: &Uri,
        handler: impl FnOnce(&Request) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let outcome = self.query(uri, |request| Some(handler(request))).await?;
        outcome.transpose().map_err(|error| failed(format!("{error:#}")))
    }

    /// The same for a request that must have an answer, or else say why it has none.
    pub async fn demand<T: Send + 'static>(
        &self,
        uri: &Uri,
        handler: impl FnOnce(&Request) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T> {
        let answer = self.attempt(uri, handler).await?;
        answer.ok_or_else(|| failed(format!("{} is not an open MIR document", uri.as_str())))
    }
}

/// An error whose message the editor shows to the user.
pub fn failed(message: impl Into<String>) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: message.into().into(), data: None }
}

/// Runs `work` on a worker thread. A panic becomes an error.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error {
        message: format!("this is a bug in nyllvm-lsp, please report it: {error}").into(),
        ..Error::internal_error()
    })
}

/// Cancelling a request drops its future, and this with it.
#[derive(Default)]
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let error = off_thread(|| panic!("lost a block")).await.unwrap_err();
        assert_eq!(error.code, ErrorCode::InternalError);
        assert!(error.message.contains("lost a block"), "{error}");
        assert_eq!(off_thread(|| 7).await, Ok(7));
    }
}
