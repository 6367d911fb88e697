//! `--run --compare`.

use std::io;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{halt, interpret};
use crate::abi::RUN_TIME_ERROR;
use crate::cli::args::Args;
use crate::cli::input::Input;
use crate::cli::{Status, compile, say};
use crate::diagnostic::wording::counted;
use crate::engine::{CheckedModule, Mode};
use crate::run::child::{Finished, Job};
use crate::run::compare::{self, Expected, MAX_OUTPUT, Recorded};
use crate::run::interpret::Streams;

/// Compiled code that takes this much longer than the interpreter did, compilation included, has hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// The interpreter has the real streams. Compiled code then gets the input that it read.
pub fn run(args: &Args, input: &Input, module: &CheckedModule) -> Result<ExitCode> {
    let level = format!("-O{}", compile::options(args)?.level as u8);
    let program = interpret::program(module);
    let mut stdin = Recorded::new(io::stdin().lock(), usize::MAX);
    let mut stdout = Recorded::new(io::stdout(), MAX_OUTPUT);
    let mut stderr = Recorded::new(io::stderr(), MAX_OUTPUT);
    let started = Instant::now();
    let streams = Streams { stdin: &mut stdin, stdout: &mut stdout, stderr: &mut stderr };
    let status = match interpret::execute(args, &program, streams)? {
        Ok(status) => status,
        Err(halt) => {
            let is_comparable = halt.cause.is_run_time_error();
            stderr.record.push(format!("{}\n", halt::headline(&program, &halt)).as_bytes());
            halt::report(args, input, module, &program, halt)?;
            if !is_comparable {
                say("nothing was compared, since the interpreter could not finish");
                return Ok(RUN_TIME_ERROR.into());
            }
            RUN_TIME_ERROR
        }
    };

    let compiled = run_compiled(args, input, &level, &stdin.record.bytes, started.elapsed() + PATIENCE)?;
    let expected = Expected { stdout: &stdout.record.bytes, stderr: &stderr.record.bytes, status };
    let differences = compare::differences(&expected, &compiled);
    for it in &differences {
        say(&format!("error: the interpreter and the code compiled at {level} differ in {}", it.place));
        say(&format!("  interpreter: {}\n  compiled:    {}", it.interpreted, it.compiled));
    }
    if !differences.is_empty() {
        return Ok(Status::Disagreed.into());
    }
    let lines = counted(memchr::memchr_iter(b'\n', expected.stdout).count(), "line");
    let first = if stdout.record.is_truncated { "the first " } else { "" };
    say(&format!(
        "the interpreter and the code compiled at {level} agree: {first}{lines} of output, exit status {status}"
    ));
    Ok(status.into())
}

fn run_compiled(
    args: &Args,
    input: &Input,
    level: &str,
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
        flags: ["--run", "--as-child", level].into_iter().chain(mode).map(str::to_owned).collect(),
        stdin,
        max_output: MAX_OUTPUT,
        max_memory: None,
    };
    let started = Instant::now();
    job.run(|| started.elapsed() > patience)
}
