//! The language server: protocol glue around the engine.
//!
//! `session` owns all that changes, and is made of the parts in `state`. `backend` turns each message
//! into a call of the session, or of a handler, which works off the protocol thread on one `document`.

mod abilities;
mod access;
mod alignment;
mod backend;
mod capabilities;
mod configure;
mod diagnostics;
mod document;
mod editor;
mod handlers;
mod lifetime;
mod log;
mod native;
mod positions;
mod proofs;
mod protocol;
mod report;
mod request;
mod scratch;
mod session;
mod settings;
mod source_files;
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
    crate::allocator::hold_little();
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
    crate::interrupt::tidy_up();
    scratch.remove();
    transport.flush(TIME_TO_TIDY);
    lifetime.exit(signal)
}
