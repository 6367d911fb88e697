//! The server's threads: one for the protocol, workers for requests, and a pool for what nobody waits on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::runtime::{Builder, Runtime};
use tower_lsp::jsonrpc::{Error, Result};

/// That of a main thread, so that whatever the command line can check, the server can.
const STACK_BYTES: usize = 8 << 20;
const NICENESS: i32 = 5;

/// The pool is kept apart, and at a low priority, so that it never delays an edit.
pub fn start() -> anyhow::Result<(Runtime, ThreadPool)> {
    let runtime = Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    let pool = ThreadPoolBuilder::new().thread_name(|_| "background".to_owned()).stack_size(STACK_BYTES);
    // The panic hook has printed the message, and without a handler the process would abort.
    let pool = pool.panic_handler(drop).start_handler(|_| lower_priority());
    Ok((runtime, pool.build()?))
}

fn lower_priority() {
    // Elsewhere than on Linux, niceness belongs to the whole process.
    if cfg!(target_os = "linux") {
        // SAFETY: `nice` touches no memory of ours, and its failure does no harm.
        unsafe { libc::nice(NICENESS) };
    }
}

/// Tells work on another thread that nobody waits for it any more. Long work should ask now and then.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

struct CancelOnDrop(Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

/// Runs `work` on a worker. A panic becomes an error, and dropping the future cancels the work.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce(Cancellation) -> T + Send + 'static,
) -> Result<T> {
    let guard = CancelOnDrop(Cancellation::default());
    let cancellation = guard.0.clone();
    tokio::task::spawn_blocking(|| work(cancellation)).await.map_err(|error| Error {
        message: format!("this is a bug in nyllvm-lsp, please report it: {error}").into(),
        ..Error::internal_error()
    })
}

#[cfg(test)]
mod tests {
    use tower_lsp::jsonrpc::ErrorCode;

    use super::*;

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let error = off_thread(|_| panic!("lost a block")).await.unwrap_err();
        assert_eq!(error.code, ErrorCode::InternalError);
        assert!(error.message.contains("lost a block"), "{error}");
        assert_eq!(off_thread(|_| 7).await, Ok(7));
    }
}
