//! From a fault in the compile of a large program to a small source that has the same fault.
//!
//! It follows Perses (Sun et al., 2018): edits are made on the syntax tree, the largest first.

mod behaviour;
mod caller;
mod draft;
mod edits;
mod fault;
mod judge;
mod layout;
mod mixes;
mod report;
mod search;
#[cfg(test)]
mod tests;

pub use fault::Fault;
pub use report::Report;

use std::fmt;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::counted;
use crate::engine::SourceUnit;
use crate::mir::Name;
use crate::process::{Cancellation, Cancelled};
use crate::reference::Cause;
use draft::Draft;
use fault::Wanted;
use judge::{Judge, Step, persistently};
use search::Search;

#[derive(Clone, Copy)]
pub struct Progress {
    /// Of the smallest source so far.
    pub lines: usize,
    /// How many have been compiled.
    pub candidates: usize,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} left; {} tried", counted(self.lines, "line"), counted(self.candidates, "candidate"))
    }
}

/// What makes a source wrong whatever compiles it, so that there is nothing to report to the compiler's authors.
pub fn own_error(unit: &SourceUnit) -> Option<&Diagnostic> {
    unit.program.faults.iter().find(|fault| fault.is_error())
}

/// The faults that can be reduced: those in `function`, if one is named, and those of the whole compile.
pub fn faults(
    unit: &Arc<SourceUnit>,
    function: Option<&str>,
    cancellation: &Cancellation,
) -> Result<Vec<Fault>> {
    let reference = unit.checked_reference();
    let positions = function.map(|name| reference.index.positions_named_by_user(name)).transpose()?;
    let named = positions
        .map(|all| Vec::from_iter(all.into_iter().map(|at| &reference.functions[at].function().name.node)));
    let is_named = |name: &Name| named.as_ref().is_none_or(|named| named.contains(&name));
    let mut faults = fault::faults(unit, &Wanted { code: None, function: &is_named }, cancellation)?;
    // The compiler is right to refuse a variable that is not declared.
    let causes = || unit.reference().functions.iter().filter_map(|it| Some(&it.refusal.as_ref()?.cause));
    let is_right = |message: &str| {
        causes().any(|cause| matches!(cause, Cause::Undeclared(name) if message.ends_with(&format!("Undefined variable: {name}"))))
    };
    faults.retain(|fault| !is_right(&fault.diagnostic.message));
    Ok(faults)
}

/// If it is cancelled after it has found the fault in one file, it gives the smallest source so far.
pub fn reduce(
    unit: &SourceUnit,
    mut fault: Fault,
    cancellation: &Cancellation,
    report: &dyn Fn(Progress),
) -> Result<(Report, Progress)> {
    fault.ask_routes(unit, cancellation)?;
    let judge = Judge::new(unit, cancellation);
    let mut search = Search::new(&judge, in_one_file(unit, &fault, &judge)?, report);
    let Step { draft, fault, .. } = search.best();
    let parts =
        fault.function().is_none().then(|| edits::parts(draft.parse.syntax(), &words_of(&fault.diagnostic)));
    let cuts = |step: &Step| edits::edits(&step.draft, step.fault.function().map(Name::as_str));
    let outcome = search
        .take_one(parts.into_iter().flatten())
        .and_then(|()| search.exhaust(cuts))
        .and_then(|()| {
            search.exhaust(|step| [edits::trimmings(&step.draft.parse.syntax()), cuts(step)].concat())
        })
        .and_then(|()| search.exhaust(|step| edits::renamings(&step.draft)))
        .and_then(|()| report::confirmed(&judge, &search.history));
    match outcome {
        Err(error) if error.is::<Cancelled>() => {
            Ok((report::unconfirmed(&judge, search.best()), search.progress()))
        }
        outcome => Ok((outcome?, search.progress())),
    }
}

/// All that the compiler has said.
fn words_of(found: &Diagnostic) -> String {
    found.notes.iter().flat_map(|note| &note.listing).chain([&found.message]).cloned().collect()
}

/// What the faulty function reaches; or else all of the program.
fn in_one_file(unit: &SourceUnit, fault: &Fault, judge: &Judge<'_>) -> Result<Step> {
    let whole =
        Draft::new(&edits::flattened(&unit.program)).context("the program's files do not parse as one")?;
    let reached =
        fault.function().and_then(|name| whole.edited(&edits::unreached(&whole.parse.syntax(), name)));
    if let Some(reached) = reached
        && let Some(fault) = judge.judge(&reached, fault)?
    {
        return Ok(Step::new(reached, fault));
    }
    let fault = persistently(|| judge.judge(&whole, fault))?.context(
        "the fault goes away when the program is laid out anew in one file, so it cannot be reduced",
    )?;
    Ok(Step::new(whole, fault))
}
