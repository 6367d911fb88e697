//! Keeps the diagnostics of the workspace's closed files in step with the disk, on a thread of its own.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tower_lsp::ls_types::Uri;

use super::closed::ClosedFile;
use super::progress::ScanProgress;
use super::publish::Report;
use super::session::{Session, file_path};
use crate::engine::watch::{Changed, Waker, Watcher};
use crate::engine::{Config, Configs};

/// Between batches of this many files, results are published and news is taken in.
const BATCH: usize = 8;

pub enum News {
    Folders {
        added: Vec<PathBuf>,
        removed: Vec<PathBuf>,
    },
    /// The settings that bear on checking or watching have changed.
    Settings,
    Opened(PathBuf),
    /// `was_shown` if diagnostics were published for the buffer, which must now be replaced.
    Closed {
        uri: Uri,
        was_shown: bool,
    },
}

/// The protocol thread's end.
pub struct Workspace {
    news: Sender<News>,
    waker: Waker,
}

/// The other end, until its thread starts.
pub struct Inbox {
    news: Receiver<News>,
    watcher: Watcher,
}

impl Workspace {
    pub fn new() -> (Self, Inbox) {
        let ((sender, news), watcher) = (mpsc::channel(), Watcher::new());
        (Self { news: sender, waker: watcher.waker() }, Inbox { news, watcher })
    }

    pub fn tell(&self, news: News) {
        if self.news.send(news).is_ok() {
            self.waker.wake();
        }
    }
}

impl Inbox {
    pub fn start(self, session: Arc<Session>) {
        let (folders, files, configs, queue) = Default::default();
        let Self { news, watcher } = self;
        let worker = Worker { session, news, watcher, folders, files, configs, queue, progress: None };
        std::thread::spawn(move || worker.run());
    }
}

struct Worker {
    session: Arc<Session>,
    news: Receiver<News>,
    watcher: Watcher,
    folders: BTreeSet<PathBuf>,
    /// The files that the client has diagnostics for.
    files: FxHashMap<PathBuf, ClosedFile>,
    configs: Configs,
    queue: Changed,
    progress: Option<ScanProgress>,
}

impl Worker {
    fn run(mut self) {
        loop {
            let changed = if self.queue.is_empty() { self.watcher.wait() } else { self.watcher.look() };
            if changed.iter().any(|path| Config::is_config_file(path)) {
                self.reload_configs();
            }
            self.queue.extend(changed);
            while let Ok(news) = self.news.try_recv() {
                self.take(news);
            }
            if let Some(warning) = self.watcher.take_warning() {
                self.session.warn(warning);
            }
            self.check_batch();
            self.progress.take_if(|progress| {
                progress.set_files_left(self.queue.len());
                self.queue.is_empty()
            });
        }
    }

    fn take(&mut self, news: News) {
        match news {
            News::Folders { added, removed } => {
                self.folders.retain(|folder| !removed.contains(folder));
                self.folders.extend(added);
                self.scan();
            }
            News::Settings => {
                self.queue.extend(self.files.keys().cloned());
                self.scan();
            }
            News::Opened(path) => {
                // The configuration may have changed after the document read it, and before it was followed.
                if self.watcher.follow_config_of(&path) {
                    let session = Arc::clone(&self.session);
                    self.on_protocol_thread(async move { session.refresh_options() });
                }
            }
            News::Closed { uri, was_shown } => match file_path(&uri) {
                Some(path) => {
                    if was_shown {
                        self.files.entry(path.clone()).or_default().shown_as = Some(uri);
                    }
                    self.queue.insert(path);
                }
                None if was_shown => self.publish(vec![Report::empty(uri)]),
                None => {}
            },
        }
    }

    fn scan(&mut self) {
        let roots = if self.session.settings().watch { self.folders.clone() } else { BTreeSet::new() };
        let found = self.watcher.set_roots(roots);
        let has_new_files = found.iter().any(|path| self.watcher.has_file(path));
        self.queue.extend(found);
        if has_new_files && self.progress.is_none() {
            self.progress = Some(ScanProgress::begin(&self.session, self.queue.len()));
        }
    }

    fn reload_configs(&mut self) {
        self.configs = Configs::default();
        self.queue.extend(self.watcher.files().cloned());
        let session = Arc::clone(&self.session);
        self.on_protocol_thread(async move { session.reload_configs() });
    }

    fn check_batch(&mut self) {
        let mut batch = Vec::new();
        while let Some(path) = (batch.len() < BATCH).then(|| self.queue.pop_first()).flatten() {
            // An open buffer wins over the disk, and closing it puts the file back in the queue.
            if Config::is_config_file(&path) || self.session.is_open(&path) {
                continue;
            }
            let config = self
                .watcher
                .has_file(&path)
                .then(|| self.session.config_or_default(self.configs.for_file(&path)));
            let options = config
                .filter(|config| config.selects(&path))
                .map(|config| self.session.settings().over(&config));
            batch.push((self.files.remove(&path).unwrap_or_default(), path, options));
        }
        let abilities = self.session.abilities();
        let checks = batch.par_iter_mut().with_max_len(1);
        let checks =
            checks.filter_map(|(file, path, options)| file.refresh(path, options.as_ref(), &abilities));
        let reports = self.session.background.install(|| checks.collect());
        let shown = batch.into_iter().filter(|(file, ..)| file.shown_as.is_some());
        self.files.extend(shown.map(|(file, path, _)| (path, file)));
        self.publish(reports);
    }

    /// Only the protocol thread can be sure that a file is not opened just before its report goes out.
    fn publish(&self, reports: Vec<Report>) {
        if reports.is_empty() {
            return;
        }
        let session = Arc::clone(&self.session);
        self.on_protocol_thread(async move {
            for report in reports {
                let is_open_by_path = file_path(&report.uri).is_some_and(|path| session.is_open(&path));
                if !is_open_by_path && session.document(&report.uri).is_none() {
                    session.publish(report).await;
                }
            }
        });
    }

    /// Waits for the task, so that a slow client slows the scan down instead of filling memory.
    fn on_protocol_thread(&self, task: impl Future<Output = ()> + Send + 'static) {
        // The task fails only when the server is ending.
        let _ = self.session.runtime.block_on(self.session.runtime.spawn(task));
    }
}
