//! What a worker is asked, and what it answers. Both ends are the same executable.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::module::{Module, SourceCopy};
use crate::diagnostic::Diagnostic;
use crate::emit::OptLevel;
use crate::ide::Listing;
use crate::run::interpret::{Call, StandIns};
use crate::run::profile::Profile;

/// The name under which a worker is started.
pub(super) const NAME: &str = "nyllvm-worker";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub module: Module,
    pub task: Task,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Replies with the optimised IR, and then with the assembly.
    Listings,
    /// Prints the object.
    Object,
    /// Compiles the program and runs it, on the files in `replicas`.
    Execute { level: OptLevel, arguments: Vec<String>, replicas: PathBuf },
    /// Interprets it, or the `call` of a witness, for an editor, and replies with what it counted.
    Interpret { call: Option<(Call, StandIns)>, steps: u64, may_write_files: bool },
    /// Interprets it beside a `reference`, and replies with the verdict.
    Compare { reference: Reference, steps: Option<u64> },
    /// Shrinks the module's source, telling its progress, and replies with the result.
    Reduce { function: Option<String>, code: Option<String> },
}

#[derive(Serialize, Deserialize)]
pub enum Reference {
    Source(SourceCopy),
    Tree(Module),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Listing(Listing),
    Profile(Profile),
    Verdict(Verdict),
    Progress(String),
    Reduced(String),
    /// The task could not be done, for this reason.
    Failure(String),
}

#[derive(Serialize, Deserialize)]
pub enum Verdict {
    /// With how much of the module ran.
    Same(String),
    /// The diagnostic lies in the job's module.
    Different(Box<Diagnostic>),
    /// The fault is the reference's.
    ReferenceDiffers(String),
    Unknown(String),
}
