//! A language server, checker and LLVM backend for Hakorune's MIR JSON.
//!
//! The public API is the entry point of the binary and no more. `docs/architecture.md` maps the rest.

// So that a new op, built-in or kind cannot be forgotten in silence.
#![deny(clippy::wildcard_enum_match_arm)]

mod abi;
mod allocator;
mod analysis;
mod check;
mod cli;
mod compiler;
mod dap;
mod debug;
mod diagnostic;
mod emit;
mod engine;
mod framing;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod ide;
mod imports;
mod interrupt;
mod lower;
mod mir;
mod output;
mod places;
mod process;
mod prove;
mod read;
mod reduce;
mod reference;
mod repair;
mod run;
mod runtime;
mod server;
mod sync;
mod syntax;
#[cfg(test)]
mod testing;
mod worker;
mod write;

pub use allocator::Allocator;

/// The table of built-ins, from which the tests of the binary draw. It is no public API.
#[doc(hidden)]
pub mod table {
    pub use crate::analysis::Kind;
    pub use crate::analysis::builtins::{Builtin, Constructor, Function, RawFunction, function, methods};
    pub use crate::mir::Kinds;
}

/// Runs `nyllvm-lsp` with the arguments of this process, and returns its exit status.
pub fn main() -> std::process::ExitCode {
    if worker::is_this_process() { worker::serve() } else { cli::main() }
}
