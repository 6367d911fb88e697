//! One run of the compiler: its environment, its limits, and what it leaves.

use std::ops::ControlFlow;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fs, io};

use anyhow::{Context as _, Result, anyhow, bail};

use super::crash::{Cause, Crash};
use super::{Compiler, MAX_STDERR_BYTES, complaint};
use crate::process::{Cancellation, Cancelled, Capture, Ending, Ends, Limits, Process, Stream};
use crate::read::{MAX_FILE_BYTES, Source};

/// How much is kept of each end of standard error.
const KEPT_STDERR_BYTES: usize = 256 << 10;

/// What it writes, in a folder of its own.
const OUTPUT: &str = "output.json";
const MERGED: &str = "merged.hako";

/// A run that ended by the compiler's own choice.
pub(super) struct Run {
    pub status: ExitStatus,
    pub stdout: Source,
    pub stderr: String,
    pub written: Option<Source>,
    pub merged: Option<String>,
}

impl Compiler {
    pub(super) fn run(
        &self,
        path: &Path,
        folder: &Path,
        cancellation: &Cancellation,
    ) -> Result<Result<Run, Crash>> {
        cancellation.check()?;
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let [output, merged] = [OUTPUT, MERGED].map(|name| scratch.path().join(name));
        let command = self.command(path, folder, scratch.path())?;

        let limits = Limits { time: Some(self.patience), memory: None };
        let process = Process::start(command, limits).map_err(|error| self.cannot_start(&error))?;
        let (mut stdout, mut stderr) = (Capture::new(MAX_FILE_BYTES as usize), Ends::new(KEPT_STDERR_BYTES));
        let ending = process.wait(cancellation, |stream, bytes| {
            match stream {
                Stream::Stdout => drop(stdout.push(bytes)),
                Stream::Stderr | Stream::Messages => stderr.push(bytes),
            }
            let is_flood = stdout.is_truncated || stderr.total > MAX_STDERR_BYTES;
            if is_flood { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let stderr = stderr.into_text();
        let cause = match ending.context("cannot follow the compiler")? {
            Ending::Cancelled => bail!(Cancelled),
            Ending::TimedOut => Cause::Timeout { seconds: self.patience.as_secs() },
            Ending::Silenced => Cause::Flood,
            // A program that cannot be loaded has not seen the source.
            Ending::Exited(status) if matches!(status.code(), Some(126 | 127)) => {
                let words: String = complaint(&stderr).iter().map(|line| format!("\n  {line}")).collect();
                bail!(
                    "cannot start Hakorune's compiler: `{}` ended with {status}{words}",
                    self.program.display()
                )
            }
            Ending::Exited(status) => match Cause::of(status, &stderr) {
                Some(cause) => cause,
                None => {
                    let (written, merged) = (Source::open(&output).ok(), fs::read_to_string(merged).ok());
                    return Ok(Ok(Run {
                        status,
                        stdout: Source::decode(stdout.bytes),
                        stderr,
                        written,
                        merged,
                    }));
                }
            },
        };
        Ok(Err(Crash::new(cause, &stderr, self.remedies.patience)))
    }

    /// It has our environment, in which a relative root still means the same folder.
    pub(super) fn command(&self, path: &Path, folder: &Path, scratch: &Path) -> Result<Command> {
        let mut command = Command::new(self.file().as_ref().unwrap_or(&self.program));
        command
            .current_dir(folder)
            .stdin(Stdio::null())
            .env("NYASH_RESOLVE_DUMP_MERGED", scratch.join(MERGED));
        command
            .args(["--backend", "mir", "--dump-mir", "--emit-mir-json"])
            .arg(scratch.join(OUTPUT))
            .arg(operand(path, folder));
        command.args((!self.optimizes).then_some("--no-optimize"));
        for name in ["HAKO_ROOT", "NYASH_ROOT"] {
            command.envs(env::var_os(name).and_then(|root| Some((name, path::absolute(root).ok()?))));
        }
        // MIR is the same without plugins, and loading them runs their code.
        if env::var_os("NYASH_DISABLE_PLUGINS").is_none() {
            command.env("NYASH_DISABLE_PLUGINS", "1");
        }
        if !self.arguments.is_empty() {
            command.env("NYASH_SCRIPT_ARGS_JSON", serde_json::to_string(&self.arguments)?);
        }
        Ok(command)
    }

    /// Where the program is looked for, in order.
    pub fn candidates(&self) -> Vec<PathBuf> {
        if self.program.is_absolute() {
            return vec![self.program.clone()];
        }
        let folders = env::var_os("PATH").unwrap_or_default();
        env::split_paths(&folders)
            .filter_map(|folder| path::absolute(folder.join(&self.program)).ok())
            .collect()
    }

    /// The program's file, if there is one.
    pub fn file(&self) -> Option<PathBuf> {
        self.candidates().into_iter().find(|file| file.is_file())
    }

    fn cannot_start(&self, error: &io::Error) -> anyhow::Error {
        let is_missing = error.kind() == io::ErrorKind::NotFound;
        let cause = if is_missing { "it was not found".to_owned() } else { error.to_string() };
        anyhow!(
            "cannot start Hakorune's compiler, `{}`: {cause}; name it with {} or HAKORUNE_BIN, or put `hakorune` on PATH",
            self.program.display(),
            self.remedies.program
        )
    }
}

/// The source as its user would name it in `folder`, and so that it cannot be taken for a flag.
fn operand(path: &Path, folder: &Path) -> PathBuf {
    let path = path.strip_prefix(folder).unwrap_or(path);
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(path)
    } else {
        path.into()
    }
}
