//! A module made ready to run, and the limits of a run.

use super::code::Code;
use crate::analysis::{Analysis, ModuleIndex};
use crate::mir::Op;

/// A module to interpret. Unlike one to compile, it may have errors.
pub struct Program<'a> {
    /// In the order of the file.
    pub functions: Vec<&'a Analysis>,
    pub index: &'a ModuleIndex,
    code: Vec<Option<Box<Code<'a>>>>,
    /// Without weak references, no program can tell when an object is released.
    pub(super) has_weak_references: bool,
}

impl<'a> Program<'a> {
    pub fn new(functions: Vec<&'a Analysis>, index: &'a ModuleIndex) -> Self {
        let all = Vec::from_iter(0..functions.len());
        Self::part(functions, index, &all)
    }

    /// Makes ready only the functions at these positions, which must call no others.
    pub fn part(functions: Vec<&'a Analysis>, index: &'a ModuleIndex, positions: &[usize]) -> Self {
        let mut code: Vec<_> = functions.iter().map(|_| None).collect();
        for &position in positions {
            code[position] = Some(Box::new(Code::new(functions[position], position, index)));
        }
        let mut insts = positions.iter().flat_map(|&position| functions[position].function.insts());
        let has_weak_references = insts.any(|(_, inst)| matches!(inst.op, Op::WeakNew { .. }));
        Self { code, has_weak_references, functions, index }
    }

    #[inline]
    pub(super) fn code(&self, position: usize) -> &Code<'a> {
        self.code[position].as_ref().expect("a function that is called has been made ready")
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
