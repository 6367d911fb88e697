//! The compact text form: one line for an instruction that JSON spreads over twenty.

use std::fmt::{self, Display, Formatter, Write};

use super::{
    BinaryOp, BlockId, Callee, CompareOp, Constant, ExactType, Function, Inst, Label, Name, Op, Operand,
    PhiInput, Printable, Span, Spanned, UnaryOp, ValueId,
};

/// An instruction's line, and where each of its tokens came from.
#[derive(Default)]
pub struct CompactLine {
    pub text: String,
    /// For each value, block and called name: its span in the function, and its span in `text`.
    pub tokens: Vec<(Span, Span)>,
}

/// An id in a line.
#[derive(Clone, Copy)]
pub enum Mention {
    Definition(ValueId),
    Use(Operand),
    /// The id by which `load` and `store` know a cell.
    Cell(ValueId),
    Block(BlockId),
}

impl Inst {
    pub fn compact(&self) -> CompactLine {
        self.compact_naming(&mut |_| None)
    }

    /// The same, with any id that `name` has another spelling for replaced by that.
    pub fn compact_naming(&self, name: &mut dyn FnMut(Mention) -> Option<String>) -> CompactLine {
        let mut out = Recorder { line: CompactLine::default(), name };
        self.put(&mut out).expect("a string takes any text");
        out.line
    }
}

impl Function {
    /// The name and parameters: `add/2(v0, v1)`.
    pub fn heading(&self) -> String {
        let params: Vec<_> = self.params.iter().map(Operand::to_string).collect();
        format!("{}({})", Printable(&self.name.node), params.join(", "))
    }
}

/// Where a line is written.
trait Sink: Write {
    fn token(&mut self, token: &dyn Display, _source: Span, _: Option<Mention>) -> fmt::Result {
        write!(self, "{token}")
    }
}

impl Sink for Formatter<'_> {}

struct Recorder<'a> {
    line: CompactLine,
    name: &'a mut dyn FnMut(Mention) -> Option<String>,
}

impl Sink for Recorder<'_> {
    fn token(&mut self, token: &dyn Display, source: Span, mention: Option<Mention>) -> fmt::Result {
        let start = self.line.text.len();
        match mention.and_then(&mut *self.name) {
            Some(name) => self.write_str(&name)?,
            None => write!(self, "{token}")?,
        }
        self.line.tokens.push((source, Span::new(start, self.line.text.len())));
        Ok(())
    }
}

impl Write for Recorder<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.line.text.write_str(text)
    }
}

/// A part of a line.
trait Piece {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result;
}

macro_rules! put {
    ($out:expr, $($piece:expr),+) => {{
        $($piece.put($out)?;)+
        Ok(())
    }};
}

macro_rules! plain_pieces {
    ($($type:ty),+) => {$(
        impl Piece for $type {
            fn put(&self, out: &mut dyn Sink) -> fmt::Result {
                write!(out, "{self}")
            }
        }
    )+};
}

macro_rules! display_as_pieces {
    ($($type:ty),+) => {$(
        impl Display for $type {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                self.put(f)
            }
        }
    )+};
}

plain_pieces!(str, i64, Constant, BinaryOp, CompareOp, UnaryOp);
display_as_pieces!(Inst, Op, Callee, PhiInput);

impl Piece for Inst {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        match self.dst {
            Some(dst) => {
                out.token(&dst, dst.span, Some(Mention::Definition(dst.id)))?;
                put!(out, " = ", self.op)
            }
            None => self.op.put(out),
        }
    }
}

