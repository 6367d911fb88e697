//! `--run A --against B`.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use super::interpret::print_result;
use super::loaded::Loaded;
use crate::cli::input::Input;
use crate::cli::progress::Progress;
use crate::cli::report::Reporter;
use crate::cli::terminal::{Status, say};

use crate::diagnostic::wording::counted;
use crate::engine::runs::{self, Agreement, Comparison, Finding, Patience};
use crate::run::interpret::{Effect, Inputs};

pub fn run(ours: &Loaded<'_>, reference: &Path, patience: Patience) -> Result<ExitCode> {
    let options = &ours.run.options;
    let theirs = Loaded::new(ours.run, Input::as_reference(options, reference)?);
    let comparison = compare([ours, &theirs], patience, &ours.inputs()?, true)?;
    if let Comparison::Same(agreement) = &comparison {
        if let Some(error) = &agreement.error {
            say(error);
        }
        agreement.result.as_deref().map_or(Ok(()), print_result)?;
        if options.format.is_prose() {
            say(&format!("{} and {} agree: {}", ours.input.name, theirs.input.name, extent(agreement)));
        }
        Reporter::on_stderr(options.format).finish_without_summary()?;
    }
    Ok(status(&comparison).into())
}

/// Reports a diagnostic unless the two are the same. `performs` lets through the output that they agree on.
pub fn compare(
    sides: [&Loaded<'_>; 2],
    patience: Patience,
    inputs: &Inputs,
    performs: bool,
) -> Result<Comparison> {
    let agreed = |effect: &Effect| {
        if performs { effect.perform(&mut io::stdout(), &mut io::stderr()) } else { Ok(()) }
    };
    let mut progress = None;
    let on_difference = || progress = Some(Progress::spinner("The runs differ; following that back"));
    let comparison = runs::side_by_side(sides.map(Loaded::party), patience, inputs, agreed, on_difference)?;
    drop(progress);
    let (side, found) = match &comparison {
        Comparison::Same(_) => return Ok(comparison),
        Comparison::NothingToRun(side) => (sides[*side], vec![runs::nothing_to_run()]),
        Comparison::Unreadable(side) => (sides[*side], sides[*side].module.root.faults.clone()),
        Comparison::Different { finding: Finding { side, diagnostic }, .. }
        | Comparison::Unknown(Finding { side, diagnostic }) => (sides[*side], vec![diagnostic.clone()]),
    };
    side.input.report_alone(&side.run.options, &side.module, found)?;
    Ok(comparison)
}

pub fn status(comparison: &Comparison) -> u8 {
    match comparison {
        Comparison::Same(agreement) => agreement.status,
        Comparison::Different { .. } => Status::Disagreed as u8,
        Comparison::Unknown(_) | Comparison::NothingToRun(_) => Status::NotCompared as u8,
        Comparison::Unreadable(_) => Status::NotStarted as u8,
    }
}

/// All that an agreement rests on.
pub fn extent(Agreement { status, lines, coverage, source_stop, .. }: &Agreement) -> String {
    let lines = counted(*lines, "line");
    match source_stop {
        Some(error) => format!("up to where the source stops ({error}) and the MIR is free to go on"),
        None => format!("{lines} of output, exit status {status}; {coverage} ran"),
    }
}
