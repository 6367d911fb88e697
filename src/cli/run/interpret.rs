//! `--run --interpret`, and `--trace`.

use std::io;
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::{Party, halt};
use crate::analysis::Analysis;
use crate::cli::args::{Args, Format, TraceFormat};
use crate::cli::input::Input;
use crate::cli::{Status, compile, say};
use crate::diagnostic::wording::counted;
use crate::engine::{CheckedModule, FunctionEntry};
use crate::output;
use crate::run::drive::{self, Outputs, Watcher};
use crate::run::interpret::{Changes, Ending, Inputs, Limits, Machine, Program};
use crate::run::profile::Profiler;
use crate::run::trace::{Selection, Tracer};

pub fn run(args: &Args, input: &Input, module: &CheckedModule) -> Result<ExitCode> {
    if !may_start(args, input, module)? {
        return Ok(Status::NotStarted.into());
    }
    let program = program(module);
    let inputs = inputs(args);
    let (ending, _) =
        execute(args, &program, &inputs, Outputs { stdout: &mut io::stdout(), stderr: &mut io::stderr() })?;
    let status = ending.status();
    if let Ending::Halted(halt) = ending {
        halt::report(args, Party { input, module }, &program, &inputs, *halt)?;
    }
    Ok(status.into())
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
    Program::new(module.functions.iter().map(analysis).collect(), &module.index)
}

pub fn inputs(args: &Args) -> Inputs {
    let mut inputs = Inputs::new(io::stdin().lock());
    inputs.arguments.clone_from(&args.arguments);
    if args.is_for_editor() && !args.write_files {
        inputs.advice_on_writing = Some("the setting `nyllvm.run.writeFiles` lets a run write files");
    }
    inputs
}

pub fn limits(args: &Args) -> Limits {
    Limits {
        steps: args.max_steps.map_or(Limits::DEFAULT.steps, Into::into),
        depth: args.max_depth.map_or(Limits::DEFAULT.depth, Into::into),
    }
}

/// Interprets the program, under the watcher that the flags ask for. A module without an entry does nothing.
pub fn execute<'a>(
    args: &Args,
    program: &'a Program<'a>,
    inputs: &'a Inputs,
    outputs: Outputs<'_>,
) -> Result<(Ending, Changes)> {
    let Some(mut machine) = Machine::new(program, limits(args), inputs) else {
        return Ok((Ending::Exited(0), Changes::new()));
    };
    if let Some(path) = &args.profile {
        let mut profiler = Profiler::new(program);
        let ending = drive::run(&mut machine, outputs, Some(&mut profiler));
        output::write(path, &serde_json::to_vec(&profiler.finish(program, &ending))?)?;
        return Ok((ending, machine.into_changes()));
    }
    let selection = selection(args, program)?;
    let mut tracer =
        args.trace.map(|format| Tracer::new(selection, format == TraceFormat::Json, io::stderr()));
    let ending =
        drive::run(&mut machine, outputs, tracer.as_mut().map(|tracer| tracer as &mut dyn Watcher<'a>));
    Ok((ending, machine.into_changes()))
}

/// A value or a block that is nowhere would give an empty trace, which reads as "never ran".
fn selection(args: &Args, program: &Program<'_>) -> Result<Selection> {
    let only = args.function.as_deref().map(|name| program.index.position_named_by_user(name)).transpose()?;
    let traced = only.map_or(&program.functions[..], |only| &program.functions[only..=only]);
    let place = if only.is_some() { "that function" } else { "any function" };
    let has_value = |word: &str| {
        let mut functions = traced.iter().map(|analysis| &analysis.function);
        functions
            .any(|function| function.definitions().any(|value| Selection::names(word, function, value.id)))
    };
    if let Some(word) = args.value.iter().find(|word| !has_value(word)) {
        bail!("there is no value or variable `{word}` in {place}");
    }
    if let Some(block) =
        args.block.iter().find(|&&block| traced.iter().all(|analysis| analysis.cfg.position(block).is_none()))
    {
        bail!("there is no block {block} in {place}");
    }
    let every_instruction = args.instructions || !args.value.is_empty() || !args.block.is_empty();
    Ok(Selection {
        every_instruction,
        function: only,
        blocks: args.block.clone(),
        values: args.value.clone(),
    })
}
