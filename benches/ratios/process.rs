//! Times whole processes.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const BINARY: &str = env!("CARGO_BIN_EXE_nyllvm-lsp");

pub const ROUNDS: usize = 11;
const LAUNCH: &str = "--launch";

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub time: Duration,
    pub peak_bytes: u64,
}

/// The median cost of each command. They take turns, so a busy spell slows them all alike.
pub fn compare(commands: &[Vec<String>]) -> Vec<Cost> {
    let mut samples = vec![Vec::new(); commands.len()];
    for _ in 0..ROUNDS {
        commands.iter().zip(&mut samples).for_each(|(command, samples)| samples.push(launch(command)));
    }
    let median = |mut samples: Vec<Cost>| {
        samples.sort_by_key(|cost| cost.time);
        samples[ROUNDS / 2]
    };
    samples.into_iter().map(median).collect()
}

pub fn median(samples: impl IntoIterator<Item = Duration>) -> Duration {
    let mut samples = Vec::from_iter(samples);
    samples.sort();
    samples[samples.len() / 2]
}

/// Linux counts a parent's memory in its child's peak, so a fresh, small process does the launching.
fn launch(command: &[String]) -> Cost {
    let output = Command::new(std::env::current_exe().unwrap()).arg(LAUNCH).args(command).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    let (nanos, peak_bytes) = serde_json::from_slice(&output.stdout).unwrap();
    Cost { time: Duration::from_nanos(nanos), peak_bytes }
}

/// If this process is a launcher, runs its command, prints the cost, and exits.
pub fn serve_as_launcher() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [flag, program, args @ ..] = &args[..] else { return };
    if flag != LAUNCH {
        return;
    }
    let start = Instant::now();
    let status =
        Command::new(program).args(args).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    let time = start.elapsed();
    // With these, status 1 means that errors or differences were found, which some inputs are made for.
    let has_findings = status.code() == Some(1) && matches!(&*args[0], "--check" | "--against");
    assert!(status.success() || has_findings, "it ended with {status}");
    // SAFETY: a zeroed `rusage` is valid, and `getrusage` only writes to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    println!("[{}, {}]", time.as_nanos(), usage.ru_maxrss * 1024);
    std::process::exit(0);
}
