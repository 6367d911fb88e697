//! Runs MIR directly, with the meaning in `docs/semantics.md`.
//!
//! It is the second opinion on the backend, so it shares no lowering code and infers no kinds. Of
//! the analysis it uses the control-flow graph, dominance, definitions and the targets of calls.
//! It accepts broken functions, and stops when it reaches a fault.

mod builtins;
mod code;
mod fault;
mod frame;
mod machine;
mod objects;
mod operators;
mod other;
mod stop;
mod string;
mod text;
mod value;

pub use builtins::Streams;
pub use stop::{Cause, Halt};
pub use value::Value;

use std::io;

use crate::analysis::{Analysis, ModuleIndex};
use crate::mir::{BlockIdx, Site, ValueId};

/// A module to interpret. Unlike one to compile, it may have errors.
pub struct Program<'a> {
    /// In the order of the file.
    pub functions: Vec<&'a Analysis>,
    pub index: &'a ModuleIndex,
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

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The function begins, with the values of its parameters.
    Call {
        args: &'a [Value],
    },
    /// An edge is taken. The choices of its PHIs follow.
    Edge {
        from: BlockIdx,
        to: BlockIdx,
    },
    Phi {
        site: Site,
        from: BlockIdx,
        input: ValueId,
        value: &'a Value,
    },
    /// A parameter, a PHI or another instruction defines the value with this `Defs::number`.
    Define {
        number: usize,
        value: &'a Value,
    },
    Return {
        value: &'a Value,
    },
}

pub trait Observer {
    /// `function` is a position in the module, and `depth` is 0 in the entry. An error stops the program.
    fn observe(&mut self, function: usize, depth: usize, event: Event<'_>) -> io::Result<()>;
}

/// Returns the program's exit status. A module without an entry does nothing.
pub fn run(
    program: &Program<'_>,
    limits: Limits,
    streams: Streams<'_>,
    observer: Option<&mut dyn Observer>,
) -> Result<u8, Halt> {
    let Some(entry) = program.index.entry() else { return Ok(0) };
    let functions: Vec<_> = (0..program.functions.len()).map(|at| code::Code::new(program, at)).collect();
    machine::run(&functions, program.index, entry, limits, builtins::Host::new(streams), observer)
}
