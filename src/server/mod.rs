//! The language server: protocol glue around the engine.

mod abilities;
mod backend;
mod configure;
mod diagnostics;
mod handlers;
mod positions;
mod publish;
mod request;
mod run;
mod session;
mod settings;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context as _, Result};

/// Slow requests must leave room for the edits and cancellations behind them.
const MAX_CONCURRENT_MESSAGES: usize = 256;

/// Serves one client on standard input and output. As the protocol asks, it fails without a `shutdown`.
pub fn serve() -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .context("cannot start the server")?;
    let is_shut_down = Arc::new(AtomicBool::new(false));
    let (service, socket) = backend::service(Arc::clone(&is_shut_down));
    let server = tower_lsp::Server::new(tokio::io::stdin(), tokio::io::stdout(), socket);
    runtime.block_on(server.concurrency_level(MAX_CONCURRENT_MESSAGES).serve(service));
    runtime.shutdown_background();
    Ok(if is_shut_down.load(Ordering::Relaxed) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
