//! `--run --compare`.

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::against::{self, Outcome};
use super::{Party, halt, interpret};
use crate::cli::args::Args;
use crate::cli::input::Input;
use crate::cli::{Status, compile, say, untyped};
use crate::diagnostic::wording::counted;
use crate::engine::Mode;
use crate::run::child::{Finished, Job};
use crate::run::compare::{self, Expected, MAX_OUTPUT, Recorded};
use crate::run::drive::Outputs;
use crate::run::interpret::{Ending, Inputs};
use crate::run::replicas::Replicas;

/// Compiled code that takes this much longer than the interpreter did, compilation included, has hung.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn run(args: &Args, mir: Party<'_>) -> Result<ExitCode> {
    let inputs = interpret::inputs(args);
    let Some((path, _)) = mir.input.compiled_from.as_ref() else {
        return Ok(with_compiled_code(args, mir, &inputs)?.status().into());
    };
    let tree = Input::syntax_tree(args, Path::new(path))?;
    let source = Party { input: &tree, module: &tree.check(args) };
    let front = against::compare(args, [mir, source], &inputs, false)?;
    let can_go_on = match front {
        Outcome::Different { has_ended } => has_ended && mir.module.program().is_some(),
        Outcome::Same { .. } | Outcome::Unknown { .. } => true,
    };
    let back =
        if can_go_on { with_compiled_code(args, mir, &inputs)? } else { Outcome::Unknown { status: 0 } };
    let blame = match untyped::first_division(mir.module) {
        Some(_) => "perhaps only because the dump lacks a type",
        None => "so Hakorune's compiler went wrong",
    };
    for (stage, outcome, blame) in
        [("source → MIR:", &front, blame), ("MIR → compiled code:", &back, "so nyllvm-lsp went wrong")]
    {
        let finding = match outcome {
            Outcome::Same { .. } => "they agree".to_owned(),
            Outcome::Different { .. } => format!("they differ, {blame}"),
            Outcome::Unknown { .. } => "cannot compare".to_owned(),
        };
        say(&format!("{stage:21}{finding}"));
    }
    Ok(if let Outcome::Different { .. } = front { front } else { back }.status().into())
}

/// The interpreter has the real streams and files. Compiled code then gets copies of what that read.
fn with_compiled_code(args: &Args, mir: Party<'_>, inputs: &Inputs) -> Result<Outcome> {
    let Party { input, module } = mir;
    if input.report(args, module)? || module.program().is_none() {
        return Ok(Outcome::Unknown { status: Status::NotStarted as u8 });
    }
    if !module.functions.is_empty() {
        compile::require_indexed_entry(&module.index)?;
    }
    let level = format!("-O{}", compile::options(args)?.level as u8);
    let program = interpret::program(module);
    let mut stdout = Recorded::new(io::stdout(), MAX_OUTPUT);
    let mut stderr = Recorded::new(io::stderr(), MAX_OUTPUT);
    let started = Instant::now();
    let (ending, changes) =
        interpret::execute(args, &program, inputs, Outputs { stdout: &mut stdout, stderr: &mut stderr })?;
    let status = ending.status();
    if let Ending::Halted(halt) = ending {
        let is_comparable = halt.cause.is_run_time_error();
        stderr.record.push(format!("{}\n", halt::headline(&program, &halt)).as_bytes());
        halt::report(args, mir, &program, inputs, *halt)?;
        if !is_comparable {
            say("nothing was compared, since the interpreter could not finish");
            return Ok(Outcome::Unknown { status });
        }
    }

    let replicas = Replicas::new(&inputs.files).context("cannot copy the program's files")?;
    let flags = [level.clone(), format!("--replicas={}", replicas.folder().display())];
    let compiled = run_compiled(args, input, &flags, &inputs.consumed(), started.elapsed() + PATIENCE)?;
    let expected = Expected { stdout: &stdout.record.bytes, stderr: &stderr.record.bytes, status };
    let mut differences = compare::differences(&expected, &compiled);
    differences.extend(replicas.difference(&changes));
    for it in &differences {
        say(&format!("error: the interpreter and the code compiled at {level} differ in {}", it.place));
        say(&format!("  interpreter: {}\n  compiled:    {}", it.interpreted, it.compiled));
    }
    if !differences.is_empty() {
        return Ok(Outcome::Different { has_ended: true });
    }
    let count = memchr::memchr_iter(b'\n', expected.stdout).count();
    let lines = counted(count, "line");
    let first = if stdout.record.is_truncated { "the first " } else { "" };
    say(&format!(
        "the interpreter and the code compiled at {level} agree: {first}{lines} of output, exit status {status}"
    ));
    Ok(Outcome::Same { status, lines: count })
}

fn run_compiled(
    args: &Args,
    input: &Input,
    flags: &[String],
    stdin: &[u8],
    patience: Duration,
) -> Result<Finished> {
    let mode = match args.mode(&input.config) {
        Mode::Strict => Some("--strict"),
        Mode::Lenient => Some("--lenient"),
        // The variables that ask for it are inherited.
        Mode::Prepass => None,
    };
    let job = Job {
        file_name: &input.name,
        text: &input.source.text,
        flags: ["--run", "--as-child"]
            .into_iter()
            .chain(mode)
            .map(str::to_owned)
            .chain(flags.to_vec())
            .collect(),
        arguments: &args.arguments,
        stdin,
        max_output: MAX_OUTPUT,
        max_memory: None,
    };
    let started = Instant::now();
    job.run(|| started.elapsed() > patience)
}
