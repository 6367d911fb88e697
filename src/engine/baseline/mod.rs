//! The findings that a project knows of, and does not want to fail on.
//!
//! Ids and lines change with each compile, so findings are counted by file, function, code and subject.

mod key;
mod known;
mod tally;
#[cfg(test)]
mod tests;
mod text;

pub use key::Files;
pub use known::Baseline;
pub use tally::{Extent, Tally};
