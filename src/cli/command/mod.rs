//! What the command line asks for. It is parsed at once, and nothing else sees a flag that is not its own.

mod grammar;
mod modes;
mod options;
mod parse;
mod types;

use clap::CommandFactory;

pub use grammar::TraceFormat;
pub use options::{Options, is_stdin};
pub use parse::{Misuse, parse};
pub use types::*;

/// For the help and for completions.
pub fn grammar() -> clap::Command {
    grammar::Args::command()
}
