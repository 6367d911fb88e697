//! What a local repair is given, and what it proposes.

use std::cell::Cell;

use super::edit::Edit;
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::mir::{BlockIdx, Function, Label, Site};

/// One way to mend one fault.
#[derive(Clone, Debug)]
pub struct Proposal {
    /// For a menu: "Move the PHI up".
    pub title: String,
    /// For a report: "moved the PHI up".
    pub assumption: String,
    pub is_safe: bool,
    pub edits: Vec<Edit>,
}

impl Proposal {
    pub fn new(title: impl Into<String>, assumption: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { title: title.into(), assumption: assumption.into(), is_safe: false, edits }
    }

    pub fn safe_if(self, is_safe: bool) -> Self {
        Self { is_safe, ..self }
    }
}

/// Proposes repairs for faults that are all in one block, or all in one PHI.
///
/// For each fault it gives the choices, the preferred one first. The preferred ones can be applied together.
pub type Propose = fn(&Planner<'_>, &[&Diagnostic]) -> Vec<Vec<Proposal>>;

pub struct Planner<'a> {
    pub analysis: &'a Analysis,
    pub function: &'a Function,
    /// Whether someone will choose. If not, only the preferred proposal is worth any work.
    pub wants_choices: bool,
    /// How many more steps searches may take.
    budget: Cell<usize>,
}

impl<'a> Planner<'a> {
    pub fn new(analysis: &'a Analysis, wants_choices: bool) -> Self {
        let function = &*analysis.function;
        // Enough for any real function, yet linear in the size of a flood of errors.
        let budget = Cell::new(1_000_000 + 20 * function.insts().count());
        Self { analysis, function, wants_choices, budget }
    }

    pub fn label(&self, block: BlockIdx) -> Label {
        self.function[block].label
    }

    /// Pays for one step of a search, unless the budget is spent.
    pub fn step(&self) -> Option<()> {
        self.budget.get().checked_sub(1).map(|left| self.budget.set(left))
    }
}

/// The choices for each fault that is at an instruction.
pub fn for_each_site(
    faults: &[&Diagnostic],
    mut propose: impl FnMut(&Diagnostic, Site) -> Option<Vec<Proposal>>,
) -> Vec<Vec<Proposal>> {
    faults
        .iter()
        .map(|fault| fault.place.site.and_then(|site| propose(fault, site)).unwrap_or_default())
        .collect()
}
