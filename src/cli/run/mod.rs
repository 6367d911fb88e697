//! `--run`.

mod against;
mod compare;
mod halt;
mod interpret;
mod loaded;

use std::process::ExitCode;

use anyhow::Result;

use super::command::{Run, Way};
use super::input::Input;
use super::terminal::Status;
use super::{arguments, dumps, environment, origins, untyped};
use crate::abi::stand_in::{SETTING, Setting};
use crate::emit::{EmitOptions, OptLevel};
use crate::engine::runs;
use crate::run::jit;
use loaded::Loaded;

pub fn run(run: &Run) -> Result<ExitCode> {
    let loaded = Loaded::new(run, Input::open(&run.options, &run.input)?);
    if !run.arguments.is_empty() && loaded.input.compiled_from.is_none() {
        arguments::warn_if_lost(&loaded.module);
    }
    untyped::warn_of_division(&run.options, &loaded.module);
    match &run.way {
        Way::Compiled(level) => compiled(&loaded, environment::opt_level(*level)?),
        Way::Interpreted(how) => interpret::run(&loaded, how),
        Way::Compared(how, level) => compare::run(&loaded, how, environment::opt_level(*level)?),
        Way::Against(reference, patience) => against::run(&loaded, reference, *patience),
    }
}

fn compiled(loaded: &Loaded<'_>, level: OptLevel) -> Result<ExitCode> {
    let Run { arguments, .. } = loaded.run;
    let has_errors = loaded.report()?;
    let (Some(program), false) = (loaded.module.program(), has_errors) else {
        return Ok(Status::NotStarted.into());
    };
    if !program.functions.is_empty() {
        runs::require_entry(program.index)?;
    }
    dumps::phi_trace(&loaded.input.guard(), &program, false)?;
    SETTING.get_or_init(|| Setting { arguments: arguments.clone(), replicas: None });
    let lowering = origins::program_options(&loaded.input, &loaded.module, false);
    let options = EmitOptions { program: lowering, level, ..EmitOptions::default() };
    Ok(ExitCode::from(jit::run(&program, &options)? as u8))
}
