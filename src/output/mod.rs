//! Every rule about writing a file.
//!
//! - A file is written whole or not at all, and its folder is made if need be. A signal leaves nothing beside it.
//! - One that exists keeps its permissions, its owner and its links, hard or symbolic.
//! - One that has no write bit is refused.
//! - A device or a pipe is written to, and never replaced.
//! - No output takes the place of an input, and no repair that of a newer version.

mod guard;
mod replace;
mod streams;
#[cfg(test)]
mod tests;

pub use guard::{Guard, ensure_rewritable, once_made, rewrite, write};
pub use streams::{is_stdout, is_stream};
