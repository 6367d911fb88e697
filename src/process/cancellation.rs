//! Tells work on another thread that nobody waits for it any more.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, fence};
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

/// Long work asks now and then. Work that waits for a child process is woken.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_cancelled: AtomicBool,
    /// Made for the first who waits.
    bell: OnceLock<OwnedFd>,
}

/// The error of work that was cancelled.
#[derive(Debug)]
pub struct Cancelled;

impl Cancellation {
    /// A signal handler may call this.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, SeqCst);
        fence(SeqCst);
        if let Some(bell) = self.0.bell.get() {
            // SAFETY: the descriptor is open for as long as `self` lives.
            unsafe { libc::eventfd_write(bell.as_raw_fd(), 1) };
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(SeqCst)
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// Readable after any `cancel` that `is_cancelled` does not yet tell of once this has returned.
    pub(super) fn bell(&self) -> io::Result<BorrowedFd<'_>> {
        // SAFETY: `eventfd` takes no pointers.
        let made = match unsafe { libc::eventfd(0, libc::EFD_CLOEXEC) } {
            -1 => return Err(io::Error::last_os_error()),
            // SAFETY: the descriptor is new, so nothing else owns it.
            descriptor => unsafe { OwnedFd::from_raw_fd(descriptor) },
        };
        let bell = self.0.bell.get_or_init(|| made);
        fence(SeqCst);
        Ok(bell.as_fd())
    }
}

impl fmt::Display for Cancelled {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("cancelled")
    }
}

impl std::error::Error for Cancelled {}
