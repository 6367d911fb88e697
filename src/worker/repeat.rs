//! Repeats an interpreted run as compiled code, on copies of the files that it read.

use std::time::Duration;

use anyhow::{Context as _, Result};

use super::job::{Confinement, Finished};
use super::messages::{Job, Task};
use super::module::Module;
use crate::emit::OptLevel;
use crate::process::{Cancellation, Limits};
use crate::run::compare::{self, Difference, Expected, Found, MAX_OUTPUT};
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

pub fn differences_when_compiled(
    module: Module,
    level: OptLevel,
    first: &Interpreted<'_>,
    cancellation: &Cancellation,
) -> Result<Vec<Difference>> {
    let replicas = Replicas::new(&first.inputs.files).context("cannot copy the program's files")?;
    let arguments = first.inputs.arguments.clone();
    let job =
        Job { module, task: Task::Execute { level, arguments, replicas: replicas.folder().to_owned() } };
    let confinement = Confinement {
        folder: None,
        stdin: &first.inputs.consumed(),
        max_output: MAX_OUTPUT,
        limits: Limits { time: Some(first.took + PATIENCE), memory: None },
    };
    let Finished { stdout, stderr, status } = job.run(confinement, cancellation, drop, |_, _| {})?;
    let found = Found { stdout: &stdout.bytes, stderr: &stderr.bytes, status };
    let mut differences = compare::differences(&first.expected, &found);
    differences.extend(replicas.difference(first.changes));
    Ok(differences)
}
