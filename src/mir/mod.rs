//! Typed MIR: ids, ops, byte spans, and the compact text form.
//!
//! Every span inside a [`Function`] counts from the first byte of that function's text, so a
//! function that moves within its file stays the same value.

mod compact;
mod effects;
mod function;
mod ids;
mod kinds;
mod mentions;
mod op;
mod operators;
mod printable;
mod span;

pub use compact::{CompactLine, Mention};
pub use effects::Effect;
pub(crate) use effects::without_result;
pub use function::{Block, Declarations, Function, Inst, Origin, Site, StaticTable, TypeHint};
pub use ids::{BlockId, BlockIdx, FreshIds, Label, Name, Operand, ValueId, split_arity};
pub use kinds::Kinds;
pub use op::{Callee, Constant, Op, PhiInput, TypeTest};
pub use operators::{BinaryOp, CompareOp, Converts, ExactType, UnaryOp};
pub use printable::Printable;
pub use span::{Span, Spanned};
