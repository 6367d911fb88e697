//! Runs a program in a second process, where it can loop, crash or print without harming this one.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A run of `nyllvm-lsp`, on a copy of the text.
pub struct Job<'a> {
    /// What messages call the file.
    pub file_name: &'a str,
    pub text: &'a str,
    pub flags: Vec<String>,
    /// The program's own.
    pub arguments: &'a [String],
    pub stdin: &'a [u8],
    /// How many bytes of each output stream to keep.
    pub max_output: usize,
    /// How many bytes it may allocate.
    pub max_memory: Option<u64>,
}

pub struct Finished {
    pub stdout: Capture,
    pub stderr: Capture,
    /// `None` if it was given up on.
    pub status: Option<ExitStatus>,
}

/// The start of a stream.
#[derive(Debug)]
pub struct Capture {
    pub bytes: Vec<u8>,
    pub is_truncated: bool,
    most: usize,
}

impl Capture {
    pub fn new(most: usize) -> Self {
        Self { bytes: Vec::new(), is_truncated: false, most }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let room = self.most - self.bytes.len();
        self.is_truncated |= bytes.len() > room;
        self.bytes.extend(&bytes[..bytes.len().min(room)]);
    }

    /// Reads to the end, so that the writer never waits on a full pipe.
    fn of(stream: Option<impl Read>, most: usize, mut hear: impl FnMut(&[u8])) -> io::Result<Self> {
        let mut capture = Self::new(most);
        let Some(mut stream) = stream.map(|stream| BufReader::with_capacity(1 << 16, stream)) else {
            return Ok(capture);
        };
        while let chunk @ [_, ..] = stream.fill_buf()? {
            let (known, length) = (capture.bytes.len(), chunk.len());
            capture.push(chunk);
            stream.consume(length);
            if known < most {
                hear(&capture.bytes[known..]);
            }
        }
        Ok(capture)
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Job<'_> {
    /// Waits until the process ends, or ends it once `gives_up`. It inherits none of our streams.
    pub fn run(&self, gives_up: impl Fn() -> bool) -> Result<Finished> {
        self.run_and_listen(gives_up, |_| {}, |_| {})
    }

    /// The same, while others hear what is kept of standard output and error, as it comes.
    pub fn run_and_listen(
        &self,
        gives_up: impl Fn() -> bool,
        hear_stdout: impl FnMut(&[u8]) + Send,
        hear_stderr: impl FnMut(&[u8]) + Send,
    ) -> Result<Finished> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let mut command =
            self.command(folder.path()).context("cannot copy the program to a temporary folder")?;
        let mut child = command.spawn().context("cannot start a process for the program")?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let finished = thread::scope(|scope| -> io::Result<_> {
            let stdout = scope.spawn(|| Capture::of(stdout, self.max_output, hear_stdout));
            let stderr = scope.spawn(|| Capture::of(stderr, self.max_output, hear_stderr));
            let status = loop {
                match child.try_wait() {
                    Ok(Some(status)) => break Some(status),
                    Ok(None) if !gives_up() => thread::sleep(POLL_INTERVAL),
                    _ => break child.kill().and_then(|()| child.wait()).map(|_| None)?,
                }
            };
            let [stdout, stderr] = [stdout, stderr]
                .map(|reader| reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            Ok(Finished { stdout: stdout?, stderr: stderr?, status })
        });
        finished.context("cannot follow the program's process")
    }

    fn command(&self, folder: &Path) -> io::Result<Command> {
        let file_name = Path::new(self.file_name).file_name().unwrap_or("program.json".as_ref());
        fs::write(folder.join(file_name), self.text)?;
        let mut stdin: File = tempfile::tempfile()?;
        stdin.write_all(self.stdin)?;
        io::Seek::rewind(&mut stdin)?;

        let mut command = Command::new(this_executable()?);
        command.arg0(env!("CARGO_PKG_NAME")).args(&self.flags);
        command.arg("--").arg(file_name).args(self.arguments).current_dir(folder);
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        let max_memory = self.max_memory;
        // SAFETY: `confine` only makes system calls, which are safe between `fork` and `exec`.
        unsafe { command.pre_exec(move || confine(max_memory)) };
        Ok(command)
    }
}

/// The link in `/proc` still works after an upgrade has replaced the file under a running server.
fn this_executable() -> io::Result<PathBuf> {
    let link = Path::new("/proc/self/exe");
    if link.exists() { Ok(link.to_owned()) } else { std::env::current_exe() }
}

/// Limits this process's memory, and makes it end when its parent does. Both are only precautions.
fn confine(max_memory: Option<u64>) -> io::Result<()> {
    if let Some(bytes) = max_memory {
        // SAFETY: the pointer is to a live `rlimit`.
        unsafe { libc::setrlimit(libc::RLIMIT_DATA, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes }) };
    }
    // SAFETY: this option takes one integer.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong)
    };
    Ok(())
}
