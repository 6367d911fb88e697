//! Threads for work that nobody is waiting on, kept apart so that it never delays an edit.

use anyhow::{Context as _, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

const NICENESS: i32 = 5;

pub fn pool() -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().thread_name(|_| "background".to_owned());
    // The panic hook has printed the message, and without a handler the process would abort.
    let builder = builder.panic_handler(drop).start_handler(|_| lower_priority());
    builder.build().context("cannot start the server's threads")
}

fn lower_priority() {
    // Elsewhere than on Linux, niceness belongs to the whole process.
    if cfg!(target_os = "linux") {
        // SAFETY: `nice` touches no memory of ours, and its failure does no harm.
        unsafe { libc::nice(NICENESS) };
    }
}
