//! The language server: protocol glue around the engine.

mod abilities;
mod backend;
mod background;
mod capabilities;
mod closed;
mod configure;
mod diagnostics;
mod handlers;
mod lifetime;
mod positions;
mod progress;
mod publish;
mod request;
mod session;
mod settings;
mod transport;
mod workspace;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};

use crate::engine::Mode;
use lifetime::Lifetime;

/// Slow requests must leave room for the edits and cancellations behind them.
const MAX_CONCURRENT_MESSAGES: usize = 256;

/// Lets cancelled handlers end their child processes and remove their files.
const TIME_TO_TIDY: Duration = Duration::from_millis(250);

/// Serves one client on standard input and output, and then ends the process.
///
/// A `demanded_mode` wins over the client's settings.
pub fn serve(demanded_mode: Option<Mode>) -> Result<Infallible> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    return_large_buffers_to_the_system();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.context("cannot start the server")?;
    let (lifetime, background) = (Arc::new(Lifetime::default()), background::pool()?);
    let input = transport::Input::start({
        let lifetime = Arc::clone(&lifetime);
        move || lifetime.note_client_gone()
    });
    runtime.block_on(async {
        let (service, socket) = backend::service(Arc::clone(&lifetime), background, demanded_mode);
        let server = tower_lsp::Server::new(input, tokio::io::stdout(), socket);
        tokio::select! {
            () = server.concurrency_level(MAX_CONCURRENT_MESSAGES).serve(service) => {}
            () = lifetime.abandoned() => {}
        }
    });
    runtime.shutdown_timeout(TIME_TO_TIDY);
    lifetime.exit()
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
