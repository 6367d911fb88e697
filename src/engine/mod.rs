//! The pipeline that the command line and the server share, so that they cannot disagree.

mod config;
pub mod discover;
mod levels;
mod module;
mod unit;

pub use config::{Config, Configs};
pub use levels::Levels;
pub use module::CheckedModule;
pub use unit::{Mode, Unit};
