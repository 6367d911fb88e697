//! One function of an open document, and what is cached for it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::{Mode, Unit};
use crate::analysis::Signature;
use crate::check::Verified;
use crate::diagnostic::Diagnostic;
use crate::lower::{self, FunctionIr};
use crate::mir::{Function, Span};

/// Identifies a function's compiled form. Its place in the file and its block ids play no part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheKey(u64);

impl CacheKey {
    pub fn of(unit: &Unit, mode: Mode) -> Self {
        let mut hasher = DefaultHasher::new();
        let repaired = unit.verified().filter(|_| unit.written.verified().is_none());
        for analysis in [&unit.written.analysis].into_iter().chain(repaired.map(Verified::analysis)) {
            (analysis.function.fingerprint(), &analysis.targets).hash(&mut hasher);
        }
        (unit.verified().is_some(), mode).hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// What LLVM made of a function, filled in when it is first wanted.
#[derive(Clone, Debug)]
pub(super) struct Compiled {
    pub key: CacheKey,
    /// Once the function has been compiled, LLVM's complaint if it had one.
    pub verdict: Arc<OnceLock<Option<Diagnostic>>>,
    ir: Arc<OnceLock<Option<FunctionIr>>>,
}

impl Compiled {
    pub fn new(key: CacheKey) -> Self {
        Self { key, verdict: Arc::default(), ir: Arc::default() }
    }
}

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
    pub(super) compiled: Compiled,
}

impl FunctionEntry {
    /// The function as it is written.
    pub fn function(&self) -> &Arc<Function> {
        &self.unit.written.analysis.function
    }

    /// What the reader found wrong with the function.
    pub fn read_faults(&self) -> &[Diagnostic] {
        &self.faults
    }

    /// The readable IR of the function, or of its repair, printed on first use.
    pub fn ir(&self) -> Option<&FunctionIr> {
        let cell = self.unit.repaired_ir().unwrap_or(&self.compiled.ir);
        // Printing outside the cell keeps a request from waiting on a background thread.
        let ir = cell.get().unwrap_or_else(|| {
            let printed = self.unit.displayed().and_then(|function| lower::function_ir(function).ok());
            cell.get_or_init(|| printed)
        });
        ir.as_ref()
    }

    /// Takes over the results of `twin`, which has the same key.
    pub(super) fn share_results_of(&mut self, twin: &Self) {
        self.compiled.verdict = Arc::clone(&twin.compiled.verdict);
        // The IR of a faulty function is that of its repair, which may depend on more than the key.
        if [&*self, twin].iter().all(|entry| entry.unit.written.verified().is_some()) {
            self.compiled.ir = Arc::clone(&twin.compiled.ir);
        }
    }

    /// The function's diagnostics, with spans of the file.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        let internal = self.compiled.verdict.get().and_then(Option::as_ref);
        let internal = internal.map(|error| Diagnostic { span: self.function().name.span, ..error.clone() });
        let found = self.faults.iter().chain(self.unit.diagnostics()).take_while(|_| !self.is_stale);
        let found = found.cloned().chain(internal.filter(|_| !self.is_stale));
        found.map(|diagnostic| diagnostic.shifted(self.span.start))
    }
}
