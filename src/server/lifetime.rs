//! When the server ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::future::select_all;
use tokio::signal::unix::{self, SignalKind};
use tokio::sync::Notify;

use super::transport::GRACE;

const CLIENT_POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Lifetime {
    is_shut_down: AtomicBool,
    client_gone: Notify,
}

impl Lifetime {
    pub fn note_shutdown(&self) {
        self.is_shut_down.store(true, Ordering::Relaxed);
    }

    pub async fn abandoned(&self) {
        self.client_gone.notified().await;
        tokio::time::sleep(GRACE).await;
    }

    /// Notices the death of a client whose end of the pipe lives on in some other process.
    pub fn follow_client(self: Arc<Self>, process_id: u32) {
        // A process that cannot be seen from the start is on another machine, or outside our container.
        let Some(id) = i32::try_from(process_id).ok().filter(|&id| id > 0 && exists(id)) else { return };
        tokio::spawn(async move {
            while exists(id) {
                tokio::time::sleep(CLIENT_POLL_INTERVAL).await;
            }
            self.client_gone.notify_one();
        });
    }

    /// Ends the process. As the protocol asks, that is a failure unless the client sent `shutdown`.
    pub fn exit(&self, signal: Option<i32>) -> ! {
        let status =
            signal.map_or(i32::from(!self.is_shut_down.load(Ordering::Relaxed)), |signal| 128 + signal);
        tracing::info!("ending with status {status}");
        // SAFETY: `_exit` has no preconditions. Unlike `exit`, it does not destroy LLVM's globals
        // under the workers that may still be using them.
        unsafe { libc::_exit(status) }
    }
}

/// Waits for a signal that asks us to end, and gives its number.
pub async fn signal() -> i32 {
    let wait = |number| {
        Box::pin(async move {
            match unix::signal(SignalKind::from_raw(number)) {
                Ok(mut signals) => signals.recv().await,
                Err(_) => std::future::pending().await,
            };
            number
        })
    };
    select_all([libc::SIGTERM, libc::SIGINT, libc::SIGHUP].map(wait)).await.0
}

fn exists(process_id: i32) -> bool {
    // SAFETY: signal 0 is never delivered; the call only asks whether the process is there.
    let is_ours = unsafe { libc::kill(process_id, 0) } == 0;
    is_ours || std::io::Error::last_os_error().raw_os_error() == Some(libc::EPERM)
}
