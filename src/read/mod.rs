//! Every dialect of MIR JSON, read into [`crate::mir`]. Aliases end here.
//!
//! Bad MIR is ordinary input: the reader returns what it could read together with the faults.

mod call;
mod constant;
mod fields;
mod function;
mod inst;
pub mod json;
mod lines;
mod metadata;
mod module;
mod phi;
#[cfg(test)]
mod schema_tests;
mod source;
pub mod spelling;
mod syntax_error;
#[cfg(test)]
mod tests;
mod while_loops;

pub use function::ReadFunction;
pub use lines::{Lines, Position};
pub use module::{ReadModule, looks_like_mir, read_cfg, read_function_text, read_module};
pub use source::{MAX_FILE_BYTES, Source};
