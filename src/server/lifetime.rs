//! When the server ends.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::Notify;

/// How long the requests that came before the end of the input may still take.
const GRACE: Duration = Duration::from_secs(2);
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

    pub fn note_client_gone(&self) {
        self.client_gone.notify_one();
    }

    pub async fn abandoned(&self) {
        self.client_gone.notified().await;
        tokio::time::sleep(GRACE).await;
    }

    /// Notices the death of a client whose end of the pipe lives on in some other process.
    pub async fn follow_client(&self, process_id: u32) {
        // A process that cannot be seen from the start is on another machine, or outside our container.
        let Some(id) = i32::try_from(process_id).ok().filter(|&id| id > 0 && exists(id)) else { return };
        while exists(id) {
            tokio::time::sleep(CLIENT_POLL_INTERVAL).await;
        }
        self.note_client_gone();
    }

    /// Ends the process. As the protocol asks, that is a failure unless the client sent `shutdown`.
    pub fn exit(&self) -> ! {
        let status = i32::from(!self.is_shut_down.load(Ordering::Relaxed));
        // SAFETY: `_exit` has no preconditions. Unlike `exit`, it does not destroy LLVM's globals
        // under the workers that may still be using them.
        unsafe { libc::_exit(status) }
    }
}

fn exists(process_id: i32) -> bool {
    // SAFETY: signal 0 is never delivered; the call only asks whether the process is there.
    let is_ours = unsafe { libc::kill(process_id, 0) } == 0;
    is_ours || std::io::Error::last_os_error().raw_os_error() == Some(libc::EPERM)
}
