//! The one owner of the server's state.
//!
//! Its methods never wait. Slow work goes to another thread with all that it needs, and its result comes
//! back to a method here. Only they publish, so the client hears of changes in the order of their making.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use rayon::ThreadPool;
use rayon::prelude::*;
use ropey::Rope;
use tokio::sync::watch;
use tower_lsp::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::abilities::Abilities;
use super::document::Document;
use super::editor::{Editor, Progress};
use super::report::Report;
use super::scratch::Scratch;
use super::settings::Settings;
use super::state::buffer::{Buffer, Freshness};
use super::state::build::Outcome;
use super::state::closed::{FunctionPlaces, Visit};
use super::state::files::Files;
use super::state::observer::{Change, Observer, Order, Sighting};
use super::state::projects::Projects;
use super::state::sources::{Context, Finished, Sources};
use super::state::versions::Versions;
use super::uri::{file_path, source_path};
use crate::compiler::is_source;
use crate::engine::Draft;
use crate::engine::discover::{Claim, real_path};
use crate::sync::lock;

/// How many closed files keep their analysis, and their counts from a run, between requests.
const MAX_LOADED: usize = 8;

#[derive(Clone)]
pub struct Shared(Arc<Mutex<Session>>);

pub struct Session {
    way_back: WayBack,
    editor: Editor,
    background: Arc<ThreadPool>,
    observer: Observer,
    projects: Projects,
    folders: BTreeSet<PathBuf>,
    followed: Vec<Uri>,
    /// The single files that the observer has been given.
    watched: BTreeSet<PathBuf>,
    buffers: HashMap<Uri, Buffer>,
    files: Files,
    sources: Sources,
    versions: Versions,
    /// The closed files that requests have been about, the latest first.
    loaded: VecDeque<Arc<Document>>,
    is_visiting: bool,
    scan: Option<Progress>,
}

/// How work on another thread hands in its result.
#[derive(Clone)]
struct WayBack(Weak<Mutex<Session>>);

impl WayBack {
    fn enter(&self, act: impl FnOnce(&mut Session)) {
        if let Some(session) = self.0.upgrade() {
            act(&mut lock(&session));
        }
    }
}

impl Shared {
    pub fn start(editor: Editor, background: ThreadPool, scratch: Arc<Scratch>) -> Self {
        Self(Arc::new_cyclic(|session| {
            let way_back = WayBack(Weak::clone(session));
            let from_compiler = way_back.clone();
            Mutex::new(Session {
                way_back: way_back.clone(),
                editor,
                background: Arc::new(background),
                observer: Observer::start(move |sighting| {
                    way_back.enter(|session| session.sighted(sighting))
                }),
                projects: Projects::default(),
                folders: BTreeSet::new(),
                followed: Vec::new(),
                watched: BTreeSet::new(),
                buffers: HashMap::new(),
                files: Files::default(),
                sources: Sources::new(scratch, move |finished| {
                    from_compiler.enter(|session| session.compiled(finished))
                }),
                versions: Versions::default(),
                loaded: VecDeque::new(),
                is_visiting: false,
                scan: None,
            })
        }))
    }

    pub fn lock(&self) -> MutexGuard<'_, Session> {
        lock(&self.0)
    }

    pub fn editor(&self) -> Editor {
        self.lock().editor.clone()
    }

    pub fn settings(&self) -> Arc<Settings> {
        Arc::clone(&self.lock().projects.settings)
    }
}

/// What the client tells.
impl Session {
    pub fn set_abilities(&mut self, abilities: Abilities) {
        self.editor.abilities = abilities;
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.editor.wants_status = settings.status;
        self.projects.settings = Arc::new(settings);
        self.watch_folders();
        self.refresh_options();
    }

