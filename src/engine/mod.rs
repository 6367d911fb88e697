//! The pipeline that the command line and the server share, so that they cannot disagree.

mod config;
pub mod discover;
mod edit;
mod entry;
mod levels;
mod module;
mod revision;
mod snapshot;
mod unit;
mod update;

pub use config::{Config, Configs};
pub use entry::FunctionEntry;
pub use levels::Levels;
pub use module::CheckedModule;
pub use revision::{Draft, Revision};
pub use snapshot::Snapshot;
pub use unit::{Mode, Unit};
