//! Runs the compiler, and ends it, with all that it has started, if it takes too long.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail};

use crate::read::{MAX_FILE_BYTES, Source};

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// What messages call the means of naming the program, and of giving it longer.
#[derive(Clone, Copy)]
pub struct Remedies {
    pub program: &'static str,
    pub patience: &'static str,
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Source,
    pub stderr: String,
}

pub fn run(
    mut command: Command,
    patience: Duration,
    remedies: Remedies,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Finished> {
    let program = command.get_program().display().to_string();
    // A pipe would stay open for as long as anything that the compiler has started.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).process_group(0);
    // SAFETY: this only makes a system call, which is safe between `fork` and `exec`.
    unsafe { command.pre_exec(end_with_parent) };
    let mut group = Group(command.spawn().map_err(|error| {
        let cause = if error.kind() == io::ErrorKind::NotFound { "it was not found".to_owned() } else { error.to_string() };
        anyhow!("cannot start Hakorune's compiler, `{program}`: {cause}; name it with {} or HAKORUNE_BIN, or put `hakorune` on PATH", remedies.program)
    })?);
    let started = Instant::now();
    let status = loop {
        if let Some(status) = group.0.try_wait()? {
            break status;
        }
        if is_cancelled() {
            bail!("the compile was cancelled");
        } else if started.elapsed() > patience {
            bail!(
                "`{program}` was stopped after {} s without finishing; {} gives it longer",
                patience.as_secs(),
                remedies.patience
            );
        } else if stdout.metadata()?.len() + stderr.metadata()?.len() > MAX_FILE_BYTES {
            bail!("`{program}` was stopped after printing more than {} MiB", MAX_FILE_BYTES >> 20);
        }
        thread::sleep(POLL_INTERVAL);
    };
    let read = |mut file: File| {
        file.rewind().and_then(|()| Source::read(file, 0)).context("cannot read the compiler's output")
    };
    Ok(Finished { status, stdout: read(stdout)?, stderr: read(stderr)?.text })
}

/// A process that leads a group, all of which ends when this is dropped.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: `kill` takes no pointers.
        unsafe { libc::kill(-(self.0.id() as libc::pid_t), libc::SIGKILL) };
        // It has been waited for already, unless it was given up on.
        let _ = self.0.wait();
    }
}

/// In a group of its own, the compiler is out of the reach of Ctrl-C.
fn end_with_parent() -> io::Result<()> {
    // SAFETY: this option takes one integer.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) };
    Ok(())
}
