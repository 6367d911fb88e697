//! The worker's side: takes the job, and does it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{AsFd, FromRawFd};
use std::process::ExitCode;

use anyhow::{Context as _, Result};

use super::messages::{Job, NAME, Reply, Task};
use super::{optimise, reduction, runs};
use crate::process::MESSAGES;

pub fn is_this_process() -> bool {
    std::env::args_os().next().is_some_and(|name| name == NAME)
}

/// The status is that of the program, if the task is to run one.
pub fn serve() -> ExitCode {
    work().map_or_else(
        |error| {
            // A parent that has gone has no use for it.
            let _ = reply(Reply::Failure(format!("{error:#}")));
            ExitCode::FAILURE
        },
        ExitCode::from,
    )
}

fn work() -> Result<u8> {
    let Job { module, task } = next_job().context("cannot read the worker's job")?;
    let loaded = module.load()?;
    match task {
        Task::Listings => {
            optimise::listings(&loaded.module, |listing| reply(Reply::Listing(listing))).map(|()| 0)
        }
        Task::Object => optimise::object(&loaded.module).map(|()| 0),
        Task::Execute { level, arguments, replicas } => {
            runs::execute(&loaded.module, level, arguments, replicas)
        }
        Task::Interpret { call, steps, may_write_files } => {
            let (status, profile) = runs::interpret(&loaded, call, steps, may_write_files)?;
            reply(Reply::Profile(profile)).map(|()| status)
        }
        Task::Reduce { function, code } => {
            let tell = |progress| drop(reply(Reply::Progress(progress)));
            reply(Reply::Reduced(reduction::reduce(&loaded, function.as_deref(), code.as_deref(), tell)?))
                .map(|()| 0)
        }
        Task::Compare { reference, steps } => {
            reply(Reply::Verdict(runs::compare(&loaded, reference, steps)?)).map(|()| 0)
        }
    }
}

/// Without a buffer, which would take the start of the program's input too.
fn next_job() -> io::Result<Job> {
    let (mut input, mut length) =
        (File::from(io::stdin().as_fd().try_clone_to_owned()?), 0usize.to_ne_bytes());
    input.read_exact(&mut length)?;
    let mut job = vec![0; usize::from_ne_bytes(length)];
    input.read_exact(&mut job)?;
    Ok(serde_json::from_slice(&job)?)
}

fn reply(reply: Reply) -> Result<()> {
    // SAFETY: the parent has opened this descriptor, and nothing here closes it.
    let mut pipe = ManuallyDrop::new(unsafe { File::from_raw_fd(MESSAGES) });
    let mut line = serde_json::to_vec(&reply)?;
    line.push(b'\n');
    Ok(pipe.write_all(&line)?)
}
