//! The client, as something to tell things. Nothing here waits for it, so any thread may call at any time.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::ls_types::notification::{self, Notification, PublishDiagnostics, ShowMessage};
use tower_lsp::ls_types::{
    Diagnostic, MessageType, ProgressToken, PublishDiagnosticsParams, ShowMessageParams, Uri,
    WorkDoneProgress,
};

use super::abilities::Abilities;
use super::protocol::Method;
use super::report::Report;
use super::transport::Outbox;

#[derive(Clone)]
pub struct Editor {
    /// For requests, whose answers must be awaited.
    pub client: Client,
    pub abilities: Abilities,
    pub wants_status: bool,
    /// Runs tasks on the protocol thread.
    pub runtime: Handle,
    outbox: Outbox,
}

impl Editor {
    pub fn new(client: Client, outbox: Outbox) -> Self {
        Self {
            client,
            abilities: Abilities::default(),
            wants_status: false,
            runtime: Handle::current(),
            outbox,
        }
    }

    pub fn notify<P: Method + Serialize>(&self, params: P) {
        self.send(P::NAME, params);
    }

    fn send(&self, method: &str, params: impl Serialize) {
        self.outbox.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn publish(&self, mut report: Report) {
        tracing::debug!(report.errors, report.warnings, took = ?report.started.elapsed(), "checked {}", report.uri.as_str());
        self.publish_diagnostics(report.uri.clone(), std::mem::take(&mut report.diagnostics), report.version);
        self.send_status(&report);
    }

    pub fn send_status(&self, report: &Report) {
        if self.wants_status {
            self.notify(report.status());
        }
    }

    pub fn publish_diagnostics(&self, uri: Uri, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
        self.send(PublishDiagnostics::METHOD, PublishDiagnosticsParams { uri, diagnostics, version });
    }

    pub fn inform(&self, message: String) {
        tracing::info!("{message}");
        self.send(ShowMessage::METHOD, ShowMessageParams { typ: MessageType::INFO, message });
    }

    pub fn warn(&self, message: String) {
        tracing::warn!("{message}");
        self.send(ShowMessage::METHOD, ShowMessageParams { typ: MessageType::WARNING, message });
    }

    /// Has the client ask again for inlay hints and lenses. If it fails to, the old ones merely linger.
    pub fn refresh_decorations(&self) {
        self.refresh_inlay_hints();
        if self.abilities.refresh_code_lenses {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.code_lens_refresh().await });
        }
    }

    pub fn refresh_inlay_hints(&self) {
        if self.abilities.refresh_inlay_hints {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.inlay_hint_refresh().await });
        }
    }

    /// For a request that has brought its own token.
    pub fn report_progress(&self, token: &ProgressToken, progress: WorkDoneProgress) {
        self.send(notification::Progress::METHOD, json!({"token": token, "value": progress}));
    }

    pub fn begin_progress(&self, title: String, total: usize) -> Progress {
        let (left, updates) = watch::channel(total);
        if self.abilities.progress {
            self.runtime.spawn(show_progress(self.client.clone(), title, total, updates));
        }
        Progress { left }
    }
}

/// Ends when it is dropped.
pub struct Progress {
    left: watch::Sender<usize>,
}

impl Progress {
    pub fn set_left(&self, left: usize) {
        self.left.send_replace(left);
    }
}

async fn show_progress(client: Client, title: String, total: usize, mut left: watch::Receiver<usize>) {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let token = ProgressToken::String(format!("nyllvm/scan/{}", COUNT.fetch_add(1, Ordering::Relaxed)));
    if client.create_work_done_progress(token.clone()).await.is_err() {
        return;
    }
    let progress = client.progress(token, title).with_percentage(0).begin().await;
    let mut done = 0;
    while left.changed().await.is_ok() {
        done = total.saturating_sub(*left.borrow_and_update()).max(done);
        progress.report_with_message(format!("{done}/{total}"), (done * 100 / total.max(1)) as u32).await;
    }
    progress.finish().await;
}
