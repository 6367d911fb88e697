//! The parent's side: starts a worker, and listens to it.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::ops::ControlFlow;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context as _, Result, bail};

use super::messages::{Job, NAME, Reply};
use crate::process::{Cancellation, Cancelled, Capture, Ending, Limits, Process, Stream};

/// What a worker's program gets, and may take.
#[derive(Clone, Copy, Default)]
pub struct Confinement<'a> {
    /// From where its paths count. Without one it gets an empty folder.
    pub folder: Option<&'a Path>,
    pub stdin: &'a [u8],
    /// How many bytes of each output stream to keep.
    pub max_output: usize,
    pub limits: Limits,
}

pub struct Finished {
    pub stdout: Capture,
    pub stderr: Capture,
    /// `None` if its time ran out.
    pub status: Option<ExitStatus>,
}

impl Job {
    /// Waits until the worker has ended. `hear` gets what is kept of its output, and both get it as it comes.
    ///
    /// A `Reply::Failure` is an error.
    pub fn run(
        &self,
        confinement: Confinement<'_>,
        cancellation: &Cancellation,
        mut on_reply: impl FnMut(Reply),
        mut hear: impl FnMut(Stream, &[u8]),
    ) -> Result<Finished> {
        cancellation.check()?;
        let Confinement { folder, stdin, max_output, limits } = confinement;
        let empty =
            folder.is_none().then(tempfile::tempdir).transpose().context("cannot make a temporary folder")?;
        let mut command = Command::new(this_executable()?);
        command.arg0(NAME).stdin(self.input(stdin).context("cannot copy the program to a temporary file")?);
        folder
            .into_iter()
            .chain(empty.as_ref().map(AsRef::as_ref))
            .for_each(|folder| _ = command.current_dir(folder));
        let process = Process::start(command, limits).context("cannot start a process for the program")?;

        let (mut stdout, mut stderr) = (Capture::new(max_output), Capture::new(max_output));
        let (mut line, mut failure) = (Vec::new(), None);
        let ending = process.wait(cancellation, |stream, bytes| {
            if stream != Stream::Messages {
                let capture = if stream == Stream::Stdout { &mut stdout } else { &mut stderr };
                hear(stream, capture.push(bytes));
                return ControlFlow::Continue(());
            }
            for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                line.extend(piece);
                match piece.ends_with(b"\n").then(|| serde_json::from_slice(&std::mem::take(&mut line))) {
                    Some(Ok(Reply::Failure(reason))) => failure = Some(reason),
                    Some(Ok(reply)) => on_reply(reply),
                    Some(Err(error)) => failure = Some(format!("cannot read a worker's reply: {error}")),
                    None => {}
                }
            }
            ControlFlow::Continue(())
        });
        match (ending.context("cannot follow the program's process")?, failure) {
            (Ending::Cancelled | Ending::Silenced, _) => bail!(Cancelled),
            (_, Some(reason)) => bail!(reason),
            (Ending::TimedOut, None) => Ok(Finished { stdout, stderr, status: None }),
            (Ending::Exited(status), None) => Ok(Finished { stdout, stderr, status: Some(status) }),
        }
    }

    /// The job after its length, and then the program's own input.
    fn input(&self, stdin: &[u8]) -> io::Result<File> {
        let (mut file, job) = (tempfile::tempfile()?, serde_json::to_vec(self)?);
        [&job.len().to_ne_bytes(), &job[..], stdin].iter().try_for_each(|part| file.write_all(part))?;
        file.rewind().map(|()| file)
    }
}

impl Finished {
    /// Fails with the first line that the worker complained in, unless it did all its work.
    pub fn succeeded(self) -> Result<Self> {
        let status = self.status.context("its time ran out")?;
        if !status.success() {
            let complaint = String::from_utf8_lossy(&self.stderr.bytes);
            tracing::error!("a worker ended with {status}: {complaint}");
            let first_line = complaint.trim_start().lines().next().map(|line| format!(": {line}"));
            bail!("its process ended with {status}{}", first_line.unwrap_or_default());
        }
        Ok(self)
    }
}

/// The link in `/proc` still works after an upgrade has replaced the file under a running server.
fn this_executable() -> io::Result<PathBuf> {
    let link = Path::new("/proc/self/exe");
    if link.exists() { Ok(link.to_owned()) } else { std::env::current_exe() }
}
