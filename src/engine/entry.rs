//! One function of a checked module, and what is cached for it.

use std::sync::{Arc, OnceLock};

use super::unit::Unit;
use crate::analysis::Signature;
use crate::diagnostic::Diagnostic;
use crate::lower::{self, FunctionIr};
use crate::mir::{Function, Span};
use crate::repair::Subject;

#[derive(Clone, Debug)]
pub struct FunctionEntry {
    /// The function's JSON object, in the file. All other spans count from its start.
    pub span: Span,
    pub unit: Arc<Unit>,
    /// Its text is half typed, so `unit` is the last good one and its spans are not to be trusted.
    pub is_stale: bool,
    /// What the reader found wrong with it.
    pub(super) faults: Arc<[Diagnostic]>,
    pub(super) signature: Arc<Signature>,
    /// Once the function has been compiled, LLVM's complaint if it had one.
    pub(super) verdict: Arc<OnceLock<Option<Diagnostic>>>,
    pub(super) ir: Arc<OnceLock<Option<FunctionIr>>>,
}

impl FunctionEntry {
    /// The function as it is written.
    pub fn function(&self) -> &Arc<Function> {
        &self.unit.written.analysis.function
    }

    /// Where its name is in the file. In a stale function that is its start.
    pub fn name_span(&self) -> Span {
        if self.is_stale { self.span.opening() } else { self.function().name.span.shifted(self.span.start) }
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject { span: self.span, written: &self.unit.written }
    }

    /// What the reader found wrong with the function.
    pub fn read_faults(&self) -> &[Diagnostic] {
        &self.faults
    }

    /// The readable IR of the function, or of its repair, printed on first use.
    pub fn ir(&self) -> Option<&FunctionIr> {
        let cell = self.unit.repaired_ir().unwrap_or(&self.ir);
        // Printing outside the cell keeps a request from waiting on a background thread.
        let ir = cell.get().unwrap_or_else(|| {
            let printed = self.unit.displayed().and_then(|function| lower::function_ir(function).ok());
            cell.get_or_init(|| printed)
        });
        ir.as_ref()
    }

    /// Takes over the results of `twin`, which has the same key.
    pub(super) fn share_results_of(&mut self, twin: &Self) {
        self.verdict = Arc::clone(&twin.verdict);
        // The IR of a faulty function is that of its repair, which may depend on more than the key.
        if [&*self, twin].iter().all(|entry| entry.unit.written.verified().is_some()) {
            self.ir = Arc::clone(&twin.ir);
        }
    }

    /// The function's diagnostics, with spans of the file.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        let internal = self.verdict.get().and_then(Option::as_ref);
        let internal = internal.map(|error| Diagnostic { span: self.function().name.span, ..error.clone() });
        let found = self.faults.iter().chain(self.unit.diagnostics()).take_while(|_| !self.is_stale);
        let found = found.cloned().chain(internal.filter(|_| !self.is_stale));
        found.map(|diagnostic| diagnostic.shifted(self.span.start))
    }
}
