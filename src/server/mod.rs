//! The language server: protocol glue around the engine.
//!
//! `session` owns all that changes, and is made of the parts in `state`. `backend` turns each message
//! into a call of the session, or of a handler, which works off the protocol thread on one `document`.

mod abilities;
mod access;
mod backend;
mod capabilities;
mod configure;
mod diagnostics;
mod document;
mod editor;
mod handlers;
mod lifetime;
mod log;
pub mod native;
mod positions;
mod protocol;
mod report;
mod request;
mod scratch;
mod session;
mod settings;
mod state;
mod threads;
mod transport;
mod uri;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};

use crate::engine::Mode;
use lifetime::Lifetime;
use scratch::Scratch;
use transport::Transport;

/// Lets cancelled work end its child processes and remove its files.
const TIME_TO_TIDY: Duration = Duration::from_secs(1);

/// Serves one client on standard input and output, and then ends the process.
///
/// A `demanded_mode` wins over the client's settings.
pub fn serve(demanded_mode: Option<Mode>) -> Result<Infallible> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    return_large_buffers_to_the_system();
    log::start();
    let (runtime, background) = threads::start().context("cannot start the server")?;
    let (lifetime, scratch) = (Arc::new(Lifetime::default()), Arc::new(Scratch::default()));
    let (mut transport, outbox) = Transport::start();
    let signal = runtime.block_on(async {
        let surroundings = backend::Surroundings {
            outbox,
            background,
            lifetime: Arc::clone(&lifetime),
            scratch: Arc::clone(&scratch),
            demanded_mode,
        };
        let (service, socket) = backend::service(surroundings);
        tokio::select! {
            biased;
            signal = lifetime::signal() => Some(signal),
            () = transport.serve(service, socket) => None,
            () = lifetime.abandoned() => None,
        }
    });
    runtime.shutdown_timeout(TIME_TO_TIDY);
    scratch.remove();
    transport.flush(TIME_TO_TIDY);
    lifetime.exit(signal)
}

/// Left alone, glibc raises both thresholds whenever a large buffer is freed. The buffers of a large
/// document then stay in the heaps of the worker threads and fragment them, which nearly doubles our memory.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn return_large_buffers_to_the_system() {
    const MIB: libc::c_int = 1 << 20;
    // SAFETY: `mallopt` takes no pointers, and the server has not yet started a thread that could race with it.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, MIB);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 * MIB);
    }
}
