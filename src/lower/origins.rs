//! Where a program's code was written, for debuggers and run-time errors.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::mir::{Constant, Name, Site, ValueId};

#[derive(Debug, Default)]
pub struct Origins {
    /// What the names of files count from.
    pub folder: PathBuf,
    /// Whether the files are sources, and not the MIR itself.
    pub are_sources: bool,
    /// In module order. A function that nobody wrote has none.
    pub functions: Vec<Option<FunctionOrigin>>,
}

#[derive(Debug, Default)]
pub struct FunctionOrigin {
    pub file: Name,
    pub line: u32,
    /// An instruction that has none belongs with its neighbours.
    pub lines: FxHashMap<Site, u32>,
    /// The variable that gets each value, when that is defined.
    pub variables: FxHashMap<ValueId, Name>,
    /// The variables that start as a constant. The compiler may define that only where it is read.
    pub first_values: FxHashMap<Name, Constant>,
}
