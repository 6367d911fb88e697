//! Puts off a signal that asks us to end, until work that has children or temporary files has tidied up.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::thread;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::process::Cancellation;
use crate::sync::lock;

/// Last words that nobody reads, as in a full pipe, are given up after this long.
const LAST_WORDS_SECONDS: u32 = 5;

static IS_OURS: AtomicBool = AtomicBool::new(false);
static CANCELLATION: LazyLock<Cancellation> = LazyLock::new(Cancellation::default);
/// How many threads are in `after`.
static UNTIDY: Mutex<usize> = Mutex::new(0);
static TIDIED: Condvar = Condvar::new();
static LAST_WORDS: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);

thread_local! {
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// Lets this module end the process on a signal. The server has its own way, and calls `tidy_up`.
pub fn take_over() {
    IS_OURS.store(true, SeqCst);
}

/// `work` is cancelled by a signal. This then never returns, and the process ends by that signal.
pub fn after<T>(work: impl FnOnce(&Cancellation) -> T) -> T {
    struct Untidy;

    impl Drop for Untidy {
        fn drop(&mut self) {
            IS_INSIDE.set(false);
            *lock(&UNTIDY) -= 1;
            TIDIED.notify_all();
            drop(go_on());
        }
    }

    if IS_INSIDE.replace(true) {
        return work(&CANCELLATION);
    }
    listen();
    *go_on() += 1;
    let _untidy = Untidy;
    work(&CANCELLATION)
}

/// `say` runs on another thread, if a signal comes, once all is tidy.
pub fn leave_last_words(say: impl FnOnce() + Send + 'static) {
    *lock(&LAST_WORDS) = Some(Box::new(say));
    listen();
}

/// Never returns if a signal has come, so that the process ends by that and not with a status.
pub fn yield_to_signal() {
    drop(go_on());
}

/// Cancels the work that is in `after`, and waits for it. No more is begun.
pub fn tidy_up() {
    CANCELLATION.cancel();
    drop(TIDIED.wait_while(lock(&UNTIDY), |untidy| *untidy > 0));
}

fn go_on() -> MutexGuard<'static, usize> {
    TIDIED.wait_while(lock(&UNTIDY), |_| CANCELLATION.is_cancelled()).unwrap_or_else(PoisonError::into_inner)
}

/// Without the means to listen, a signal ends the process at once, as it would any other.
fn listen() {
    static LISTEN: Once = Once::new();
    LISTEN.call_once(|| {
        // A write past the limit on a file's size then fails, with a message.
        let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
        if IS_OURS.load(SeqCst)
            && let Ok(mut signals) = Signals::new([0; 0])
            && let handle = signals.handle()
            && thread::Builder::new().spawn(move || signals.forever().for_each(end_by)).is_ok()
        {
            let wanted = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal));
            wanted.for_each(|signal| _ = handle.add_signal(signal));
        }
    });
}

fn end_by(signal: i32) {
    tidy_up();
    // SAFETY: `alarm` has no preconditions.
    unsafe { libc::alarm(LAST_WORDS_SECONDS) };
    lock(&LAST_WORDS).take().into_iter().for_each(|say| say());
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

/// As under `nohup`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
