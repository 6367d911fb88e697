//! Repeats an interpreted run as compiled code, in another process and on copies of the files that it read.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use crate::emit::OptLevel;
use crate::engine::unit::Mode;
use crate::run::child::Job;
use crate::run::compare::{self, Difference, Expected, MAX_OUTPUT};
use crate::run::interpret::{Changes, Inputs};
use crate::run::replicas::Replicas;

/// Compiled code that takes this much longer than the interpreter did, compilation included, has hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// What the interpreter read and did.
pub struct Interpreted<'a> {
    pub inputs: &'a Inputs,
    pub expected: Expected<'a>,
    pub changes: &'a Changes,
    pub took: Duration,
}

/// The same program, to be compiled.
pub struct Repetition<'a> {
    /// What messages call the file.
    pub name: &'a str,
    pub text: &'a str,
    pub mode: Mode,
    pub level: OptLevel,
}

impl Repetition<'_> {
    pub fn differences_from(&self, first: &Interpreted<'_>) -> Result<Vec<Difference>> {
        let replicas = Replicas::new(&first.inputs.files).context("cannot copy the program's files")?;
        let mode = match self.mode {
            Mode::Strict => Some("--strict"),
            Mode::Lenient => Some("--lenient"),
            // The variables that ask for it are inherited.
            Mode::Prepass => None,
        };
        let flags = ["--run", "--as-child"].into_iter().chain(mode).map(str::to_owned);
        let more = [format!("-O{}", self.level as u8), format!("--replicas={}", replicas.folder().display())];
        let job = Job {
            file_name: self.name,
            text: self.text,
            flags: flags.chain(more).collect(),
            arguments: &first.inputs.arguments,
            stdin: &first.inputs.consumed(),
            max_output: MAX_OUTPUT,
            max_memory: None,
        };
        let started = Instant::now();
        let compiled = job.run(|| started.elapsed() > first.took + PATIENCE)?;
        let mut differences = compare::differences(&first.expected, &compiled);
        differences.extend(replicas.difference(first.changes));
        Ok(differences)
    }
}
