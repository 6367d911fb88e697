//! A compile that gave neither MIR that is known to be whole, nor a complaint about the source.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::{MAX_STDERR_BYTES, complaint};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Span;
use crate::read::MAX_FILE_BYTES;

#[derive(Clone, Debug)]
pub struct Crash {
    pub cause: Cause,
    /// The last lines of its standard error.
    pub words: Vec<String>,
    /// The flag or setting that gives the compiler longer.
    pub(super) remedy: &'static str,
}

/// Two crashes with equal causes are taken for one fault of the compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// At this place in the compiler's own source.
    Panic(String),
    StackOverflow,
    Signal(i32),
    /// It exited with a status that the compiler never gives.
    Status(i32),
    /// It exited as if all were well, but its output is missing or cut off.
    Unfinished,
    Timeout {
        seconds: u64,
    },
    Flood,
}

impl Cause {
    /// Nothing if the compiler ended by its own choice. A wrapper script may have changed the status.
    pub(super) fn of(status: ExitStatus, stderr: &str) -> Option<Self> {
        let of_threads = || stderr.lines().filter(|line| line.starts_with("thread '"));
        let panic = || of_threads().filter_map(|line| line.split_once(" panicked at ")).next_back();
        let last_words = match panic() {
            _ if of_threads().any(|line| line.ends_with("has overflowed its stack")) => {
                Some(Self::StackOverflow)
            }
            Some((_, place)) => Some(Self::Panic(place.trim_end().trim_end_matches(':').to_owned())),
            None => None,
        };
        last_words.or(match status.code() {
            Some(0..=2) => None,
            // So a shell tells of a signal.
            Some(code @ 129..=192) => Some(Self::Signal(code - 128)),
            Some(code) => Some(Self::Status(code)),
            None => status.signal().map(Self::Signal),
        })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panic(place) => write!(out, "the compiler panicked at {place}"),
            Self::StackOverflow => write!(out, "the compiler overflowed its stack"),
            Self::Signal(number) => write!(out, "the compiler died of {}", ExitStatus::from_raw(*number)),
            Self::Status(code) => write!(out, "the compiler ended with status {code}"),
            Self::Unfinished => {
                write!(out, "the compiler wrote no MIR that is known to be whole, and did not say why")
            }
            Self::Timeout { seconds } => {
                write!(out, "the compiler was stopped after {seconds} s without finishing")
            }
            Self::Flood => write!(
                out,
                "the compiler was stopped after printing more than {} MiB, or {} MiB on standard error",
                MAX_FILE_BYTES >> 20,
                MAX_STDERR_BYTES >> 20
            ),
        }
    }
}

impl Crash {
    pub(super) fn new(cause: Cause, stderr: &str, remedy: &'static str) -> Self {
        Self { cause, words: complaint(stderr), remedy }
    }

    /// At the start of the source.
    pub fn diagnostic(&self) -> Diagnostic {
        let mut fault = Diagnostic::new(Code::CompilerCrashed, Span::default(), self.cause.to_string());
        if !self.words.is_empty() {
            fault = fault.note("its last words:").listing(self.words.clone());
        }
        if let Cause::Timeout { .. } = self.cause {
            fault = fault.help(format!("{} gives it longer", self.remedy));
        }
        fault
    }
}
