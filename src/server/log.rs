//! The log, on standard error, where editors collect it.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// By default it says little, since a client that never reads the pipe would in the end block the server.
pub fn start() {
    let chosen = std::env::var("NYLLVM_LOG").ok().and_then(|filter| filter.parse().ok());
    let usual =
        || Targets::new().with_default(Level::ERROR).with_target(env!("CARGO_CRATE_NAME"), Level::INFO);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let lines = lines.log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(chosen.unwrap_or_else(usual)).init();
}
