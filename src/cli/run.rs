//! `--run`.

use std::process::ExitCode;

use anyhow::Result;

use super::args::Args;
use super::input::Input;
use super::{Status, compile, dumps};
use crate::run;

pub fn run(args: &Args) -> Result<ExitCode> {
    let input = Input::open(&args.single_input()?)?;
    let module = input.check(args);
    let has_errors = input.report(args, &module)?;
    let Some(program) = module.program().filter(|_| !has_errors) else {
        return Ok(Status::NotStarted.into());
    };
    compile::require_entry(&program)?;
    dumps::phi_trace(&program, false)?;
    let result = run::jit::run(&program, &compile::options(args)?)?;
    Ok(ExitCode::from(result as u8))
}
