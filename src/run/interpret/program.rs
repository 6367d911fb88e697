//! A module made ready to run, and the limits of a run.

use super::code::Code;
use crate::analysis::{Analysis, ModuleIndex};
use crate::mir::Op;

/// A module to interpret. Unlike one to compile, it may have errors.
pub struct Program<'a> {
    /// In the order of the file.
    pub functions: Vec<&'a Analysis>,
    pub index: &'a ModuleIndex,
    pub(super) code: Vec<Code<'a>>,
    /// Without weak references, no program can tell when an object is released.
    pub(super) has_weak_references: bool,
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
