//! The server's threads: one for the protocol, workers for requests, and a pool for what nobody waits on.

use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;
use tower_lsp::jsonrpc::{Error, Result};

use crate::process::Cancellation;

/// That of a main thread, so that whatever the command line can check, the server can.
const STACK_BYTES: usize = 8 << 20;
/// The allocator keeps memory for each thread, so one that has no work soon ends, and gives that back.
const IDLE_LIFE: Duration = Duration::from_secs(1);
const NICENESS: i32 = 5;

/// Work of one kind, of which only so much goes on at once. What waits for its turn holds no thread.
pub struct Lane(Semaphore);

/// Checks, and answers that need no child process.
pub static ANSWERS: Lane = Lane(Semaphore::const_new(4));
pub static COMPILERS: Lane = Lane(Semaphore::const_new(2));
pub static OPTIMISERS: Lane = Lane(Semaphore::const_new(2));
pub static PROOFS: Lane = Lane(Semaphore::const_new(2));
pub static RUNS: Lane = Lane(Semaphore::const_new(4));

/// The pool is kept apart, and at a low priority, so that it never delays an edit.
pub fn start() -> anyhow::Result<(Runtime, ThreadPool)> {
    let workers = [&ANSWERS, &COMPILERS, &OPTIMISERS, &PROOFS, &RUNS].map(|lane| lane.0.available_permits());
    let runtime = Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(workers.iter().sum())
        .thread_stack_size(STACK_BYTES)
        .thread_keep_alive(IDLE_LIFE)
        // SAFETY: it takes no pointers.
        .on_thread_stop(|| unsafe { mimalloc::sys::mi_collect(true) })
        .build()?;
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

struct CancelOnDrop(Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Lane {
    /// Runs `work` on a worker. A panic becomes an error, and dropping the future cancels the work.
    pub async fn run<T: Send + 'static>(
        &'static self,
        work: impl FnOnce(Cancellation) -> T + Send + 'static,
    ) -> Result<T> {
        let (turn, guard) = (self.0.acquire().await, CancelOnDrop(Cancellation::default()));
        let cancellation = guard.0.clone();
        let worker = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(cancellation)
        });
        worker.await.map_err(|error| Error {
            message: format!("this is a bug in nyllvm-lsp, please report it: {error}").into(),
            ..Error::internal_error()
        })
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp::jsonrpc::ErrorCode;

    use super::*;

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let error = ANSWERS.run(|_| panic!("lost a block")).await.unwrap_err();
        assert_eq!(error.code, ErrorCode::InternalError);
        assert!(error.message.contains("lost a block"), "{error}");
        assert_eq!(ANSWERS.run(|_| 7).await, Ok(7));
    }
}
