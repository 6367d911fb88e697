//! Runs the binary.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

/// A miscompiled loop is ended after this much processor time.
const MAX_CPU_SECONDS: u64 = 120;

/// Programs this small would otherwise never collect.
pub const STRESS: (&str, &str) = ("NYLLVM_GC_STRESS", "1");

/// Generated programs earn these on purpose.
pub const QUIET: &str = "--allow=phi-order-dependent,type-mismatch";

/// What a program did.
#[derive(Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub stdout: String,
    /// Without the notes that only the interpreter adds.
    pub stderr: String,
    pub status: Option<i32>,
}

impl From<Output> for Behaviour {
    fn from(output: Output) -> Self {
        let stderr = String::from_utf8_lossy(&output.stderr);
        Self {
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: stderr.split_inclusive('\n').filter(|line| !line.starts_with("  note: ")).collect(),
            status: output.status.code(),
        }
    }
}

pub fn nyllvm(flags: &[&str], json: &str) -> Output {
    let binary = std::env::var_os("NYLLVM_BINARY").unwrap_or(env!("CARGO_BIN_EXE_nyllvm-lsp").into());
    let mut command = Command::new(binary);
    command
        .args(flags)
        .args(["--strict", "-"])
        .envs([STRESS])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let limit = libc::rlimit { rlim_cur: MAX_CPU_SECONDS, rlim_max: MAX_CPU_SECONDS };
    // SAFETY: `setrlimit` is a system call, which is safe between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || match libc::setrlimit(libc::RLIMIT_CPU, &limit) {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        })
    };
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(json.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// `how` is `--interpret` or an optimisation level.
pub fn run(how: &str, json: &str) -> Behaviour {
    nyllvm(&["--run", how, QUIET], json).into()
}

/// Keeps an input on which a test has failed.
pub fn keep(name: &str, json: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.mir.json"));
    std::fs::write(&path, json).unwrap();
    path
}
