//! Typed MIR: ids, ops, byte spans, and the compact text form.
//!
//! Every span inside a [`Function`] counts from the first byte of that function's JSON, so a
//! function that moves within its file stays the same value.

mod compact;
mod function;
mod ids;
mod kinds;
mod op;
mod span;

pub use compact::Printable;
pub use function::{Block, Declarations, Function, Inst, Site, StaticTable, TypeHint};
pub use ids::{BlockId, BlockIdx, Label, Name, Operand, ValueId};
pub use kinds::Kinds;
pub use op::{BinaryOp, Callee, CompareOp, Constant, ExactType, Op, PhiInput, TypeTest, UnaryOp};
pub use span::{Span, Spanned};
