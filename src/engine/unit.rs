//! One function, taken through the checks. It is the unit of work and of caching.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::analysis::{Analysis, ModuleIndex};
use crate::check::{Checked, Verified};
use crate::diagnostic::{Code, Diagnostic};
use crate::lower::{self, FunctionIr};
use crate::mir::Function;
use crate::repair::{self, Policy, Repaired};

/// What to do about a fault that has a repair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Mode {
    /// Report it as an error.
    #[default]
    Strict,
    /// The same, but rebuild SSA for values that are defined on every path, as the old prepasses did.
    Prepass,
    /// Repair it in memory, and report that as a warning.
    Lenient,
}

/// Identifies a function's compiled form. Its place in the file and its block ids play no part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheKey(u64);

#[derive(Debug)]
pub struct Unit {
    /// The function as it is written.
    pub written: Checked,
    /// Present only if that is invalid.
    repairs: Option<Box<Repairs>>,
    mode: Mode,
    /// A file that is checked only once never needs it.
    key: OnceLock<CacheKey>,
}

#[derive(Debug)]
struct Repairs {
    index: ModuleIndex,
    lenient: OnceLock<Repaired>,
    prepass: OnceLock<Repaired>,
    ir: OnceLock<Option<FunctionIr>>,
}

impl Unit {
    pub fn new(function: Arc<Function>, index: &ModuleIndex, mode: Mode) -> Self {
        let written = Checked::new(Analysis::new(function, index));
        let repairs = written.verified().is_none().then(|| {
            Box::new(Repairs {
                index: index.clone(),
                lenient: OnceLock::new(),
                prepass: OnceLock::new(),
                ir: OnceLock::new(),
            })
        });
        let unit = Self { written, repairs, mode, key: OnceLock::new() };
        // Units are made in parallel, and read one after another.
        unit.repaired_by_mode();
        unit
    }

    pub fn key(&self) -> CacheKey {
        *self.key.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            let repaired = if self.written.verified().is_none() { self.verified() } else { None };
            for analysis in [&self.written.analysis].into_iter().chain(repaired.map(Verified::analysis)) {
                (analysis.function.fingerprint(), &analysis.targets).hash(&mut hasher);
            }
            (self.verified().is_some(), self.mode).hash(&mut hasher);
            CacheKey(hasher.finish())
        })
    }

    /// What to tell the user, with spans that count from the start of the function.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.repaired_by_mode().map_or(&self.written.diagnostics, |repaired| &repaired.diagnostics)
    }

    /// The function to compile and run, unless it has errors that the mode does not repair.
    pub fn verified(&self) -> Option<Verified<'_>> {
        self.repaired_by_mode().map_or(&self.written, |repaired| &repaired.checked).verified()
    }

    /// The function whose IR to show, whatever the mode: as written if that is valid, else repaired.
    pub fn displayed(&self) -> Option<Verified<'_>> {
        self.repaired().map_or(&self.written, |repaired| &repaired.checked).verified()
    }

    /// What `--lenient` makes of the function, whatever the mode. Nothing if it needs no repair.
    pub fn repaired(&self) -> Option<&Repaired> {
        let repairs = self.repairs.as_ref()?;
        Some(repairs.lenient.get_or_init(|| repair::repair(&self.written, &repairs.index, Policy::All)))
    }

    /// Where the IR of a repair is kept. Repairs go by block ids, so versions cannot share it by cache key.
    pub(super) fn repaired_ir(&self) -> Option<&OnceLock<Option<FunctionIr>>> {
        self.repairs.as_ref().map(|repairs| &repairs.ir)
    }

    fn repaired_by_mode(&self) -> Option<&Repaired> {
        let repairs = self.repairs.as_ref()?;
        match self.mode {
            Mode::Strict => None,
            Mode::Prepass => Some(
                repairs
                    .prepass
                    .get_or_init(|| repair::repair(&self.written, &repairs.index, Policy::Prepass)),
            ),
            Mode::Lenient => self.repaired(),
        }
    }

    /// Lowers the function and asks LLVM's verifier about the result.
    pub fn compile(&self) -> Option<Diagnostic> {
        let error = lower::verify_function(self.verified()?).err()?;
        let function = &self.written.analysis.function;
        let message = "LLVM rejected the code built for this function";
        let fault = Diagnostic::new(Code::Internal, function.name.span, message).in_function(function);
        Some(
            fault
                .note(format!("{error:#}"))
                .help("this is a bug in nyllvm-lsp, not in the MIR; please report it with this file"),
        )
    }
}
