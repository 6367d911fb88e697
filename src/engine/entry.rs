//! One function of an open document, and what is cached for it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::{Mode, Unit};
use crate::analysis::Signature;
use crate::diagnostic::Diagnostic;
use crate::lower::{self, FunctionIr};
use crate::mir::{Function, Span};

/// Identifies a function's compiled form. Its place in the file and its block ids play no part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheKey(u64);

impl CacheKey {
    pub fn of(unit: &Unit, mode: Mode) -> Self {
        let analysis = &unit.written.analysis;
        let mut hasher = DefaultHasher::new();
        (analysis.function.fingerprint(), analysis.function.complete, &analysis.targets, mode)
            .hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// What LLVM made of a function. Every version of the function with the same key shares it.
#[derive(Debug)]
pub(super) struct Compiled {
    pub key: CacheKey,
    /// Once the function has been compiled, LLVM's complaint if it had one.
    pub verdict: OnceLock<Option<Diagnostic>>,
    ir: OnceLock<Option<FunctionIr>>,
}

impl Compiled {
    pub fn new(key: CacheKey) -> Self {
        Self { key, verdict: OnceLock::new(), ir: OnceLock::new() }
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
    pub(super) compiled: Arc<Compiled>,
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

    /// The function's diagnostics, with spans of the file.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        let internal = self.compiled.verdict.get().and_then(Option::as_ref);
        let internal = internal.map(|error| Diagnostic { span: self.function().name.span, ..error.clone() });
        let found = self.faults.iter().chain(self.unit.diagnostics()).take_while(|_| !self.is_stale);
        let found = found.cloned().chain(internal.filter(|_| !self.is_stale));
        found.map(|diagnostic| diagnostic.shifted(self.span.start))
    }
}
