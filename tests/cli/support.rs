//! Runs the binary in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

pub use crate::common::faulty;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const VALID: &str = include_str!("../../fixtures/loop.mir.json");
/// A source, and a dump in which its sum has no PHI.
pub const SOURCE: &str = include_str!("../../fixtures/sources/lost-total.hako");
pub const FAULTY_DUMP: &str = include_str!("../../fixtures/sources/lost-total.mir");

/// That dump with the PHI. It returns 6.
pub fn valid_dump() -> String {
    let phi = "   11: %9: Integer = phi [%2, bb0], [%6, bb2]\n   11: %4:";
    FAULTY_DUMP.replace("   11: %4:", phi).replace("%2 Add %3", "%9 Add %3").replace("ret %6", "ret %9")
}

/// A module of one function, with one block.
pub fn module(name: &str, instructions: impl IntoIterator<Item = Value>) -> String {
    let block = json!({"id": 0, "instructions": Vec::from_iter(instructions)});
    json!({"functions": [{"name": name, "blocks": [block]}]}).to_string()
}

/// The binary, with no variables but those that lead to a linker. `args` are split at spaces.
pub fn command_in(folder: impl AsRef<Path>, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nyllvm-lsp"));
    command.env_clear().envs(env::vars_os().filter(|(name, _)| name == "PATH" || name == "TMPDIR"));
    command.current_dir(folder).args(args.split_whitespace()).stdin(Stdio::null());
    command
}

/// A scratch folder.
pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(path: &str, content: impl AsRef<[u8]>) -> Self {
        Self::empty().and(path, content)
    }

    pub fn and(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn command(&self, args: &str) -> Command {
        command_in(&self.0, args)
    }

    pub fn run(&self, args: &str) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    /// The same for arguments that may hold spaces, as paths do.
    pub fn run_args(&self, args: &[&str]) -> Outcome {
        self.run_with(&[], args)
    }

    pub fn run_with(&self, variables: &[(&str, &str)], args: &[&str]) -> Outcome {
        Outcome::of(self.command("").args(args).envs(variables.iter().copied()))
    }

    /// Each diagnostic of a `--check` as `file severity code`.
    pub fn findings(&self, args: &str) -> Vec<String> {
        let report = self.run(&format!("--check --format json {args}")).json();
        let describe = |found: &Value| ["file", "severity", "code"].map(|key| text(&found[key])).join(" ");
        report["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        Self {
            status: status.code().expect("the binary was killed by a signal"),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// Asserts exit status 0, and gives standard output.
    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.stdout
    }

    /// Asserts this exit status, with `words` on standard error.
    #[track_caller]
    pub fn failed(&self, status: i32, words: &str) {
        assert!(self.status == status && self.stderr.contains(words), "{self:?}");
    }
}
