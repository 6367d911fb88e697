//! The pipeline that the command line and the server share, so that they cannot disagree.

pub mod discover;
mod levels;
mod module;
mod unit;

pub use levels::Levels;
pub use module::CheckedModule;
pub use unit::{Mode, Unit};