    pub fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(added);
        self.watch_folders();
    }

    pub fn follow(&mut self, uris: Vec<Uri>) {
        for dropped in self.followed.iter().filter(|uri| !uris.contains(uri)).filter_map(file_path) {
            if !is_open(&self.buffers, &real_path(&dropped)) {
                self.versions.release(&real_path(&dropped));
            }
        }
        for (uri, path) in uris.iter().filter_map(|uri| Some((uri, source_path(uri)?))) {
            self.sources.track(uri.clone(), path);
        }
        self.followed = uris;
        self.refresh_sources();
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        if let Some(path) = source_path(&item.uri) {
            self.sources.track(item.uri, path).is_open = true;
            return self.refresh_sources();
        }
        let (uri, options) = (item.uri.clone(), self.projects.options(file_path(&item.uri).as_deref()));
        let (buffer, versions) = Buffer::open(item, options);
        if let Some(other) = buffer.real_path.clone().and_then(|path| self.files.opened(path, &uri)) {
            self.editor.publish(self.projects.empty_report(other));
        }
        self.loaded.retain(|document| document.uri != uri);
        self.buffers.insert(uri, buffer);
        let way_back = self.way_back.clone();
        let publish = move |report| way_back.enter(|session| session.checked(report));
        tokio::spawn(versions.check_each(self.editor.abilities, Arc::clone(&self.background), publish));
        self.catch_up();
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        if let Some(buffer) = self.buffers.get_mut(&params.text_document.uri) {
            buffer.change(
                params.text_document.version,
                params.content_changes,
                self.editor.abilities.encoding,
            );
        }
    }

    pub fn save(&mut self, uri: &Uri) {
        if source_path(uri).is_some() {
            self.sources.saved(uri, &self.followed);
            self.refresh_sources();
        }
    }

    pub fn close(&mut self, uri: Uri) {
        if let Some(path) = source_path(&uri) {
            self.sources.track(uri, path).is_open = false;
            return self.refresh_sources();
        }
        let Some(Buffer { real_path, is_shown, .. }) = self.buffers.remove(&uri) else { return };
        match real_path.filter(|path| !is_open(&self.buffers, path)) {
            Some(path) => {
                self.versions.release(&path);
                self.files.closed(path, is_shown.then_some(uri));
            }
            None if is_shown => self.editor.publish(self.projects.empty_report(uri)),
            None => {}
        }
        self.catch_up();
    }
}

/// What requests ask.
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

    /// The outcomes of a source's compiles, from that of its present text on.
    pub fn outcomes(&mut self, uri: &Uri, path: PathBuf) -> watch::Receiver<Outcome> {
        let outcomes = self.sources.track(uri.clone(), path).outcome.subscribe();
        self.refresh_sources();
        outcomes
    }

    /// The MIR of a source, if that is known without waiting.
    pub fn mir_of(&self, uri: &Uri) -> Option<Arc<Document>> {
        self.sources.get(uri)?.mir()
    }

    /// The MIR that a file held, or that a source gave, before it was `text`.
    pub fn previous_version(&self, uri: &Uri, text: &Rope) -> Option<Rope> {
        self.versions.before(&real_path(&file_path(uri)?), text).cloned()
    }

    /// The open documents, and the functions of the other files that have been checked.
    pub fn everything(&self) -> (Vec<Arc<Document>>, Vec<(Uri, FunctionPlaces)>) {
        let closed = self.files.functions().filter(|(path, ..)| !is_open(&self.buffers, path));
        let closed = closed.map(|(_, uri, functions)| (uri.clone(), Arc::clone(functions)));
        (self.buffers.values().map(Buffer::document).collect(), closed.collect())
    }
}

/// What other threads hand in, and the work that follows from it.
impl Session {
    fn checked(&mut self, report: Report) {
        if let Some(buffer) = self.buffers.get_mut(&report.uri) {
            buffer.is_shown = true;
            self.editor.publish(Report { is_outdated: buffer.freshness == Freshness::Outdated, ..report });
        }
    }

    fn sighted(&mut self, Sighting { changes, is_scan, warning }: Sighting) {
        warning.into_iter().for_each(|warning| self.editor.warn(warning));
        let (mut has_new_config, mut has_new_source) = (false, false);
        for Change { path, real_path, is_listed, is_watched } in changes {
            if self.projects.depends_on(&path) {
                self.projects.changed(&path, real_path, is_watched, &self.editor);
                has_new_config = true;
                continue;
            }
            if is_source(&path) {
                has_new_source = true;
                continue;
            }
            for buffer in self.buffers.values_mut().filter(|buffer| buffer.path.as_ref() == Some(&path)) {
                buffer.real_path = Some(real_path.clone());
            }
            self.files.changed(path, real_path, is_listed);
        }
        if is_scan && self.scan.is_none() {
            tracing::info!("looking at {} files of the workspace", self.files.queued());
            self.scan =
                Some(self.editor.begin_progress("Checking MIR files".to_owned(), self.files.queued()));
        }
        if has_new_config {
            self.refresh_options();
            self.editor.refresh_decorations();
        } else if has_new_source {
            self.refresh_sources();
        }
        self.catch_up();
    }

