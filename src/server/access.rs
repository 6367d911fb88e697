//! How a handler gets at a document: off the protocol thread, and as it was when the request came.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, anyhow, bail};
use ropey::Rope;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::ls_types::Uri;

use super::document::Document;
use super::protocol::{Refusal, Remedy};
use super::request::Request;
use super::session::Shared;
use super::state::build::Outcome;
use super::state::closed::read_regular;
use super::threads::{ANSWERS, Lane};
use super::uri::{file_name, file_path, source_behind, source_path, subject_path};

/// The protocol's code for a request that was well formed, but could not be met.
const REQUEST_FAILED: i64 = -32803;

impl Shared {
    /// For a question about a place in a buffer. The answer is `None` unless the document is open and is MIR.
    pub async fn query<T: Send + 'static>(
        &self,
        uri: &Uri,
        handler: impl FnOnce(&Request) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(document) = self.lock().buffer(uri) else { return Ok(None) };
        Ok(self.handle(document, handler).await?.flatten())
    }

    /// The same for a handler that can refuse, with a message for the user.
    pub async fn attempt<T: Send + 'static>(
        &self,
        uri: &Uri,
        handler: impl FnOnce(&Request) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.query(uri, |request| Some(handler(request))).await?.transpose().map_err(failed)
    }

    /// For a request about a program, open or not, which must have an answer or else say why it has none.
    pub async fn demand<T: Send + 'static>(
        &self,
        uri: &Uri,
        handler: impl FnOnce(&Request) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.demand_in(&ANSWERS, uri, handler).await
    }

    /// The same for a handler that waits for a child process.
    pub async fn demand_in<T: Send + 'static>(
        &self,
        lane: &'static Lane,
        uri: &Uri,
        handler: impl FnOnce(&Request) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T> {
        let answer = self.handle_in(lane, self.program(uri).await?, handler).await?;
        answer.ok_or_else(|| not_mir(uri))?.map_err(failed)
    }

    /// The text that the editor has, or would have if it opened the file.
    pub async fn mir(&self, uri: &Uri) -> Result<Arc<Document>> {
        let buffer = self.lock().buffer(uri);
        match buffer {
            Some(buffer) => Ok(buffer),
            None if source_path(uri).is_some() => Err(not_mir(uri)),
            None => self.program(uri).await,
        }
    }

    /// The newest version of a program: its buffer, unless the file has been rewritten under that.
    pub async fn program(&self, uri: &Uri) -> Result<Arc<Document>> {
        if let Some((source, path)) = source_behind(uri).zip(subject_path(uri)) {
            return self.compiled(&source, path).await.map_err(failed);
        }
        let (buffer, path) = (self.lock().buffer(uri), file_path(uri));
        let on_disk = ANSWERS.run(move |_| {
            let path = path.context("it is not a file")?;
            let source = read_regular(&path).with_context(|| format!("cannot read {}", path.display()))?;
            match source.fault {
                Some(fault) => bail!("{}", fault.message),
                None => Ok((path, Rope::from(source.text))),
            }
        });
        match (on_disk.await?, buffer) {
            (Ok((path, text)), buffer) => Ok(self.lock().newest(uri, buffer, &path, text)),
            (Err(_), Some(buffer)) => Ok(buffer),
            (Err(error), None) => {
                Err(failed(error.context(format!("{} is not an open MIR document", file_name(uri)))))
            }
        }
    }

    async fn compiled(&self, uri: &Uri, path: PathBuf) -> anyhow::Result<Arc<Document>> {
        let mut outcomes = self.lock().outcomes(uri, path);
        loop {
            match outcomes.borrow_and_update().clone() {
                Outcome::Done(mir) => return Ok(mir),
                Outcome::NotStarted(Refusal(reason, remedy)) => {
                    bail!(Refusal(format!("{} was not compiled: {reason}", file_name(uri)), remedy))
                }
                Outcome::Failed(_, fault) => {
                    let lines = fault.notes.iter().flat_map(|note| &note.listing);
                    let words: String = lines.map(|line| format!("\n{line}")).collect();
                    bail!("{} did not compile: {}{words}", file_name(uri), fault.message)
                }
                Outcome::Off => return Err(compiling_is_off()),
                Outcome::Running => {}
            }
            outcomes.changed().await?;
        }
    }

    /// Gives nothing if the document is not MIR.
    pub async fn handle<T: Send + 'static>(
        &self,
        document: Arc<Document>,
        handler: impl FnOnce(&Request) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        self.handle_in(&ANSWERS, document, handler).await
    }

    pub async fn handle_in<T: Send + 'static>(
        &self,
        lane: &'static Lane,
        document: Arc<Document>,
        handler: impl FnOnce(&Request) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let (settings, editor) = (self.settings(), self.editor());
        lane.run(move |cancellation| {
            let snapshot = Arc::clone(document.revision.snapshot()?);
            let request = Request { document, snapshot, settings, editor, cancellation };
            (!request.is_cancelled()).then(|| handler(&request))
        })
        .await
    }
}

pub fn compiling_is_off() -> anyhow::Error {
    let message =
        "compiling a source runs the workspace's code, so it needs the setting `nyllvm.compiler.enabled`";
    Refusal(message.to_owned(), Remedy { setting: Some("compiler.enabled"), ..Remedy::default() }).into()
}

pub fn not_mir(uri: &Uri) -> Error {
    failed(anyhow!("{} is not MIR", file_name(uri)))
}

/// An error whose message the editor shows to the user.
pub fn failed(error: anyhow::Error) -> Error {
    let data = error.downcast_ref().and_then(|Refusal(_, remedy)| serde_json::to_value(remedy).ok());
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: format!("{error:#}").into(), data }
}
