//! The one owner of the server's state.
//!
//! Its methods never wait. Slow work goes to another thread with all that it needs, and its result comes
//! back to a method here. Only they publish, so the client hears of changes in the order of their making.

mod asked;
mod sources;
mod told;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use rayon::ThreadPool;
use rayon::prelude::*;
use ropey::Rope;
use tower_lsp::ls_types::Uri;

use super::abilities::Abilities;
use super::document::Document;
use super::editor::{Editor, Progress};
use super::report::Report;
use super::scratch::Scratch;
use super::settings::Settings;
use super::state::board::Board;
use super::state::buffer::{Buffer, Freshness};
use super::state::closed::Visit;
use super::state::files::Files;
use super::state::observer::{Change, Observer, Order, Sighting};
use super::state::projects::Projects;
use super::state::sources::Sources;
use super::state::typing::{Typed, Typing};
use super::state::versions::Versions;
use super::uri::{file_path, source_path, subject_path};
use crate::compiler::is_source;
use crate::engine::discover::real_path;
use crate::sync::lock;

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
    typing: Typing,
    board: Board,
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
            let (from_compiler, from_parser, loader) = (way_back.clone(), way_back.clone(), Arc::default());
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
                sources: Sources::new(scratch, Arc::clone(&loader), move |news| {
                    from_compiler.enter(|session| session.built(news))
                }),
                typing: Typing::new(loader, move |typed, faults| {
                    from_parser.enter(|session| session.parsed(&typed, faults))
                }),
                board: Board::default(),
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

    /// The buffer of a source, if that is open.
    pub fn typed(&self, uri: &Uri) -> (Option<Arc<Typed>>, Abilities) {
        let session = self.lock();
        (source_path(uri).and_then(|path| session.typing.get(&path).cloned()), session.editor.abilities)
    }

    pub fn settings(&self) -> Arc<Settings> {
        Arc::clone(&self.lock().projects.settings)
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
        let is_watched_alone = |change: &Change| self.watched.contains(&change.path);
        let mut has_new_source = changes.iter().any(is_watched_alone);
        let mut has_new_options = has_new_source && self.projects.outdate_comparisons();
        for Change { path, real_path, is_listed, is_watched } in changes {
            if self.projects.depends_on(&path) {
                self.projects.changed(&path, real_path, is_watched, &self.editor);
                has_new_options = true;
                continue;
            }
            if is_source(&path) {
                has_new_source = true;
                continue;
            }
            for buffer in self.buffers.values_mut().filter(|buffer| buffer.path.as_ref() == Some(&path)) {
                buffer.real_path = Some(real_path.clone());
            }
            // The temporary folder may lie in the workspace, and what is in it is reported on its source.
            let is_listed = is_listed && self.projects.source_of(&path).is_none();
            self.files.changed(path, real_path, is_listed);
        }
        if is_scan && self.scan.is_none() {
            tracing::info!("looking at {} files of the workspace", self.files.queued());
            self.scan =
                Some(self.editor.begin_progress("Checking MIR files".to_owned(), self.files.queued()));
        }
        if has_new_options {
            self.refresh_options();
            self.editor.refresh_decorations();
        } else if has_new_source {
            self.refresh_sources();
        }
        self.catch_up();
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
        for (uri, buffer) in &self.buffers {
            buffer.set_options(self.projects.options(subject_path(uri).as_deref()));
        }
        self.files.reconsider();
        self.refresh_sources();
    }

    fn watch_folders(&self) {
        let roots = if self.projects.settings.watch { self.folders.clone() } else { BTreeSet::new() };
        self.observer.order(Order::Roots(roots));
    }

    fn watch_files(&mut self) {
        let open = self.buffers.values().filter_map(|buffer| buffer.path.clone());
        let used = self.sources.dependencies().chain(self.typing.dependencies()).chain(self.projects.paths());
        let wanted: BTreeSet<_> =
            open.chain(self.followed.iter().filter_map(file_path)).chain(used.cloned()).collect();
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
