//! `--run --interpret`, and `--trace`.

use std::io;
use std::process::ExitCode;

use anyhow::Result;

use super::halt;
use crate::abi::RUN_TIME_ERROR;
use crate::analysis::Analysis;
use crate::cli::args::{Args, Format, TraceFormat};
use crate::cli::input::Input;
use crate::cli::{Status, compile, say};
use crate::diagnostic::wording::counted;
use crate::engine::{CheckedModule, FunctionEntry};
use crate::output;
use crate::run::interpret::{self, Halt, Limits, Observer, Program, Streams};
use crate::run::profile::Profiler;
use crate::run::trace::Tracer;

pub fn run(args: &Args, input: &Input, module: &CheckedModule) -> Result<ExitCode> {
    if !may_start(args, input, module)? {
        return Ok(Status::NotStarted.into());
    }
    let program = program(module);
    let streams =
        Streams { stdin: &mut io::stdin().lock(), stdout: &mut io::stdout(), stderr: &mut io::stderr() };
    match execute(args, &program, streams)? {
        Ok(status) => Ok(status.into()),
        Err(halt) => halt::report(args, input, module, &program, halt).map(|()| RUN_TIME_ERROR.into()),
    }
}

/// Errors inside functions are no obstacle, since the program may never reach them.
fn may_start(args: &Args, input: &Input, module: &CheckedModule) -> Result<bool> {
    if !module.root.faults.is_empty() {
        return input.report(args, module).map(|_| false);
    }
    let errors = module.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).count();
    if errors == 0 && !args.as_child && input.report(args, module)? {
        return Ok(false);
    }
    if !module.functions.is_empty() {
        compile::require_indexed_entry(&module.index)?;
    }
    if errors > 0 && matches!(args.format, Format::Human | Format::Short) {
        let errors = counted(errors, "error");
        let list = if args.is_for_editor() { "the Problems panel" } else { "--check" };
        say(&format!("warning: {} has {errors}; running until a fault is reached (see {list})", input.name));
    }
    Ok(true)
}

/// Each function as it would be compiled, or else as it is written.
pub fn program(module: &CheckedModule) -> Program<'_> {
    fn analysis(FunctionEntry { unit, .. }: &FunctionEntry) -> &Analysis {
        unit.verified().map_or(&unit.written.analysis, |verified| verified.analysis())
    }
    Program { functions: module.functions.iter().map(analysis).collect(), index: &module.index }
}

/// Interprets the program within the limits, and under the observer, that the flags ask for.
pub fn execute(args: &Args, program: &Program<'_>, streams: Streams<'_>) -> Result<Result<u8, Halt>> {
    let limits = Limits {
        steps: args.max_steps.map_or(Limits::DEFAULT.steps, Into::into),
        depth: args.max_depth.map_or(Limits::DEFAULT.depth, Into::into),
    };
    if let Some(path) = &args.profile {
        let mut profiler = Profiler::new(program);
        let outcome = interpret::run(program, limits, streams, Some(&mut profiler));
        output::write(path, &serde_json::to_vec(&profiler.finish(program))?)?;
        return Ok(outcome);
    }
    let only = args.function.as_deref().map(|name| program.index.position_named_by_user(name)).transpose()?;
    let mut tracer = args.trace.map(|format| Tracer {
        program,
        only,
        as_json: format == TraceFormat::Json,
        out: io::stderr(),
    });
    Ok(interpret::run(program, limits, streams, tracer.as_mut().map(|tracer| tracer as &mut dyn Observer)))
}