impl Piece for Op {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        match self {
            Op::Const(constant) => constant.put(out),
            Op::Copy { src } => src.put(out),
            Op::Binary { op, lhs, rhs, exact } => put!(out, lhs, " ", op, " ", rhs, exact),
            Op::Compare { op, lhs, rhs, exact, .. } => put!(out, lhs, " ", op, " ", rhs, exact),
            Op::Unary { op, src } => put!(out, op, src),
            Op::Select { cond, then_value, else_value } => {
                word(out, "select", &[*cond, *then_value, *else_value])
            }
            Op::Phi { inputs, .. } => word(out, "phi", inputs),
            Op::Jump { target } => put!(out, "jump ", target),
            Op::Branch { cond, then_block, else_block } => {
                put!(out, "branch ", cond, ", ", then_block, ", ", else_block)
            }
            Op::Return { value } => word(out, "ret", value.as_slice()),
            Op::Call { callee, args, .. } => put!(out, callee, "(", args, ")"),
            Op::TypeCheck { src, test } => put!(out, src, " is ", test.name),
            Op::TypeCast { src, test } => put!(out, src, " as ", test.name),
            Op::FieldGet { object, field } => put!(out, object, ".", field),
            Op::FieldSet { object, field, value } => put!(out, object, ".", field, " = ", value),
            Op::VariantMake { enum_name, variant, tag, payload } => {
                put!(out, enum_name, "::", variant, "(", payload.as_slice(), ") [tag ", tag, "]")
            }
            Op::VariantTag { value, .. } => put!(out, "variant_tag ", value),
            Op::VariantProject { value, variant, tag, .. } => {
                put!(out, "variant_project ", value, ", ", variant, " [tag ", tag, "]")
            }
            Op::StaticLoad { symbol, index } => put!(out, symbol, "[", index, "]"),
            Op::WeakNew { target } => put!(out, "weak_new ", target),
            Op::WeakLoad { weak } => put!(out, "weak_load ", weak),
            Op::RefNew { target } => put!(out, "ref_new ", target),
            Op::Load { cell } => put!(out, "load ", cell),
            Op::Store { cell, value } => put!(out, "store ", cell, ", ", value),
            Op::Nop => "nop".put(out),
            Op::KeepAlive { values } => word(out, "keepalive", values),
            Op::ReleaseStrong { values } => word(out, "release_strong", values),
            Op::Safepoint { live } => word(out, "safepoint", live),
            Op::Barrier { ptr, .. } => word(out, "barrier", ptr.as_slice()),
            Op::Debug { values, .. } => word(out, "debug", values),
            Op::Closure { values } => word(out, "closure", values),
            Op::LoopForm => "loopform".put(out),
            Op::Throw { value } => put!(out, "throw ", value),
            Op::Catch { class: Some(class), handler } => put!(out, "catch ", class, ", ", handler),
            Op::Catch { class: None, handler } => put!(out, "catch ", handler),
            Op::Invalid => "<unreadable>".put(out),
        }
    }
}

/// An op's name, and its operands if it has any.
fn word(out: &mut dyn Sink, name: &str, operands: &[impl Piece]) -> fmt::Result {
    put!(out, name, if operands.is_empty() { "" } else { " " }, operands)
}

impl Piece for Callee {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        match self {
            Callee::Global(name) => put!(out, "call ", name),
            Callee::Extern(name) => put!(out, "extern ", name),
            Callee::Method { name, receiver: Some(receiver), .. } => put!(out, receiver, ".", name),
            Callee::Method { name, class: Some(class), receiver: None, .. } => {
                put!(out, "call ", class, ".", name)
            }
            Callee::Method { name, class: None, receiver: None, .. } => put!(out, "call ?.", name),
            Callee::Constructor(class) => put!(out, "new ", class),
            Callee::Value(value) => put!(out, "call ", value),
        }
    }
}

impl Piece for PhiInput {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        put!(out, "[", self.value, ", ", self.block, "]")
    }
}

impl<T: Piece> Piece for [T] {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        let mut items = self.iter().enumerate();
        items.try_for_each(|(position, item)| put!(out, if position == 0 { "" } else { ", " }, item))
    }
}

impl Piece for Option<ExactType> {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        self.map_or(Ok(()), |exact| write!(out, " [{exact}]"))
    }
}

impl Piece for Name {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        write!(out, "{}", Printable(self))
    }
}

impl Piece for Spanned<Name> {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        out.token(&Printable(&self.node), self.span, None)
    }
}

impl Piece for Spanned<ValueId> {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        out.token(&self.node, self.span, Some(Mention::Cell(self.node)))
    }
}

impl Piece for Operand {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        out.token(self, self.span, Some(Mention::Use(*self)))
    }
}

impl Piece for Label {
    fn put(&self, out: &mut dyn Sink) -> fmt::Result {
        out.token(self, self.span, Some(Mention::Block(self.id)))
    }
}

impl Display for Constant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Constant::Null => f.write_str("null"),
            Constant::Integer(value) => value.fmt(f),
            Constant::Bool(value) => value.fmt(f),
            Constant::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Constant::String(text) => write!(f, "{:?}", text.as_str()),
        }
    }
}
