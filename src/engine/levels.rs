//! The user's choice of which diagnostics to hide, and which to count as errors.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic, Severity};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Levels {
    /// The severity of each code that does not have its default. `None` hides it.
    pub codes: BTreeMap<Code, Option<Severity>>,
    pub deny_warnings: bool,
}

impl Levels {
    /// An error cannot be hidden or softened: the MIR has no meaning, so nothing can be built from it.
    pub fn apply(&self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        if !diagnostic.is_error() {
            diagnostic.severity =
                *self.codes.get(&diagnostic.code).unwrap_or(&Some(diagnostic.severity)).as_ref()?;
        }
        if self.deny_warnings && diagnostic.severity == Severity::Warning {
            diagnostic.severity = Severity::Error;
        }
        Some(diagnostic)
    }
}
