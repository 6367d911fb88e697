//! Compiles a draft, and says whether it still has the fault.

use std::fs;

use anyhow::{Context as _, Result};

use super::behaviour::Flaws;
use super::draft::Draft;
use super::edits::declares;
use super::fault::{Fault, Wanted, faults};
use crate::engine::{Setup, SourceUnit};
use crate::imports::Loader;
use crate::mir::{Name, split_arity};
use crate::process::Cancellation;

/// A compiler that is not deterministic is given this many chances, where a miss would cost the result.
const ATTEMPTS: usize = 4;

#[derive(Clone)]
pub struct Judge<'a> {
    setup: Setup,
    /// The comments by which the source sets the compiler's variables.
    pub prologue: String,
    cancellation: &'a Cancellation,
}

/// A draft that has the fault.
pub struct Step {
    pub draft: Draft,
    pub fault: Fault,
    pub flaws: Flaws,
}

impl<'a> Judge<'a> {
    pub fn new(unit: &SourceUnit, cancellation: &'a Cancellation) -> Self {
        let variables = unit.program[unit.program.main()].variables();
        let prologue = variables.map(|(name, value)| format!("// @env {name}={value}\n")).collect();
        Self { setup: Setup { home: unit.folder.clone(), ..unit.setup.clone() }, prologue, cancellation }
    }

    pub fn without_optimizer(&self) -> Self {
        let mut judge = self.clone();
        judge.setup.compiler.iter_mut().for_each(|compiler| compiler.optimizes = false);
        judge
    }

    /// Without the compiler: the draft's flaws, if it keeps the function and is no worse a program than the last.
    pub fn admit(&self, draft: &Draft, last: &Step) -> Result<Option<Flaws>> {
        self.cancellation.check()?;
        let is_renamed = draft.size.tokens == last.draft.size.tokens;
        let has_function = last.fault.function().is_none_or(|name| is_renamed || declares(draft, name));
        Ok(has_function.then(|| flaws(draft, &last.fault)).filter(|flaws| flaws.are_within(last.flaws)))
    }

    /// The fault that is the same as `earlier`.
    pub fn judge(&self, draft: &Draft, earlier: &Fault) -> Result<Option<Fault>> {
        let function = subject(draft, earlier);
        let is_subject = |name: &Name| function.is_none_or(|function| function == split_arity(name).0);
        self.find(
            draft,
            &Wanted { code: Some(earlier.diagnostic.code), function: &is_subject },
            |unit, fault| {
                if !fault.is_like(earlier) {
                    return Ok(false);
                }
                fault.ask_routes(unit, self.cancellation)?;
                Ok(fault.has_route_of(earlier))
            },
        )
    }

    pub fn confirm(&self, draft: &Draft, earlier: &Fault) -> Result<Option<Fault>> {
        persistently(|| self.judge(draft, earlier))
    }

    /// The first of the wanted faults of `draft` that `is_it`.
    pub fn find(
        &self,
        draft: &Draft,
        wanted: &Wanted<'_>,
        is_it: impl Fn(&SourceUnit, &mut Fault) -> Result<bool>,
    ) -> Result<Option<Fault>> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let path = folder.path().join("reduced.hako");
        fs::write(&path, [&*self.prologue, &draft.text].concat()).context("cannot write a temporary file")?;
        let unit = SourceUnit::load(&path, &self.setup, &Loader::default())?;
        for mut fault in faults(&unit, wanted, self.cancellation)? {
            if is_it(&unit, &mut fault)? {
                return Ok(Some(fault));
            }
        }
        Ok(None)
    }
}

impl Step {
    pub fn new(draft: Draft, fault: Fault) -> Self {
        Self { flaws: flaws(&draft, &fault), draft, fault }
    }
}

pub fn persistently<T>(mut attempt: impl FnMut() -> Result<Option<T>>) -> Result<Option<T>> {
    (0..ATTEMPTS).find_map(|_| attempt().transpose()).transpose()
}

/// The function that had the fault, without its arity. Once it has been renamed, it may be any.
fn subject<'a>(draft: &Draft, fault: &'a Fault) -> Option<&'a str> {
    fault.function().filter(|name| declares(draft, name)).map(|name| split_arity(name).0)
}

fn flaws(draft: &Draft, fault: &Fault) -> Flaws {
    let function = subject(draft, fault);
    Flaws::of(draft, |name| function.is_none_or(|function| function == split_arity(name).0))
}
