//! `--run`.

mod compare;
mod halt;
mod interpret;

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::args::Args;
use super::input::Input;
use super::{Status, compile, dumps};
use crate::run;

pub fn run(args: &Args) -> Result<ExitCode> {
    let interprets = args.interpret || args.trace.is_some();
    if args.function.is_some() && args.trace.is_none() {
        bail!("under --run, --function goes with --trace: it picks the function to trace");
    }
    if (args.max_steps.is_some() || args.max_depth.is_some()) && !interprets && !args.compare {
        bail!("--max-steps and --max-depth limit the interpreter; add --interpret");
    }
    let input = Input::open(args, &args.single_input()?)?;
    let module = input.check(args);
    if interprets && !args.compare {
        return interpret::run(args, &input, &module);
    }
    let has_errors = !args.as_child && input.report(args, &module)?;
    let Some(program) = module.program().filter(|_| !has_errors) else {
        return Ok(Status::NotStarted.into());
    };
    compile::require_entry(&program)?;
    if args.compare {
        return compare::run(args, &input, &module);
    }
    if !args.as_child {
        dumps::phi_trace(&program, false)?;
    }
    let result = run::jit::run(&program, &compile::options(args)?)?;
    Ok(ExitCode::from(result as u8))
}
