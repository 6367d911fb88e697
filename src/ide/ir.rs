//! The IR that hovers and views show for a function, tied to the MIR as it is written.
//!
//! A function with errors shows the IR of its repair, in which blocks and instructions may have moved
//! or be new. So lines go back to the source by span and block id, never by position.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::cursor::locate;
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::FunctionEntry;
use crate::lower::{FunctionIr, LineOrigin};
use crate::mir::{Block, BlockId, Function, Inst, Origin, Span, ValueId};
use crate::repair::{Repaired, Synthesized};

/// A part of a function as it is written.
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
    pub repaired: Option<&'a Repaired>,
    ir: &'a FunctionIr,
    written: &'a Analysis,
    lowered: &'a Function,
    zeros: FxHashMap<ValueId, &'a Synthesized>,
}

impl<'a> ShownIr<'a> {
    pub fn of(entry: &'a FunctionEntry) -> Option<Self> {
        let repaired = entry.unit.repaired();
        let zeros = repaired.iter().flat_map(|repaired| &repaired.synthesized);
        Some(Self {
            repaired,
            ir: entry.ir()?,
            written: &entry.unit.written.analysis,
            lowered: &entry.unit.displayed()?.analysis().function,
            zeros: zeros.map(|zero| (zero.value, zero)).collect(),
        })
    }

    /// The lines of a part, with a comment on each that a repair made up.
    pub fn lines(&self, part: Part) -> impl Iterator<Item = Line<'_>> {
        let block = |origin: Option<LineOrigin>| self.written_id(&self.lowered[origin?.block]);
        let inst =
            |origin: Option<LineOrigin>| Some(&self.lowered[origin?.block].insts[origin?.position? as usize]);
        let is_wanted = move |origin| match part {
            Part::Whole => true,
            Part::Block(id) => block(origin) == Some(id),
            Part::Instruction(span) => inst(origin).is_some_and(|inst| inst.span == span),
        };
        self.ir.lines(self.lowered, is_wanted).map(move |(text, origin)| Line {
            block: block(origin),
            inst: inst(origin).filter(|inst| !is_made_up(inst)).map(|inst| inst.span),
            text: match self.repaired.and_then(|_| self.comment(&text, inst(origin)?)) {
                Some(comment) => Cow::Owned(format!("{text}  ; {comment}")),
                None => text,
            },
        })
    }

    /// A block that a repair added counts as part of the block whose fault called for it.
    fn written_id(&self, block: &Block) -> Option<BlockId> {
        if self.repaired.is_none() || self.written.cfg.position(block.label.id).is_some() {
            return Some(block.written_id());
        }
        let function = &self.written.function;
        Some(function[locate(function, block.label.span.start).0?].written_id())
    }

    fn comment(&self, line: &str, inst: &Inst) -> Option<String> {
        let names = line.split([' ', ',', '(', ')']).filter_map(|word| word.strip_prefix("%v")?.parse().ok());
        let zero = names.map(ValueId).find_map(|value| self.zeros.get(&value));
        match zero {
            Some(zero) if inst.dst.is_some_and(|dst| dst.id == zero.value) => {
                Some(format!("synthesized: {}", purpose(zero)))
            }
            Some(zero) if is_made_up(inst) => {
                Some(format!("added by the repair; %{} is synthesized", zero.value))
            }
            Some(zero) => Some(format!("%{} is synthesized", zero.value)),
            None => is_made_up(inst).then(|| "added by the repair".to_owned()),
        }
    }
}

fn is_made_up(inst: &Inst) -> bool {
    inst.origin == Origin::Repair
}

/// What a made-up value is for: `a zero in place of v3`.
pub fn purpose(zero: &Synthesized) -> String {
    zero.stands_for.map_or("a zero to return".to_owned(), |value| format!("a zero in place of {value}"))
}

/// ` in bb5`, for a fault that is in a block.
pub fn place(fault: &Diagnostic) -> String {
    fault.place.block.map_or(String::new(), |block| format!(" in {block}"))
}

/// The fault that keeps a function from having IR, with spans of the file.
pub fn blocker(entry: &FunctionEntry) -> Option<Diagnostic> {
    // The repair knows only that something could not be read. The reader says what.
    let hides_code = |fault: &Diagnostic| {
        matches!(fault.code, Code::Malformed | Code::UnknownOp | Code::LimitExceeded | Code::Internal)
    };
    entry
        .diagnostics()
        .find(hides_code)
        .or_else(|| Some(entry.unit.repaired()?.blocker.clone()?.shifted(entry.span.start)))
}
