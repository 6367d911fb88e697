//! The pipeline that the command line and the server share, so that they cannot disagree.

pub mod baseline;
mod config;
pub mod discover;
mod disk;
mod driver;
mod edit;
mod entry;
mod levels;
mod module;
mod relocate;
mod revision;
pub mod runs;
mod snapshot;
mod source;
mod stamp;
#[cfg(test)]
mod tests;
mod unit;
mod update;
mod validation;
pub mod watch;

pub use baseline::Baseline;
pub use config::{Config, Configs};
pub use disk::DiskFile;
pub use entry::FunctionEntry;
pub use levels::Levels;
pub use module::CheckedModule;
pub use revision::{Draft, Revision};
pub use snapshot::Snapshot;
pub use source::{Build, Compiled, Dependencies, KnownRoutes, Origin, Setup, SourceUnit};
pub use unit::Mode;
pub use validation::{Standard, Validation, Verdict, Witness};
