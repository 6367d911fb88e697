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
