//! Puts a parting of two runs into words, as a diagnostic on the suspect.

mod path;
mod value;

use std::rc::Rc;

use super::record::{Record, Role, Use};
use super::recorder::Recorder;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::{abridged, listed};
use crate::mir::Op;

/// An operand that is nested deeper than this is shown by its value.
const DEEPEST_OPERAND: usize = 3;

/// The suspect's run and the reference's, and what sentences call them.
pub struct Reporter<'r, 'a> {
    pub runs: &'r [Recorder<'a>; 2],
    pub names: [&'r str; 2],
}

impl Reporter<'_, '_> {
    /// Lists the comparisons that one side branches on in a stretch, and the other does not make.
    fn with_missing_tests(&self, found: Diagnostic, side: usize, stretch: u64) -> Diagnostic {
        let missing = self.runs[side].tests_missing_from(&self.runs[1 - side], stretch);
        let mut tests: Vec<_> =
            missing.iter().filter_map(|(_, test)| self.formula(side, &test.record)).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        tests.retain(|test| seen.insert(test.clone()));
        if tests.is_empty() {
            return found;
        }
        let (tests, [one, other]) = (listed(tests.iter()), [side, 1 - side].map(|side| self.names[side]));
        found.note(format!("on the way, {one} tests {tests}, and {other} does not"))
    }

    /// An operator as a source would have it, in backquotes. An operand that is no variable is shown by its value.
    fn formula(&self, side: usize, record: &Rc<Record>) -> Option<String> {
        formula(&self.runs[side], record, 0).map(|text| format!("`{}`", abridged(text)))
    }

    fn last_branch(&self) -> Option<&Rc<Record>> {
        self.runs[0].records.iter().rfind(|record| matches!(self.runs[0].op(record), Some(Op::Branch { .. })))
    }
}

fn formula(run: &Recorder<'_>, record: &Rc<Record>, depth: usize) -> Option<String> {
    let op = run.op(record).filter(|_| depth < DEEPEST_OPERAND && record.role == Role::Computes)?;
    let operator = if let Op::Binary { op, .. } = op {
        op.to_string()
    } else if let Op::Compare { op, .. } = op {
        op.to_string()
    } else {
        return None;
    };
    let operand = |Use { source, .. }: &Use| {
        let nested = || formula(run, source, depth + 1).map(|text| format!("({text})"));
        source
            .variable
            .as_ref()
            .map(ToString::to_string)
            .or_else(nested)
            .unwrap_or_else(|| source.value.summary())
    };
    let [lhs, rhs] = &record.uses()[..] else { return None };
    Some(format!("{} {operator} {}", operand(lhs), operand(rhs)))
}
