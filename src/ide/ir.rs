//! The IR that hovers and views show for a function, tied to the MIR as it is written.

use std::borrow::Cow;

use crate::diagnostic::Diagnostic;
use crate::engine::FunctionEntry;
use crate::lower::{FunctionIr, LineOrigin};
use crate::mir::{BlockId, Function, Span};

/// A part of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Block(BlockId),
    /// The instruction with this span.
    Instruction(Span),
}

pub struct Line<'a> {
    pub text: Cow<'a, str>,
    pub block: Option<BlockId>,
    /// The span of the instruction that the line came from, if that is in the source.
    pub inst: Option<Span>,
}

pub struct ShownIr<'a> {
    ir: &'a FunctionIr,
    /// The function that was lowered.
    function: &'a Function,
}

impl<'a> ShownIr<'a> {
    pub fn of(entry: &'a FunctionEntry) -> Option<Self> {
        Some(Self { ir: entry.ir()?, function: &entry.unit.verified()?.analysis().function })
    }

    pub fn lines(&self, part: Part) -> impl Iterator<Item = Line<'a>> {
        let function = self.function;
        let block = |origin: Option<LineOrigin>| Some(function[origin?.block].label.id);
        let inst =
            |origin: Option<LineOrigin>| Some(&function[origin?.block].insts[origin?.position? as usize]);
        let is_wanted = move |origin| match part {
            Part::Whole => true,
            Part::Block(id) => block(origin) == Some(id),
            Part::Instruction(span) => inst(origin).is_some_and(|inst| inst.span == span),
        };
        let lines = self.ir.lines(function, is_wanted);
        lines.map(move |(text, origin)| Line {
            text,
            block: block(origin),
            inst: inst(origin).map(|inst| inst.span),
        })
    }
}

/// The fault that keeps a function from having IR.
pub fn blocker(entry: &FunctionEntry) -> Option<Diagnostic> {
    entry.diagnostics().find(Diagnostic::is_error)
}