    fn compiled(&mut self, finished: Finished) {
        if let Some(source) = self.sources.finish(finished, &self.editor)
            && let Some(mir) = source.mir()
        {
            self.versions.note(&real_path(&source.path), mir.text().clone(), true);
        }
    }

    fn visited(&mut self, visits: Vec<Visit>) {
        for mut visit in visits {
            if let Some(text) = visit.found.text.take() {
                self.note_text(&visit.real_path, text);
            }
            let is_open = is_open(&self.buffers, &visit.real_path);
            self.files.finish(visit, is_open, &mut self.projects, &self.editor);
        }
        self.is_visiting = false;
        self.visit();
        self.watch_files();
    }

    fn note_text(&mut self, real_path: &Path, mut text: Rope) {
        let mut is_in_use = self.files.is_followed(real_path);
        for buffer in
            self.buffers.values_mut().filter(|buffer| buffer.real_path.as_deref() == Some(real_path))
        {
            buffer.note_file(self.versions.current(real_path), &text);
            is_in_use = true;
            // A rope shares its memory with its clones.
            if buffer.freshness == Freshness::Saved
                && buffer.document().text().len_bytes() == text.len_bytes()
            {
                text = buffer.document().text().clone();
            }
        }
        self.versions.note(real_path, text, is_in_use);
    }

    /// Starts on the next few files that are due, unless the last few are still being checked.
    fn visit(&mut self) {
        if self.is_visiting {
            return;
        }
        self.scan.iter().for_each(|scan| scan.set_left(self.files.queued()));
        let is_open = |path: &Path| is_open(&self.buffers, path);
        let mut visits = self.files.next_visits(&mut self.projects, &self.editor, is_open);
        if visits.is_empty() {
            self.scan = None;
            return;
        }
        self.is_visiting = true;
        let (way_back, abilities) = (self.way_back.clone(), self.editor.abilities);
        self.background.spawn(move || {
            visits.par_iter_mut().with_max_len(1).for_each(|visit| visit.make(abilities));
            way_back.enter(|session| session.visited(visits));
        });
    }

    fn refresh_options(&mut self) {
        for buffer in self.buffers.values() {
            buffer.set_options(self.projects.options(buffer.path.as_deref()));
        }
        self.files.reconsider();
        self.refresh_sources();
    }

    fn refresh_sources(&mut self) {
        let context = Context { projects: &mut self.projects, editor: &self.editor, folders: &self.folders };
        for dropped in self.sources.refresh(&self.followed, context) {
            self.versions.release(&real_path(&dropped));
        }
        self.catch_up();
    }

    fn watch_folders(&self) {
        let roots = if self.projects.settings.watch { self.folders.clone() } else { BTreeSet::new() };
        self.observer.order(Order::Roots(roots));
    }

    fn watch_files(&mut self) {
        let open = self.buffers.values().filter_map(|buffer| buffer.path.clone());
        let asked_for = self.followed.iter().filter_map(file_path).chain(self.sources.paths());
        let wanted: BTreeSet<_> = open.chain(asked_for).chain(self.projects.baselines()).collect();
        if wanted != self.watched {
            self.observer.order(Order::Files(wanted.clone()));
            self.watched = wanted;
        }
    }

    /// Brings what is checked and watched in line with what is open and followed.
    fn catch_up(&mut self) {
        let followed = self
            .followed
            .iter()
            .filter(|uri| source_path(uri).is_none())
            .filter_map(|uri| Some((real_path(&file_path(uri)?), uri.clone())));
        self.files.set_followed(followed.collect());
        self.visit();
        self.watch_files();
    }
}

fn is_open(buffers: &HashMap<Uri, Buffer>, real_path: &Path) -> bool {
    buffers.values().any(|buffer| buffer.real_path.as_deref() == Some(real_path))
}
