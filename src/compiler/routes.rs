//! Which of its many rules the compiler lowers each loop by. It tells that only in its debugging log.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context as _, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use crate::mir::Name;
use crate::process::{Cancellation, Limits, Process, Stream};

/// The log has lines of many megabytes, and none that matters is longer than this.
const MOST_BYTES_OF_A_LINE: usize = 1024;

/// For each function, in the order in which its loops were lowered.
#[derive(Default)]
pub struct Routes {
    by_function: FxHashMap<Name, Vec<Name>>,
    /// The wanted functions that the log has not left behind.
    awaited: FxHashSet<Name>,
    function: Name,
    line: Vec<u8>,
}

impl Compiler {
    /// Compiles the file again, as far as the last of `functions`. A compiler that fails midway gives what it has told.
    pub fn routes(
        &self,
        path: &Path,
        folder: &Path,
        functions: FxHashSet<Name>,
        cancellation: &Cancellation,
    ) -> Result<Routes> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let mut command = self.command(path, folder, scratch.path())?;
        command.env("HAKO_JOINIR_DEBUG", "1").env("NYASH_RING0_LOG_LEVEL", "debug");
        let process = Process::start(command, Limits { time: Some(self.patience), memory: None });
        let mut routes = Routes { awaited: functions, ..Routes::default() };
        let hear = |stream, bytes: &[u8]| {
            if stream == Stream::Stderr {
                routes.hear(bytes);
            }
            if routes.awaited.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        process
            .and_then(|process| process.wait(cancellation, hear))
            .context("cannot ask the compiler for its routes")?;
        cancellation.check()?;
        Ok(routes)
    }
}

impl Routes {
    pub fn of(&self, function: &str) -> &[Name] {
        self.by_function.get(function).map_or(&[], Vec::as_slice)
    }

    fn hear(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece.iter().take(MOST_BYTES_OF_A_LINE - self.line.len()));
            if !piece.ends_with(b"\n") {
                continue;
            }
            let line = String::from_utf8_lossy(&self.line);
            let after = |lead| line.split_once(lead)?.1.split_whitespace().next();
            if let Some(function) = after("Creating function: ") {
                // `main` is put aside while other functions are built, and taken up again.
                if self.function != "main" {
                    self.awaited.remove(&self.function);
                }
                self.function = function.into();
            } else if let Some(function) = after(" current_function=") {
                self.function = function.into();
            } else if let Some(route) = after("[recipe:compose] route=") {
                self.by_function.entry(self.function.clone()).or_default().push(route.into());
            }
            self.line.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_route_belongs_to_the_function_before_it_however_the_log_arrives() {
        let log = format!(
            "Creating function: A.f/1\n{}\n[recipe:compose] route=one path=p\n[entry] route=other\n\
             Statement 1/2  current_function=main\n[recipe:compose] route=two\n[recipe:compose] route=one\n",
            "x".repeat(5000)
        );
        let mut routes = Routes::default();
        log.as_bytes().chunks(7).for_each(|chunk| routes.hear(chunk));
        assert_eq!(
            [routes.of("A.f/1"), routes.of("main"), routes.of("B.g/0")],
            [&["one"][..], &["two", "one"], &[]]
        );
    }

    #[test]
    fn a_function_is_awaited_until_the_next_begins_and_main_until_the_end() {
        let awaited = FxHashSet::from_iter(["A.f/1".into(), "main".into()]);
        let mut routes = Routes { awaited, ..Routes::default() };
        routes.hear(b"Statement 1/2  current_function=main\nCreating function: A.f/1\n");
        assert_eq!(routes.awaited.len(), 2);
        routes.hear(b"Creating function: A.g/0\n");
        assert_eq!(Vec::from_iter(routes.awaited), ["main"]);
    }
}
