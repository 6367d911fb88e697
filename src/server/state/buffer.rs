//! An open document, and the task that checks each version of it.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::ThreadPool;
use ropey::Rope;
use rustc_hash::FxHashSet;
use tokio::sync::watch;
use tower_lsp::ls_types::{TextDocumentContentChangeEvent, TextDocumentItem};

use crate::engine::Draft;
use crate::engine::discover::{Claim, real_path};
use crate::server::abilities::Abilities;
use crate::server::document::Document;
use crate::server::positions::{Encoding, Positions, is_same_text};
use crate::server::report::Report;
use crate::server::settings::Options;
use crate::server::threads::ANSWERS;
use crate::server::uri::{file_name, file_path};

pub struct Buffer {
    pub path: Option<PathBuf>,
    pub real_path: Option<PathBuf>,
    /// Whether the client has diagnostics for it.
    pub is_shown: bool,
    pub freshness: Freshness,
    latest: watch::Sender<Arc<Document>>,
}

/// How a buffer's text stands to its file's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// It may have edits of its own.
    Unknown,
    Saved,
    /// It was saved, and the file has been rewritten since.
    Outdated,
}

/// The versions of a buffer, until it is closed.
#[derive(Clone)]
pub struct Feed(watch::Receiver<Arc<Document>>);

impl Buffer {
    pub fn open(item: TextDocumentItem, options: Arc<Options>) -> (Self, Feed) {
        let (path, claim) = (file_path(&item.uri), Claim::of(file_name(&item.uri).as_ref()));
        let document = Document::new(item.uri, Some(item.version), Draft::new(&item.text, claim), options);
        let ((latest, versions), real_path) = (watch::channel(document), path.as_deref().map(real_path));
        (Self { path, real_path, is_shown: false, freshness: Freshness::Unknown, latest }, Feed(versions))
    }

    pub fn document(&self) -> Arc<Document> {
        Arc::clone(&self.latest.borrow())
    }

    pub fn change(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>, encoding: Encoding) {
        let old = self.document();
        let mut draft = old.revision.draft();
        for change in changes {
            draft.replace(Positions::new(draft.text(), encoding).replaced_by(&change), &change.text);
        }
        self.freshness = Freshness::Unknown;
        self.latest.send_replace(Document::new(
            old.uri.clone(),
            Some(version),
            draft,
            Arc::clone(&old.options),
        ));
    }

    pub fn set_options(&self, options: Arc<Options>) {
        let old = self.document();
        if options != old.options {
            self.latest.send_replace(old.with_options(options));
        }
    }

    /// `compiled` is the MIR of the source that this buffer is said to show.
    pub fn set_twin(&self, compiled: Option<Arc<Document>>) {
        if let Some(next) = self.document().with_twin(compiled) {
            self.latest.send_replace(next);
        }
    }

    pub fn report_again(&self) {
        self.latest.send_modify(|_| {});
    }

    /// Takes in that the file, which held `before` when it was last seen, holds `now`.
    pub fn note_file(&mut self, before: Option<&Rope>, now: &Rope) {
        let (document, old) = (self.document(), self.freshness);
        let holds = |file: &Rope| is_same_text(document.text(), file);
        if holds(now) {
            self.freshness = Freshness::Saved;
        } else if old != Freshness::Unknown || before.is_some_and(holds) {
            self.freshness = Freshness::Outdated;
        }
        let (was_outdated, is_outdated) = (old == Freshness::Outdated, self.freshness == Freshness::Outdated);
        if was_outdated != is_outdated || is_outdated && before != Some(now) {
            self.report_again();
        }
    }
}

impl Feed {
    /// Gives `publish` the report of each version that is still the latest once it has been checked.
    pub async fn check_each(
        mut self,
        abilities: Abilities,
        background: Arc<ThreadPool>,
        publish: impl Fn(Report),
    ) {
        // What was compiled for a superseded version is reported with the next one that is published.
        let mut recompiled = Vec::new();
        loop {
            let document = Arc::clone(&self.0.borrow_and_update());
            let (checked, versions) = (Arc::clone(&document), self.clone());
            let report = ANSWERS.run(move |_| checked.check(abilities, || versions.is_latest())).await;
            let failure = |message| Some(document.empty_report().of_failure(message));
            if let Some(mut report) = report.unwrap_or_else(|panic| failure(panic.message.into())) {
                recompiled.append(&mut report.recompiled);
                if self.is_latest() {
                    let mut seen = FxHashSet::default();
                    report.recompiled =
                        recompiled.drain(..).filter(|name| seen.insert(name.clone())).collect();
                    publish(report);
                    let versions = self.clone();
                    background.spawn(move || versions.warm());
                }
            }
            drop(document);
            if self.0.changed().await.is_err() {
                return;
            }
        }
    }

    /// Does ahead of time what the first hover and the first edit would wait for, until the document changes.
    fn warm(&self) {
        let document = Arc::clone(&self.0.borrow());
        let Some(snapshot) = self.is_latest().then(|| document.revision.snapshot()).flatten() else { return };
        for entry in snapshot.functions.iter().take_while(|_| self.is_latest()) {
            entry.unit.key();
            entry.ir();
        }
    }

    fn is_latest(&self) -> bool {
        self.0.has_changed().is_ok_and(|has_changed| !has_changed)
    }
}
