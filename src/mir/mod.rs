//! Typed MIR: ids, ops, byte spans, and the compact text form.
//!
//! Every span inside a [`Function`] counts from the first byte of that function's JSON, so a
//! function that moves within its file stays the same value.

mod compact;
mod function;
mod ids;
mod kinds;
mod mentions;
mod op;
mod operators;
mod span;

pub use compact::Printable;
pub use function::{Block, Declarations, Function, Inst, Site, StaticTable, TypeHint};
pub use ids::{BlockId, BlockIdx, Label, Name, Operand, ValueId, split_arity};
pub use kinds::Kinds;
pub use op::{Callee, Constant, Op, PhiInput, TypeTest};
pub use operators::{BinaryOp, CompareOp, ExactType, UnaryOp};
pub use span::{Span, Spanned};
