//! Every dialect of MIR JSON, the text dump and the syntax tree, read into [`crate::mir`]. Aliases end here.
//!
//! Bad MIR is ordinary input: the reader returns what it could read together with the faults.

mod call;
mod constant;
mod conversions;
mod dump;
mod fields;
mod function;
mod inst;
pub mod json;
pub mod keys;
mod lines;
mod metadata;
mod model;
mod module;
mod outline;
mod params;
mod phi;
#[cfg(test)]
mod schema_tests;
mod source;
pub mod spelling;
mod syntax_error;
#[cfg(test)]
mod tests;
mod tree;
mod while_loops;

pub use conversions::{order_objects_as_handles, uses_handles};
pub use dump::looks_like_dump;
pub use lines::{Lines, Position};
pub use model::{ReadFunction, ReadModule, Syntax};
pub use module::{looks_like_mir, read_cfg, read_function_text, read_module};
pub use phi::inputs_list as phi_inputs_list;
pub use source::{MAX_FILE_BYTES, Source};
