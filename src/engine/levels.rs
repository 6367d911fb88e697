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
    /// Overrides earlier choices for these codes. One that is both allowed and denied is denied.
    pub fn choose(&mut self, allowed: &[Code], denied: &[Code]) {
        self.codes.extend(allowed.iter().map(|&code| (code, None)));
        self.codes.extend(denied.iter().map(|&code| (code, Some(Severity::Error))));
    }

    pub fn hides(&self, diagnostic: &Diagnostic) -> bool {
        !diagnostic.is_error() && self.codes.get(&diagnostic.code) == Some(&None)
    }

    /// An error cannot be hidden or softened: the MIR has no meaning, so nothing can be built from it.
    pub fn apply(&self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        if !diagnostic.is_error() {
            diagnostic.severity =
                *self.codes.get(&diagnostic.code).unwrap_or(&Some(diagnostic.severity)).as_ref()?;
        } else if self.codes.get(&diagnostic.code) == Some(&None) {
            diagnostic = diagnostic.note("this code is allowed, but an error cannot be hidden");
        }
        if self.deny_warnings && diagnostic.severity == Severity::Warning {
            diagnostic.severity = Severity::Error;
        }
        Some(diagnostic)
    }
}
