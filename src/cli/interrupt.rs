//! Puts off Ctrl-C, SIGTERM and SIGHUP until work that has children and temporary files has tidied up.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::sync::{LazyLock, Once};

use crate::process::Cancellation;

static UNTIDY: AtomicUsize = AtomicUsize::new(0);
/// The signal that has been put off, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);
static CANCELLATION: LazyLock<Cancellation> = LazyLock::new(Cancellation::default);

/// `work` is cancelled by a signal. The process then ends by that signal.
pub fn after<T>(work: impl FnOnce(&Cancellation) -> T) -> T {
    static INSTALL: Once = Once::new();
    let cancellation = LazyLock::force(&CANCELLATION);
    INSTALL.call_once(|| [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().for_each(install));
    UNTIDY.fetch_add(1, SeqCst);
    let result = work(cancellation);
    UNTIDY.fetch_sub(1, SeqCst);
    end_if_tidy();
    result
}

fn install(signal: libc::c_int) {
    extern "C" fn handle(signal: libc::c_int) {
        PENDING.store(signal, SeqCst);
        CANCELLATION.cancel();
        end_if_tidy();
    }
    // SAFETY: the handler uses only atomics, `write`, `signal` and `raise`, which are all safe there.
    unsafe {
        if libc::signal(signal, handle as *const () as libc::sighandler_t) == libc::SIG_IGN {
            libc::signal(signal, libc::SIG_IGN);
        }
    }
}

fn end_if_tidy() {
    let signal = PENDING.load(SeqCst);
    if signal != 0 && UNTIDY.load(SeqCst) == 0 {
        // SAFETY: neither takes a pointer.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}
