//! What a worker is asked, and what it answers. Both ends are the same executable.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::emit::OptLevel;
use crate::engine::{CheckedModule, Mode};
use crate::ide::Listing;
use crate::read::read_module;
use crate::run::profile::Profile;

/// The name under which a worker is started.
pub(super) const NAME: &str = "nyllvm-worker";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub module: Module,
    pub task: Task,
}

/// All that it takes to check a module again, with the same result.
#[derive(Serialize, Deserialize)]
pub struct Module {
    /// What messages call it.
    pub name: String,
    pub text: String,
    pub mode: Mode,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Replies with the optimised IR, and then with the assembly.
    Listings,
    /// Prints the object.
    Object,
    /// Compiles the program and runs it, on the files in `replicas`.
    Execute { level: OptLevel, arguments: Vec<String>, replicas: PathBuf },
    /// Interprets it for an editor, and replies with what it counted.
    Interpret { steps: u64, may_write_files: bool },
    /// Interprets it beside a `reference`, and replies with the verdict.
    Compare { reference: Module, steps: Option<u64> },
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Listing(Listing),
    Profile(Profile),
    Verdict(Verdict),
    /// The task could not be done, for this reason.
    Failure(String),
}

#[derive(Serialize, Deserialize)]
pub enum Verdict {
    Same,
    /// The diagnostic lies in the job's module.
    Different(Box<Diagnostic>),
    /// The fault is the reference's.
    ReferenceDiffers(String),
    Unknown(String),
}

impl Module {
    pub(super) fn check(&self) -> Result<CheckedModule> {
        Ok(CheckedModule::new(read_module(&self.text), self.mode))
    }
}
