//! The one way to run a child process: it is heard as it prints, and ends with all that it has started.

mod cancellation;
mod capture;
#[cfg(test)]
mod tests;

pub use cancellation::{Cancellation, Cancelled};
pub use capture::{Capture, Ends};

use std::io::{self, PipeReader, Read};
use std::ops::ControlFlow;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

/// Where a child writes what is neither its output nor its complaints.
pub const MESSAGES: RawFd = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
    Messages,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    /// In bytes.
    pub memory: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Cancelled,
    /// Whoever listened would hear no more.
    Silenced,
}

/// A child that leads a group of processes, all of which end when this is dropped.
///
/// It must stay on the thread that started it, since the child ends when that does.
pub struct Process {
    child: Child,
    pipes: Vec<(Stream, PipeReader)>,
    deadline: Option<Instant>,
}

impl Process {
    pub fn start(mut command: Command, limits: Limits) -> io::Result<Self> {
        let [stdout, stderr, messages] = [io::pipe()?, io::pipe()?, io::pipe()?];
        command.stdout(stdout.1).stderr(stderr.1).process_group(0);
        // SAFETY: `confine` only makes system calls, which are safe between `fork` and `exec`.
        unsafe { command.pre_exec(move || confine(messages.1.as_raw_fd(), limits.memory)) };
        Ok(Self {
            child: command.spawn()?,
            pipes: vec![
                (Stream::Stdout, stdout.0),
                (Stream::Stderr, stderr.0),
                (Stream::Messages, messages.0),
            ],
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
        })
    }

    /// Sleeps until the child prints or ends. All that it has printed is heard before it counts as exited.
    pub fn wait(
        mut self,
        cancellation: &Cancellation,
        mut hear: impl FnMut(Stream, &[u8]) -> ControlFlow<()>,
    ) -> io::Result<Ending> {
        let (bell, exit) = (cancellation.bell()?, self.exit_notice()?);
        let (mut buffer, mut has_exited) = (vec![0; 1 << 16], false);
        loop {
            let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if cancellation.is_cancelled() {
                return Ok(Ending::Cancelled);
            } else if left == Some(Duration::ZERO) {
                return Ok(Ending::TimedOut);
            }
            let pipes = self.pipes.iter().map(|(_, pipe)| pipe.as_raw_fd());
            // A process that has left the group may hold a pipe for ever, so its end is not waited for.
            let patience = if has_exited { Some(Duration::ZERO) } else { left };
            let ready = readable(pipes.chain([exit.as_raw_fd(), bell.as_raw_fd()]), patience)?;
            let count = self.pipes.len();
            if has_exited && !ready[..count].contains(&true) {
                return self.child.wait().map(Ending::Exited);
            }
            for position in (0..count).rev().filter(|&position| ready[position]) {
                let (stream, pipe) = &mut self.pipes[position];
                match pipe.read(&mut buffer)? {
                    0 => drop(self.pipes.remove(position)),
                    length if hear(*stream, &buffer[..length]).is_break() => return Ok(Ending::Silenced),
                    _ => {}
                }
            }
            if ready[count] && !std::mem::replace(&mut has_exited, true) {
                self.end_group();
            }
        }
    }

    /// A pipe that closes when the child ends. The child is not reaped, so that its group's id stays ours.
    fn exit_notice(&self) -> io::Result<PipeReader> {
        let ((notice, writer), id) = (io::pipe()?, self.child.id());
        std::thread::Builder::new().name("child".to_owned()).stack_size(64 << 10).spawn(move || {
            let mut info = std::mem::MaybeUninit::uninit();
            // SAFETY: the pointer is to room for a `siginfo_t`.
            let mut wait =
                || unsafe { libc::waitid(libc::P_PID, id, info.as_mut_ptr(), libc::WEXITED | libc::WNOWAIT) };
            while wait() == -1 && was_interrupted() {}
            drop(writer);
        })?;
        Ok(notice)
    }

    fn end_group(&self) {
        // SAFETY: `kill` takes no pointers.
        unsafe { libc::kill(-(self.child.id() as libc::pid_t), libc::SIGKILL) };
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end_group();
        // It may have moved to another group.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Waits until one of the descriptors can be read, and says of each whether it can.
fn readable(descriptors: impl Iterator<Item = RawFd>, patience: Option<Duration>) -> io::Result<Vec<bool>> {
    let mut polled: Vec<_> =
        descriptors.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 }).collect();
    let millis = patience.map_or(-1, |time| time.as_micros().div_ceil(1000).try_into().unwrap_or(i32::MAX));
    // SAFETY: the pointer and the length are those of `polled`.
    while unsafe { libc::poll(polled.as_mut_ptr(), polled.len() as libc::nfds_t, millis) } == -1 {
        if !was_interrupted() {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(polled.iter().map(|descriptor| descriptor.revents != 0).collect())
}

fn was_interrupted() -> bool {
    io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
}

/// The child's first steps. In a group of its own it is out of the reach of Ctrl-C, so it ends with its parent.
fn confine(messages: RawFd, memory: Option<u64>) -> io::Result<()> {
    // SAFETY: the one pointer is to a live `rlimit`, and the rest take integers.
    unsafe {
        if libc::dup2(messages, MESSAGES) == -1 || libc::fcntl(MESSAGES, libc::F_SETFD, 0) == -1 {
            return Err(io::Error::last_os_error());
        }
        if let Some(bytes) = memory {
            libc::setrlimit(libc::RLIMIT_DATA, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes });
        }
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
    }
    Ok(())
}
