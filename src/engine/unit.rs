//! One function, taken through the checks. It is the unit of work and of caching.

use std::sync::Arc;

use crate::analysis::{Analysis, ModuleIndex};
use crate::check::{Checked, Verified};
use crate::diagnostic::{Code, Diagnostic};
use crate::lower;
use crate::mir::Function;

/// What to do about a fault that has a repair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Report it as an error.
    #[default]
    Strict,
    /// The same, but rebuild SSA for values that are defined on every path, as the old prepasses did.
    Prepass,
    /// Repair it in memory, and report that as a warning.
    Lenient,
}

#[derive(Debug)]
pub struct Unit {
    /// The function as it is written.
    pub written: Checked,
}

impl Unit {
    pub fn new(function: Arc<Function>, index: &ModuleIndex, _mode: Mode) -> Self {
        Self { written: Checked::new(Analysis::new(function, index)) }
    }

    /// What to tell the user, with spans that count from the start of the function.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.written.diagnostics
    }

    /// The function to compile and run, unless it has errors.
    pub fn verified(&self) -> Option<Verified<'_>> {
        self.written.verified()
    }

    /// Lowers the function and asks LLVM's verifier about the result.
    pub fn compile(&self) -> Option<Diagnostic> {
        let error = lower::verify_function(self.verified()?).err()?;
        Some(self.internal_error(&format!("{error:#}")))
    }

    pub fn internal_error(&self, detail: &str) -> Diagnostic {
        let function = &self.written.analysis.function;
        Diagnostic::new(Code::Internal, function.name.span, "LLVM rejected the code built for this function")
            .in_function(function)
            .note(detail)
            .help("this is a bug in nyllvm-lsp, not in the MIR; please report it with this file")
    }
}
