//! `--run --interpret`, and `--trace`.

use std::io;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};

use super::halt;
use super::loaded::Loaded;
use crate::cli::command::{Interpretation, Trace, TraceFormat};
use crate::cli::terminal::{Status, print, say};
use crate::diagnostic::wording::counted;
use crate::engine::runs::{self, Coverage, Stopped};
use crate::mir::Printable;
use crate::run::drive::{self, Outputs, Watcher};
use crate::run::interpret::{Changes, Ending, Inputs, Machine, Program};
use crate::run::trace::{Selection, Tracer};

pub struct Executed {
    pub ending: Ending,
    pub status: u8,
    pub coverage: Coverage,
    pub changes: Changes,
}

pub fn run(loaded: &Loaded<'_>, how: &Interpretation) -> Result<ExitCode> {
    if !may_start(loaded)? {
        return Ok(Status::NotStarted.into());
    }
    let inputs = loaded.inputs()?.for_one_run();
    if loaded.module.functions.is_empty() {
        return Ok(Status::Clean.into());
    }
    let outputs = Outputs { stdout: &mut io::stdout(), stderr: &mut io::stderr() };
    Ok(execute(loaded, how, &loaded.module.interpreted(), &inputs, outputs)?.status.into())
}

/// Errors inside functions are no obstacle, since the program may never reach them.
fn may_start(loaded: &Loaded<'_>) -> Result<bool> {
    let Loaded { run, input, module } = loaded;
    if !module.root.faults.is_empty() {
        return loaded.report().map(|_| false);
    }
    let errors = module.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).count();
    if errors == 0 && loaded.report()? {
        return Ok(false);
    }
    if !module.functions.is_empty() && run.call.is_none() {
        runs::require_entry(&module.index)?;
    }
    if errors > 0 && run.options.format.is_prose() {
        let errors = counted(errors, "error");
        say(&format!("warning: {} has {errors}; running until a fault is reached (see --check)", input.name));
    }
    Ok(true)
}

pub fn print_result(result: &str) -> Result<()> {
    print(&format!("{}\n", Printable(result)))
}

/// Interprets the program, and says why if it is stopped.
pub fn execute<'a>(
    loaded: &Loaded<'_>,
    how: &Interpretation,
    program: &'a Program<'a>,
    inputs: &'a Inputs,
    outputs: Outputs<'_>,
) -> Result<Executed> {
    let limits = how.patience.limits();
    let mut machine = Machine::new(program, limits, inputs).context("there is no entry function")?;
    let ending = if let Some(trace) = &how.trace {
        let mut tracer =
            Tracer::new(selection(trace, program)?, trace.format == TraceFormat::Json, io::stderr());
        drive::run(&mut machine, outputs, Some(&mut tracer as &mut dyn Watcher<'a>))
    } else {
        drive::run(&mut machine, outputs, None)
    };
    let (coverage, changes) = (Coverage::of(&machine), machine.into_changes());
    if let Some(halt) = ending.halt() {
        halt::report(loaded, &Stopped { module: &loaded.module, program, limits, inputs, halt })?;
    }
    let (status, result) = runs::conclusion(&ending, inputs);
    result.map_or(Ok(()), |result| print_result(&result))?;
    Ok(Executed { ending, status, coverage, changes })
}

/// A value or a block that is nowhere would give an empty trace, which reads as "never ran".
fn selection(trace: &Trace, program: &Program<'_>) -> Result<Selection> {
    let only =
        trace.function.as_deref().map(|name| program.index.positions_named_by_user(name)).transpose()?;
    let traced = match &only {
        Some(positions) => positions.iter().map(|&position| program.functions[position]).collect(),
        None => program.functions.clone(),
    };
    let place = match only.as_deref() {
        None => "any function",
        Some([_]) => "that function",
        Some(_) => "those functions",
    };
    let has_value = |word: &str| {
        let mut functions = traced.iter().map(|analysis| &analysis.function);
        functions
            .any(|function| function.definitions().any(|value| Selection::names(word, function, value.id)))
    };
    if let Some(word) = trace.values.iter().find(|word| !has_value(word)) {
        bail!("there is no value or variable `{word}` in {place}");
    }
    let is_nowhere = |&&block: &&_| traced.iter().all(|analysis| analysis.cfg.position(block).is_none());
    if let Some(block) = trace.blocks.iter().find(is_nowhere) {
        bail!("there is no block {block} in {place}");
    }
    Ok(Selection {
        every_instruction: trace.has_instructions || !trace.values.is_empty() || !trace.blocks.is_empty(),
        functions: only,
        blocks: trace.blocks.clone(),
        values: trace.values.clone(),
    })
}
