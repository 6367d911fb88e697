//! `--run --compare`.

use std::io;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};

use super::against;
use super::interpret::{self, Executed};
use super::loaded::Loaded;
use crate::cli::command::Interpretation;
use crate::cli::input::Input;
use crate::cli::terminal::{Status, say};
use crate::cli::untyped;
use crate::emit::OptLevel;
use crate::engine::runs::{self, Agreement, Comparison, Coverage};
use crate::interrupt;
use crate::process::Capture;
use crate::run::compare::{Expected, MAX_OUTPUT, Recorded};
use crate::run::drive::Outputs;
use crate::run::interpret::{Call, Ending, Inputs, Value};
use crate::worker::{self, Interpreted, Module, SourceCopy};

/// What became of one stage.
#[derive(Clone, Copy)]
enum Outcome {
    Same { status: u8, coverage: Coverage },
    Different,
    Unknown(Status),
}

pub fn run(mir: &Loaded<'_>, how: &Interpretation, level: OptLevel) -> Result<ExitCode> {
    let inputs = mir.inputs()?;
    if mir.input.compiled_from.is_none() {
        return Ok(exit_code(&[with_compiled_code(mir, how, level, &inputs)?]));
    }
    let source = Loaded::new(mir.run, Input::as_reference(&mir.run.options, &mir.input.path)?);
    let (front, can_go_on) = match against::compare([mir, &source], how.patience, &inputs, false)? {
        Comparison::Same(Agreement { status, coverage, source_stop, .. }) => {
            if let Some(error) = source_stop {
                say(&format!("note: the source stops ({error}), so the MIR is free from there on"));
            }
            (Outcome::Same { status, coverage }, true)
        }
        Comparison::Different { has_ended, .. } => {
            (Outcome::Different, has_ended && mir.module.program().is_some())
        }
        Comparison::Unknown(_) | Comparison::Unreadable(_) => (Outcome::Unknown(Status::NotCompared), true),
        Comparison::NothingToRun(_) => return Ok(Status::NotCompared.into()),
    };
    let back = if can_go_on {
        with_compiled_code(mir, how, level, &inputs)?
    } else {
        Outcome::Unknown(Status::NotCompared)
    };
    let blame = match untyped::first_division(&mir.module) {
        Some(_) => "perhaps only because the dump lacks a type",
        None => "so Hakorune's compiler went wrong",
    };
    for (stage, outcome, blame) in
        [("source → MIR:", front, blame), ("MIR → compiled code:", back, "so nyllvm-lsp went wrong")]
    {
        let finding = match outcome {
            Outcome::Same { coverage, .. } => format!("they agree, in {coverage}"),
            Outcome::Different => format!("they differ, {blame}"),
            Outcome::Unknown(_) => "cannot compare".to_owned(),
        };
        say(&format!("{stage:21}{finding}"));
    }
    Ok(exit_code(&[front, back]))
}

/// It is the program's own only if every stage was compared, and agreed.
fn exit_code(stages: &[Outcome]) -> ExitCode {
    let ranked = stages.iter().map(|stage| match *stage {
        Outcome::Same { status, .. } => (0, status),
        Outcome::Unknown(status) => (1, status as u8),
        Outcome::Different => (2, Status::Disagreed as u8),
    });
    ranked.max().map_or(Status::NotCompared as u8, |(_, status)| status).into()
}

/// The interpreter has the real streams and files. Compiled code then gets copies of what that read.
fn with_compiled_code(
    mir: &Loaded<'_>,
    how: &Interpretation,
    level: OptLevel,
    inputs: &Inputs,
) -> Result<Outcome> {
    let Loaded { input, module, .. } = mir;
    if mir.report()? || module.program().is_none() {
        return Ok(Outcome::Unknown(Status::NotStarted));
    }
    if inputs.call.is_none() && mir.party().has_nothing_to_run() {
        input.report_alone(&mir.run.options, module, vec![runs::nothing_to_run()])?;
        return Ok(Outcome::Unknown(Status::NotCompared));
    }
    let program = module.interpreted();
    let mut stdout = Recorded::new(io::stdout(), MAX_OUTPUT);
    let mut stderr = Recorded::new(io::stderr(), MAX_OUTPUT);
    let started = Instant::now();
    let Executed { ending, status, coverage, changes } =
        interpret::execute(mir, how, &program, inputs, Outputs { stdout: &mut stdout, stderr: &mut stderr })?;
    if let Some(halt) = ending.halt() {
        if !halt.cause.is_run_time_error() {
            say("nothing was compared, since the interpreter could not finish");
            return Ok(Outcome::Unknown(Status::NotCompared));
        }
        stderr.record.push(format!("{}\n", runs::headline(&program, halt)).as_bytes());
    }
    let text = match &inputs.call {
        None => input.source.text.clone(),
        Some(call) => match calling(mir, call, inputs, &ending, &mut stdout.record) {
            Ok(text) => text,
            Err(reason) => {
                say(&format!("compiled code was not compared: {reason:#}"));
                return Ok(Outcome::Unknown(Status::NotCompared));
            }
        },
    };
    let expected = Expected { stdout: &stdout.record.bytes, stderr: &stderr.record.bytes, status };
    let first = Interpreted { inputs, expected, changes: &changes, took: started.elapsed() };
    let source = input.unit.as_deref().map(SourceCopy::of);
    let again = Module { name: input.name.clone(), text, mode: module.mode, source };
    let differences =
        interrupt::after(|signal| worker::differences_when_compiled(again, level, &first, signal))?;
    let both = format!("the interpreter and the code compiled at -O{}", level as u8);
    for it in &differences {
        say(&format!("error: {both} differ in {}", it.place));
        say(&format!("  interpreter: {}\n  compiled:    {}", it.interpreted, it.compiled));
    }
    if !differences.is_empty() {
        return Ok(Outcome::Different);
    }
    let lines = memchr::memchr_iter(b'\n', &stdout.record.bytes).count();
    let first = if stdout.record.is_truncated { "the first " } else { "" };
    say(&format!(
        "{both} agree: {first}{}",
        against::extent(&Agreement { status, result: None, lines, coverage, error: None, source_stop: None })
    ));
    Ok(Outcome::Same { status, coverage })
}

/// A program that makes the call and prints its result, which is added to what is `expected` of it.
fn calling(
    mir: &Loaded<'_>,
    call: &Call,
    inputs: &Inputs,
    ending: &Ending,
    expected: &mut Capture,
) -> Result<String> {
    ensure!(inputs.stand_ins.is_none(), "nothing can stand in there for the environment or for externs");
    if let Ending::Returned(result) = ending {
        let text = if let Value::Null = result { Some("null".into()) } else { result.text().ok() };
        let text = text.filter(|text| !text.contains('\0')).context("it cannot print the result")?;
        expected.push(format!("{text}\n").as_bytes());
    }
    mir.module.to_json_calling(call, &mir.input.source.text)
}
