//! Hakorune's own compiler, run on a `.hako` file. Starting it runs the code of the folder that it starts in.

mod crash;
mod rejection;
mod routes;
mod run;

pub use crash::{Cause, Crash};
pub use rejection::Rejection;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::de::IgnoredAny;

use crate::imports::MANIFESTS;
use crate::process::Cancellation;
use crate::read::{Source, looks_like_dump};
use run::Run;

/// Enough for all but a few of Hakorune's own largest programs.
pub const PATIENCE_SECONDS: u64 = 60;

/// No more of the compiler's complaint is passed on than its last lines.
const MAX_COMPLAINT_LINES: usize = 40;
const MAX_STDERR_BYTES: u64 = 64 << 20;

/// With these the compiler says why it writes no JSON. It has printed the whole dump by then.
const REFUSALS: [&str; 3] = ["direct-verify", "verifier failed", "MIR JSON emit"];

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hako"))
}

/// Where the compiler starts: at the user's `home` if that has a manifest, or else in the nearest folder above
/// the source that has one. Both paths are absolute.
pub fn working_folder<'a>(source: &'a Path, home: &'a Path) -> &'a Path {
    let has_manifest = |folder: &&Path| MANIFESTS.iter().any(|name| folder.join(name).is_file());
    possible_folders(source, home).find(has_manifest).unwrap_or(home)
}

pub fn possible_folders<'a>(source: &'a Path, home: &'a Path) -> impl Iterator<Item = &'a Path> {
    [home].into_iter().chain(source.ancestors().skip(1))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compiler {
    /// A bare name is looked up on `PATH`. Any other is absolute, since the compiler starts in another folder.
    pub program: PathBuf,
    pub patience: Duration,
    pub remedies: Remedies,
    /// The program's, which the compiler writes into `main`.
    pub arguments: Vec<String>,
    pub optimizes: bool,
}

/// What messages call the means of naming the program, and of giving it longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remedies {
    pub program: &'static str,
    pub patience: &'static str,
}

/// What came of a compile.
pub enum Outcome {
    Compiled(Box<Compiled>),
    Rejected(Rejection),
    Crashed(Crash),
}

/// MIR that is known to be whole.
pub struct Compiled {
    /// Its JSON if it wrote one, else its dump.
    pub mir: Source,
    /// It has the line of each instruction, which JSON lacks.
    pub dump: String,
    /// As in [`Rejection::merged`].
    pub merged: Option<String>,
    /// Why it wrote no JSON, in its own words.
    pub refusal: Vec<String>,
}

impl Compiler {
    /// The program that the user has named, else the one in `HAKORUNE_BIN`, else `hakorune` on `PATH`.
    pub fn new(named: Option<&Path>) -> Self {
        let variable = || std::env::var_os("HAKORUNE_BIN").filter(|path| !path.is_empty()).map(PathBuf::from);
        let mut program = named.map(Path::to_owned).or_else(variable).unwrap_or_else(|| "hakorune".into());
        if program.components().count() > 1 {
            program = std::path::absolute(&program).unwrap_or(program);
        }
        Self {
            program,
            patience: Duration::from_secs(PATIENCE_SECONDS),
            remedies: Remedies { program: "--compiler", patience: "--compiler-timeout" },
            arguments: Vec::new(),
            optimizes: true,
        }
    }

    /// Compiles the file at the absolute `path` in its `working_folder`.
    ///
    /// Fails only if the compiler cannot be started, or with `Cancelled`.
    pub fn compile(&self, path: &Path, folder: &Path, cancellation: &Cancellation) -> Result<Outcome> {
        let mut run = match self.run(path, folder, cancellation)? {
            Ok(run) => run,
            Err(crash) => return Ok(Outcome::Crashed(crash)),
        };
        let (mir, dump, refusal) = match (run.whole_json(), run.refusal()) {
            (Some(json), _) => (json, run.stdout.text, Vec::new()),
            (None, Some(refusal)) => {
                let dump = run.stdout.text.clone();
                (run.stdout, dump, refusal)
            }
            (None, None) => return Ok(self.failure(run)),
        };
        Ok(Outcome::Compiled(Box::new(Compiled { mir, dump, merged: run.merged, refusal })))
    }

    /// A compiler that has begun to print MIR has accepted the source.
    fn failure(&self, run: Run) -> Outcome {
        let output = if run.stderr.trim().is_empty() { &run.stdout.text } else { &run.stderr };
        let is_complaint =
            !looks_like_dump(&run.stdout.text) && (!run.status.success() || output.contains('❌'));
        match Rejection::new(output, run.merged) {
            Some(rejection) if is_complaint => Outcome::Rejected(rejection),
            _ => Outcome::Crashed(Crash::new(Cause::Unfinished, &run.stderr, self.remedies.patience)),
        }
    }
}

impl Run {
    fn whole_json(&mut self) -> Option<Source> {
        let is_cut_off = |text| serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof());
        let json = self.written.take()?;
        (self.status.success() && (json.fault.is_some() || !is_cut_off(&json.text))).then_some(json)
    }

    /// Nothing unless there is a dump, and it is known to be whole.
    fn refusal(&self) -> Option<Vec<String>> {
        // A wrapper may have joined the two streams.
        let after_dump = self.stdout.text.rsplit_once("\n}").map_or("", |(_, rest)| rest);
        let words = [&*self.stderr, after_dump]
            .into_iter()
            .find(|words| REFUSALS.iter().any(|tag| words.contains(tag)));
        words.filter(|_| looks_like_dump(&self.stdout.text)).map(complaint)
    }
}

fn complaint(output: &str) -> Vec<String> {
    let lines: Vec<_> = output.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(MAX_COMPLAINT_LINES)..];
    last.iter().map(|line| line[..line.floor_char_boundary(1000)].to_owned()).collect()
}
