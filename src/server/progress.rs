//! The progress of a scan, as the client shows it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::sync::watch;
use tower_lsp::ls_types::ProgressToken;

use super::session::Session;

/// Ends when it is dropped. A task of its own talks to the client, so a slow one cannot hold up the scan.
pub struct ScanProgress {
    left: watch::Sender<usize>,
}

impl ScanProgress {
    pub fn begin(session: &Arc<Session>, total: usize) -> Self {
        let (left, updates) = watch::channel(total);
        if session.abilities().has("/window/workDoneProgress") {
            session.runtime.spawn(report(Arc::clone(session), total, updates));
        }
        Self { left }
    }

    pub fn set_files_left(&self, left: usize) {
        self.left.send_replace(left);
    }
}

async fn report(session: Arc<Session>, total: usize, mut left: watch::Receiver<usize>) {
    static SCANS: AtomicUsize = AtomicUsize::new(0);
    let token = ProgressToken::String(format!("nyllvm/scan/{}", SCANS.fetch_add(1, Ordering::Relaxed)));
    if session.client.create_work_done_progress(token.clone()).await.is_err() {
        return;
    }
    let progress = session.client.progress(token, "Checking MIR files").with_percentage(0).begin().await;
    let mut done = 0;
    while left.changed().await.is_ok() {
        done = total.saturating_sub(*left.borrow_and_update()).max(done);
        progress.report_with_message(format!("{done}/{total}"), (done * 100 / total.max(1)) as u32).await;
    }
    progress.finish().await;
}
