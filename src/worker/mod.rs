//! A second process of ours, for work that can be neither interrupted nor survived: LLVM, and users' programs.
//!
//! It reads one `Job` from standard input, and writes each `Reply` as a line of JSON on a pipe of its own.
//! The standard streams are the program's.

mod job;
mod messages;
mod module;
mod optimise;
mod reduction;
mod repeat;
mod runs;
mod serve;

pub use job::{Confinement, Finished};
pub use messages::{Job, Reference, Reply, Task, Verdict};
pub use module::{Module, SourceCopy};
pub use repeat::{Interpreted, differences_when_compiled};
pub use serve::{is_this_process, serve};
