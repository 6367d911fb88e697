//! What requests ask of the session.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use tokio::sync::watch;
use tower_lsp::ls_types::Uri;

use super::{Session, is_open};
use crate::compiler::is_source;
use crate::engine::discover::{Claim, real_path};
use crate::engine::{Draft, Setup};
use crate::server::document::Document;
use crate::server::state::buffer::{Buffer, Freshness};
use crate::server::state::build::Outcome;
use crate::server::state::closed::FunctionPlaces;
use crate::server::uri::{source_path, subject_path};

/// How many closed files keep their analysis, and their counts from a run, between requests.
const MAX_LOADED: usize = 8;

impl Session {
    pub fn buffer(&self, uri: &Uri) -> Option<Arc<Document>> {
        self.buffers.get(uri).map(Buffer::document)
    }

    /// Chooses between a document's `buffer`, and the `text` that its file has just been seen to hold.
    pub fn newest(
        &mut self,
        uri: &Uri,
        buffer: Option<Arc<Document>>,
        path: &Path,
        text: Rope,
    ) -> Arc<Document> {
        self.note_text(&real_path(path), text.clone());
        let is_outdated = self.buffers.get(uri).is_some_and(|buffer| buffer.freshness == Freshness::Outdated);
        if let Some(buffer) = buffer
            && !is_outdated
        {
            return buffer;
        }
        let options = self.projects.options(Some(path));
        let known = self.loaded.iter().position(|document| document.uri == *uri);
        let known = known.and_then(|position| self.loaded.remove(position));
        let document =
            known.filter(|known| known.options == options && *known.text() == text).unwrap_or_else(|| {
                Document::new(uri.clone(), None, Draft::of(text, Claim::of(path).max(Claim::WasMir)), options)
            });
        self.loaded.push_front(Arc::clone(&document));
        self.loaded.truncate(MAX_LOADED);
        document
    }

    /// The outcomes of a source's compiles, from that of its present files on.
    pub fn outcomes(&mut self, uri: &Uri, path: PathBuf) -> watch::Receiver<Outcome> {
        let outcomes = self.sources.track(uri.clone(), path).outcome.subscribe();
        self.refresh_sources();
        outcomes
    }

    /// MIR that was compiled from a source file, if that is known without waiting.
    pub fn mir_of(&self, uri: &Uri) -> Option<Arc<Document>> {
        self.sources.mir_with(&source_path(uri)?, uri)
    }

    /// The source that a document is, or that we have compiled it from.
    pub fn source_of(&self, uri: &Uri) -> Option<PathBuf> {
        let path = subject_path(uri)?;
        self.projects.source_of(&path).or(is_source(&path).then_some(&path)).map(Path::to_owned)
    }

    pub fn setup_for(&self, source: &Path) -> Setup {
        self.projects.settings.setup(source, &self.folders)
    }

    /// The MIR that a file held, or that a source gave, before it was `text`.
    pub fn previous_version(&self, uri: &Uri, text: &Rope) -> Option<Rope> {
        self.versions.before(&real_path(&subject_path(uri)?), text).cloned()
    }

    /// The open documents, and the functions of the other files that have been checked.
    pub fn everything(&self) -> (Vec<Arc<Document>>, Vec<(Uri, FunctionPlaces)>) {
        let closed = self.files.functions().filter(|(path, ..)| !is_open(&self.buffers, path));
        let closed = closed.map(|(_, uri, functions)| (uri.clone(), Arc::clone(functions)));
        (self.buffers.values().map(Buffer::document).collect(), closed.collect())
    }
}
