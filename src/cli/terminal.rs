//! What a command says, and the status with which it ends.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context as _, Result};

use crate::mir::Printable;

/// How a command ended, when it is not a program's own status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    ErrorsFound = 1,
    /// Wrong usage, or a file that cannot be read or written.
    Trouble = 2,
    /// Two runs could not be compared. It is also the status of a run-time error.
    NotCompared = 70,
    Disagreed = 71,
    NotStarted = 125,
}

impl Status {
    pub fn failing_if(has_errors: bool) -> Self {
        if has_errors { Status::ErrorsFound } else { Status::Clean }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        ExitCode::from(status as u8)
    }
}

/// Writes to standard output. Unlike `print!`, it does not panic on a closed pipe or a full disk.
pub fn print(text: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()).context("cannot write to standard output")
}

/// Writes a line to standard error, with anything that could drive a terminal escaped.
pub fn say(message: &str) {
    let lines: Vec<_> = message.lines().map(|line| format!("{}\n", Printable(line))).collect();
    // There is nowhere left to report a failure to write here.
    let _ = io::stderr().write_all(lines.concat().as_bytes());
}

pub fn complain(error: &anyhow::Error) {
    say(&format!("error: {error:#}"));
}
