//! Records an interpreted run, and finds where a compiled one first departs from it.

use std::io::{self, Write};
use std::process::ExitStatus;

use crate::diagnostic::wording::abridged;
use crate::process::Capture;

/// How much of each output stream is compared.
pub const MAX_OUTPUT: usize = 256 << 20;

/// A stream, with a record of what has passed through it.
pub struct Recorded<S> {
    stream: S,
    pub record: Capture,
}

impl<S> Recorded<S> {
    pub fn new(stream: S, most: usize) -> Self {
        Self { stream, record: Capture::new(most) }
    }
}

impl<S: Write> Write for Recorded<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).inspect(|&written| _ = self.record.push(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// What the interpreter made of a program.
pub struct Expected<'a> {
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    pub status: u8,
}

/// What compiled code made of it.
pub struct Found<'a> {
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// `None` if it was given up on.
    pub status: Option<ExitStatus>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Difference {
    pub place: String,
    pub interpreted: String,
    pub compiled: String,
}

/// In order: standard output, standard error, and the exit status.
pub fn differences(expected: &Expected<'_>, compiled: &Found<'_>) -> Vec<Difference> {
    let status = Difference {
        place: "the exit status".to_owned(),
        interpreted: expected.status.to_string(),
        compiled: match compiled.status {
            Some(status) => status.code().map_or_else(|| format!("none ({status})"), |code| code.to_string()),
            None => "none (it was still running, and was stopped)".to_owned(),
        },
    };
    let found = [
        first_in_stream("standard output", expected.stdout, compiled.stdout),
        first_in_stream("standard error", expected.stderr, compiled.stderr),
        (status.interpreted != status.compiled).then_some(status),
    ];
    found.into_iter().flatten().collect()
}

pub(super) fn first_in_stream(stream: &str, interpreted: &[u8], compiled: &[u8]) -> Option<Difference> {
    /// How much of a long line to show before the byte that differs.
    const LEAD: usize = 60;
    if interpreted == compiled {
        return None;
    }
    let common = interpreted.iter().zip(compiled).take_while(|(a, b)| a == b).count();
    let line_start = memchr::memrchr(b'\n', &compiled[..common]).map_or(0, |at| at + 1);
    let start = line_start.max(common.saturating_sub(LEAD));
    let quote = |bytes: &[u8]| match bytes[start..].split_inclusive(|&byte| byte == b'\n').next() {
        None => "(the end)".to_owned(),
        Some(line) => {
            let line = String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(line));
            format!("{}{:?}", if start > line_start { "…" } else { "" }, abridged(line))
        }
    };
    let line = memchr::memchr_iter(b'\n', &compiled[..common]).count() + 1;
    Some(Difference {
        place: format!("line {line} of {stream}"),
        interpreted: quote(interpreted),
        compiled: quote(compiled),
    })
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    fn compare(interpreted: &str, compiled: &str, wait_status: Option<i32>) -> Vec<String> {
        let compiled =
            Found { stdout: compiled.as_bytes(), stderr: b"", status: wait_status.map(ExitStatus::from_raw) };
        let found =
            differences(&Expected { stdout: interpreted.as_bytes(), stderr: b"", status: 0 }, &compiled);
        found.iter().map(|it| format!("{}: {} | {}", it.place, it.interpreted, it.compiled)).collect()
    }

    #[test]
    fn finds_the_first_line_that_differs() {
        assert_eq!(compare("a\nb\n", "a\nb\n", Some(0)), [""; 0]);
        assert_eq!(
            compare("a\nbc\nd\n", "a\nbx\ne\n", Some(0)),
            [r#"line 2 of standard output: "bc" | "bx""#]
        );
        assert_eq!(compare("a\n\n", "a\n", Some(0)), [r#"line 2 of standard output: "" | (the end)"#]);
    }

    #[test]
    fn shows_the_part_of_a_long_line_that_differs() {
        let [interpreted, compiled] = ["1", "2"].map(|end| "x".repeat(500) + end);
        assert!(compare(&interpreted, &compiled, Some(0))[0].ends_with("xx2\""));
    }

    #[test]
    fn tells_how_compiled_code_ended() {
        assert_eq!(compare("", "", Some(3 << 8)), ["the exit status: 0 | 3"]);
        assert!(compare("", "", Some(libc::SIGILL))[0].contains("SIGILL"));
        assert!(compare("", "", None)[0].contains("still running"));
    }
}
