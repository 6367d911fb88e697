//! Runs MIR directly, one step at a time, with the meaning in `docs/semantics.md`.
//!
//! It is the second opinion on the backend, so it shares no lowering code and infers no kinds. Of
//! the analysis it uses the control-flow graph, dominance, definitions and the targets of calls.
//! It accepts broken functions, and stops when it reaches a fault.
//!
//! A [`Machine`] writes nothing and watches nothing. Whoever steps it performs its effects, and
//! reads its frames between steps.

mod builtins;
mod bypassed;
mod code;
mod disk;
mod fault;
mod frame;
mod heap;
mod host;
mod lifetimes;
mod machine;
mod objects;
mod operators;
mod other;
mod stop;
mod string;
mod text;
mod value;

pub use code::Edge;
pub use disk::{Changes, Originals};
pub use frame::FrameView;
pub use host::{Effect, Inputs};
pub use machine::{Event, Machine};
pub use operators::selects_first;
pub use stop::{Cause, Ending, Halt};
pub use value::Value;

use crate::analysis::{Analysis, ModuleIndex};
use crate::mir::Op;
use code::Code;

/// A module to interpret. Unlike one to compile, it may have errors.
pub struct Program<'a> {
    /// In the order of the file.
    pub functions: Vec<&'a Analysis>,
    pub index: &'a ModuleIndex,
    code: Vec<Code<'a>>,
    /// Without weak references, no program can tell when an object is released.
    has_weak_references: bool,
}

impl<'a> Program<'a> {
    pub fn new(functions: Vec<&'a Analysis>, index: &'a ModuleIndex) -> Self {
        let code =
            functions.iter().enumerate().map(|(position, analysis)| Code::new(analysis, position, index));
        let mut insts = functions.iter().flat_map(|analysis| analysis.function.insts());
        let has_weak_references = insts.any(|(_, inst)| matches!(inst.op, Op::WeakNew { .. }));
        Self { code: code.collect(), has_weak_references, functions, index }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most instructions to execute, not counting PHIs.
    pub steps: u64,
    /// The most calls to have in progress.
    pub depth: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self { steps: 5_000_000_000, depth: 100_000 };
}
