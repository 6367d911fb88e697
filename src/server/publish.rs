//! Keeps the client's diagnostics in step with an open document.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tower_lsp::ls_types::notification::Notification;
use tower_lsp::ls_types::{self as lsp, Uri};

use super::diagnostics::{self, Converter};
use super::positions::Positions;
use super::request::off_thread;
use super::session::{Document, Session};
use super::workspace::News;
use crate::engine::Mode;
use crate::mir::Name;

/// The result of checking one version of a file.
pub struct Report {
    pub uri: Uri,
    pub version: Option<i32>,
    pub diagnostics: Vec<lsp::Diagnostic>,
    pub functions: usize,
    pub recompiled: Vec<Name>,
    pub mode: Mode,
    pub started: Instant,
}

impl Report {
    /// Takes a file's diagnostics away.
    pub fn empty(uri: Uri) -> Self {
        let (diagnostics, recompiled, mode) = Default::default();
        Self { uri, version: None, diagnostics, functions: 0, recompiled, mode, started: Instant::now() }
    }
}

#[derive(Serialize, Deserialize)]
struct Status {
    uri: Uri,
    version: Option<i32>,
    functions: usize,
    recompiled: Vec<String>,
    millis: f64,
    mode: String,
}

impl Notification for Status {
    type Params = Self;
    const METHOD: &'static str = "nyllvm/status";
}

impl Session {
    pub async fn publish(&self, report: Report) {
        let Report { uri, version, diagnostics, functions, recompiled, mode, started } = report;
        let millis = started.elapsed().as_micros() as f64 / 1000.0;
        self.client.publish_diagnostics(uri.clone(), diagnostics, version).await;
        if self.settings().status {
            let recompiled = recompiled.iter().map(Name::to_string).collect();
            let mode = if mode == Mode::Lenient { "lenient" } else { "strict" }.to_owned();
            let status = Status { uri, version, functions, recompiled, millis, mode };
            self.client.send_notification::<Status>(status).await;
        }
    }
}

/// Publishes for each version that is still the latest once it has been checked, until the document closes.
pub async fn follow(session: Arc<Session>, mut versions: watch::Receiver<Arc<Document>>) {
    // What was compiled for a superseded version is reported with the next one that is published.
    let mut recompiled = Vec::new();
    let mut was_shown = false;
    loop {
        let document = Arc::clone(&versions.borrow_and_update());
        if let Some(mut report) = check(&session, &document, versions.clone()).await {
            recompiled.append(&mut report.recompiled);
            if is_latest(&versions) {
                report.recompiled = distinct(std::mem::take(&mut recompiled));
                session.publish(report).await;
                was_shown = true;
                warm(&session, versions.clone());
            }
        }
        if versions.changed().await.is_err() {
            return session.workspace.tell(News::Closed { uri: document.uri.clone(), was_shown });
        }
    }
}

/// Prints the IR of each function ahead of the first hover, until the document changes.
fn warm(session: &Session, versions: watch::Receiver<Arc<Document>>) {
    session.background.spawn(move || {
        let document = Arc::clone(&versions.borrow());
        let snapshot = is_latest(&versions).then(|| document.revision.snapshot()).flatten();
        for entry in
            snapshot.iter().flat_map(|snapshot| &snapshot.functions).take_while(|_| is_latest(&versions))
        {
            entry.ir();
        }
    });
}

/// Gives nothing for a document that is not MIR.
async fn check(
    session: &Session,
    document: &Arc<Document>,
    versions: watch::Receiver<Arc<Document>>,
) -> Option<Report> {
    let (abilities, checked) = (session.abilities(), Arc::clone(document));
    let outcome = off_thread(move || {
        let snapshot = checked.revision.snapshot()?;
        let recompiled = snapshot.compile(|| is_latest(&versions));
        let positions = Positions::new(&snapshot.text, abilities.encoding);
        let converter = Converter { uri: &checked.uri, positions, abilities: &abilities };
        let diagnostics = converter.convert_all(snapshot.diagnostics(), &checked.options.levels);
        Some((diagnostics, snapshot.functions.len(), recompiled))
    });
    let (diagnostics, functions, recompiled) = match outcome.await {
        Ok(outcome) => outcome?,
        Err(panic) => (vec![diagnostics::failure(panic.message.into())], 0, Vec::new()),
    };
    let Document { uri, version, options, received, .. } = &**document;
    let (uri, version) = (uri.clone(), Some(*version));
    Some(Report { uri, version, diagnostics, functions, recompiled, mode: options.mode, started: *received })
}

fn is_latest(versions: &watch::Receiver<Arc<Document>>) -> bool {
    versions.has_changed().is_ok_and(|has_changed| !has_changed)
}

fn distinct(mut names: Vec<Name>) -> Vec<Name> {
    let mut seen = FxHashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    names
}
