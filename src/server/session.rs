//! The server's state. Only the protocol thread changes it, and never across an `await`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::ls_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use super::abilities::Abilities;
use super::positions::Positions;
use super::publish;
use super::settings::{Options, Settings};
use crate::engine::{Draft, Revision, discover};
use crate::run::profile::Profile;

pub struct Session {
    pub client: Client,
    abilities: OnceLock<Arc<Abilities>>,
    settings: Mutex<Arc<Settings>>,
    /// Each open document's latest version. A task of its own follows it, and publishes.
    documents: Mutex<HashMap<Uri, watch::Sender<Arc<Document>>>>,
}

/// One version of an open document.
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub options: Arc<Options>,
    pub revision: Arc<Revision>,
    pub received: Instant,
    /// What the last `nyllvm/run` of this version counted.
    pub profile: Mutex<Option<Arc<Profile>>>,
}

impl Session {
    pub fn new(client: Client) -> Self {
        Self { client, abilities: OnceLock::new(), settings: Mutex::default(), documents: Mutex::default() }
    }

    pub fn abilities(&self) -> Arc<Abilities> {
        self.abilities.get().cloned().unwrap_or_default()
    }

    pub fn set_abilities(&self, abilities: Abilities) {
        self.abilities.get_or_init(|| Arc::new(abilities));
    }

    pub fn settings(&self) -> Arc<Settings> {
        Arc::clone(&lock(&self.settings))
    }

    /// Says whether anything changed.
    pub fn set_settings(&self, settings: Settings) -> bool {
        let old = std::mem::replace(&mut *lock(&self.settings), Arc::new(settings));
        self.refresh_options();
        old != self.settings()
    }

    /// Checks again each open document whose options are no longer what they were.
    fn refresh_options(&self) {
        for latest in lock(&self.documents).values() {
            let old = Arc::clone(&latest.borrow());
            let options = self.options_for(&old.uri);
            if options != old.options {
                latest.send_replace(Document::new(
                    old.uri.clone(),
                    old.version,
                    old.revision.draft(),
                    options,
                ));
            }
        }
    }

    fn options_for(&self, _uri: &Uri) -> Arc<Options> {
        Arc::new(self.settings().over(Options::default()))
    }

    pub fn document(&self, uri: &Uri) -> Option<Arc<Document>> {
        lock(&self.documents).get(uri).map(|latest| Arc::clone(&latest.borrow()))
    }

    pub fn open(self: &Arc<Self>, item: TextDocumentItem) {
        let is_named_as_mir = discover::is_named_as_mir(item.uri.path().as_str().as_ref());
        let draft = Draft::new(&item.text, is_named_as_mir);
        let document = Document::new(item.uri.clone(), item.version, draft, self.options_for(&item.uri));
        let (latest, versions) = watch::channel(document);
        lock(&self.documents).insert(item.uri, latest);
        tokio::spawn(publish::follow(Arc::clone(self), versions));
    }

    pub fn change(&self, uri: Uri, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let documents = lock(&self.documents);
        let Some(latest) = documents.get(&uri) else { return };
        let old = Arc::clone(&latest.borrow());
        let mut draft = old.revision.draft();
        for change in changes {
            let positions = Positions::new(draft.text(), self.abilities().encoding);
            let range =
                change.range.map_or(0..draft.text().len_bytes(), |range| positions.span(range).range());
            draft.replace(range, &change.text);
        }
        latest.send_replace(Document::new(uri, version, draft, Arc::clone(&old.options)));
    }

    pub fn close(&self, uri: &Uri) {
        lock(&self.documents).remove(uri);
    }
}

impl Document {
    fn new(uri: Uri, version: i32, draft: Draft, options: Arc<Options>) -> Arc<Self> {
        let revision = draft.finish(options.mode);
        Arc::new(Self {
            uri,
            version,
            options,
            revision,
            received: Instant::now(),
            profile: Mutex::default(),
        })
    }
}

/// The file that a URI names, if it names one.
pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    uri.to_file_path().filter(|_| uri.scheme().as_str().eq_ignore_ascii_case("file")).map(Into::into)
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
