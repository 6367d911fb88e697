//! Repairs for faulty MIR. Quick fixes, `--fix` and `--lenient` share them.
//!
//! A repair changes a copy of the typed function. What was read from the file keeps its spans, and
//! what is new says so in its `origin`. So `text` can turn any repair into edits of the JSON.

mod draft;
mod edit;
mod entry_block;
mod fixes;
mod motion;
mod ordering;
mod phi_inputs;
mod phi_labels;
mod plan;
mod read_back;
mod session;
mod ssa;
mod termination;
mod terminators;
#[cfg(test)]
mod tests;
mod text;

use rustc_hash::FxHashMap;

pub use draft::Synthesized;
pub use fixes::{FileFix, Subject, fix_all, quick_fixes};
pub use text::{TextEdit, apply as apply_edits};

use crate::analysis::ModuleIndex;
use crate::check::Checked;
use crate::diagnostic::{Diagnostic, NoteKind, Severity};
use crate::mir::ValueId;
use session::Session;

/// Which repairs to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Those that leave no doubt about what was meant.
    Safe,
    /// Only the rebuilding of SSA, for values that are defined on every path.
    Prepass,
    All,
}

/// A repair that was made.
#[derive(Clone, Debug)]
pub struct Repair {
    pub fault: Diagnostic,
    /// What was done and assumed, as a clause: "moved the PHI up".
    pub assumption: String,
}

impl Repair {
    /// The fault, as a warning that says what was done about it.
    pub fn warning(&self) -> Diagnostic {
        let mut warning = self.fault.clone();
        warning.severity = Severity::Warning;
        warning.message = format!("{}; repaired: {}", warning.message, self.assumption);
        warning.notes.retain(|note| note.kind == NoteKind::Evidence);
        warning
    }
}

/// A function after its repairs.
#[derive(Debug)]
pub struct Repaired {
    pub checked: Checked,
    /// In file order.
    pub repairs: Vec<Repair>,
    /// The zeros that were made up.
    pub synthesized: Vec<Synthesized>,
    /// The fault that was not repaired, if `checked` is still invalid.
    pub blocker: Option<Diagnostic>,
    /// A warning for each repair and whatever is still wrong, placed in the function as written.
    pub diagnostics: Vec<Diagnostic>,
    /// For each new name of a value, the name that the file gives it.
    originals: FxHashMap<ValueId, ValueId>,
}

/// Makes every repair that `policy` allows.
pub fn repair(written: &Checked, index: &ModuleIndex, policy: Policy) -> Repaired {
    let mut session = Session::new(written, index);
    session.repair_all(policy);
    session.finish()
}
