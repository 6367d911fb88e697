//! The server's state. Only the protocol thread changes it, and never across an `await`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use rayon::ThreadPool;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::ls_types::{MessageType, TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use super::abilities::Abilities;
use super::positions::Positions;
use super::publish;
use super::settings::{Options, Settings};
use super::workspace::{News, Workspace};
use crate::engine::{Config, Draft, Revision, discover};
use crate::run::profile::Profile;
use crate::sync::lock;

pub struct Session {
    pub client: Client,
    /// Runs tasks on the protocol thread.
    pub runtime: Handle,
    pub background: ThreadPool,
    pub workspace: Workspace,
    abilities: OnceLock<Arc<Abilities>>,
    settings: Mutex<Arc<Settings>>,
    documents: Mutex<HashMap<Uri, Buffer>>,
    warnings: Mutex<HashSet<String>>,
}

/// An open document.
struct Buffer {
    path: Option<PathBuf>,
    /// A task of its own follows this, and publishes.
    latest: watch::Sender<Arc<Document>>,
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
    pub fn start(client: Client, background: ThreadPool) -> Arc<Self> {
        let ((workspace, inbox), runtime) = (Workspace::new(), Handle::current());
        let session = Arc::new(Self {
            client,
            runtime,
            background,
            workspace,
            abilities: OnceLock::new(),
            settings: Mutex::default(),
            documents: Mutex::default(),
            warnings: Mutex::default(),
        });
        inbox.start(Arc::clone(&session));
        session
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

    pub fn set_settings(&self, settings: Settings) {
        let old = std::mem::replace(&mut *lock(&self.settings), Arc::new(settings));
        if !old.checks_like(&self.settings()) {
            self.refresh_options();
            self.workspace.tell(News::Settings);
        }
    }

    /// Takes in a change to some `nyllvm.toml`.
    pub fn reload_configs(&self) {
        lock(&self.warnings).clear();
        self.refresh_options();
        self.refresh_decorations();
    }

    /// Checks again each open document whose options are no longer what they were.
    pub fn refresh_options(&self) {
        for Buffer { path, latest } in lock(&self.documents).values() {
            let old = Arc::clone(&latest.borrow());
            let options = self.options_for(path.as_deref());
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

    fn options_for(&self, path: Option<&Path>) -> Arc<Options> {
        let config = path.map(|path| self.config_or_default(Config::for_path(path).map(Arc::new)));
        Arc::new(self.settings().over(&config.unwrap_or_default()))
    }

    pub fn config_or_default(&self, config: anyhow::Result<Arc<Config>>) -> Arc<Config> {
        config.inspect_err(|error| self.warn(format!("{error:#}; the file is ignored"))).unwrap_or_default()
    }

    /// Shows a message, unless it has been shown before.
    pub fn warn(&self, message: String) {
        if lock(&self.warnings).insert(message.clone()) {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.show_message(MessageType::WARNING, message).await });
        }
    }

    /// Has the client ask again for inlay hints and lenses. If it fails to, the old ones merely linger.
    pub fn refresh_decorations(&self) {
        self.refresh_inlay_hints();
        if self.abilities().has("/workspace/codeLens/refreshSupport") {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.code_lens_refresh().await });
        }
    }

    pub fn refresh_inlay_hints(&self) {
        if self.abilities().has("/workspace/inlayHint/refreshSupport") {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.inlay_hint_refresh().await });
        }
    }

    pub fn document(&self, uri: &Uri) -> Option<Arc<Document>> {
        lock(&self.documents).get(uri).map(|buffer| Arc::clone(&buffer.latest.borrow()))
    }

    /// Goes by path, since one file has many URIs.
    pub fn is_open(&self, path: &Path) -> bool {
        lock(&self.documents).values().any(|buffer| buffer.path.as_deref() == Some(path))
    }

    pub fn open(self: &Arc<Self>, item: TextDocumentItem) {
        let path = file_path(&item.uri);
        let draft = Draft::new(&item.text, discover::Claim::of(item.uri.path().as_str().as_ref()));
        let document =
            Document::new(item.uri.clone(), item.version, draft, self.options_for(path.as_deref()));
        let (latest, versions) = watch::channel(document);
        if let Some(path) = &path {
            self.workspace.tell(News::Opened(path.clone()));
        }
        lock(&self.documents).insert(item.uri, Buffer { path, latest });
        tokio::spawn(publish::follow(Arc::clone(self), versions));
    }

    pub fn change(&self, uri: Uri, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let documents = lock(&self.documents);
        let Some(Buffer { latest, .. }) = documents.get(&uri) else { return };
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
