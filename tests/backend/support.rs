//! Running the binary in a scratch folder, and linking what it makes.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_nyllvm-lsp");

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn fixture(name: &str) -> String {
    project_path(&format!("fixtures/{name}.mir.json")).to_str().unwrap().to_owned()
}

/// The folder that holds Hakorune's own `libnyash_kernel.a`, if one has been named.
pub fn real_runtime() -> Option<PathBuf> {
    let folder = std::env::var_os("NYLLVM_KERNEL_DIR").map(PathBuf::from);
    if folder.is_none() {
        skip("NYLLVM_KERNEL_DIR does not name a folder with libnyash_kernel.a");
    }
    folder
}

/// Writes past the test runner's capture, so that a skip is seen.
pub fn skip(reason: &str) {
    use std::io::Write;
    writeln!(std::io::stderr(), "skipped {}: {reason}", std::thread::current().name().unwrap()).unwrap();
}

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn outcome(command: &mut Command) -> Outcome {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: status.code().expect("ended by a signal"), stdout: text(stdout), stderr: text(stderr) }
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn failed(self, status: i32, complaint: &str) {
        assert!(self.status == status && self.stderr.contains(complaint), "{self:?}");
    }
}

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// A command that runs in this folder, with none of Hakorune's variables set.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        for (name, _) in
            std::env::vars().filter(|(name, _)| name.starts_with("NYASH_") || name.starts_with("HAKO_"))
        {
            command.env_remove(name);
        }
        command.args(args).current_dir(self.0.path());
        command
    }

    pub fn nyllvm(&self, args: &[&str]) -> Outcome {
        outcome(&mut self.command(BINARY, args))
    }

    pub fn nyllvm_with(&self, variables: &[(&str, &str)], args: &[&str]) -> Outcome {
        outcome(self.command(BINARY, args).envs(variables.iter().copied()))
    }

    pub fn tool(&self, program: &str, args: &[&str]) -> String {
        outcome(&mut self.command(program, args)).succeeded()
    }

    /// Runs an executable in this folder.
    pub fn run(&self, name: &str, args: &[&str]) -> Outcome {
        let quiet = [("NYASH_NYRT_SILENT_RESULT", "1"), ("NYASH_DISABLE_PLUGINS", "1")];
        outcome(self.command(self.path(name), args).envs(quiet))
    }

    /// Puts a `libnyash_kernel.a` built from `fixtures/runtime.c` in this folder.
    pub fn with_small_runtime(self) -> Self {
        self.tool("cc", &["-c", project_path("fixtures/runtime.c").to_str().unwrap()]);
        self.tool("ar", &["rcs", "libnyash_kernel.a", "runtime.o"]);
        self
    }

    /// Links a MIR file with the runtime in `runtime`, and runs it.
    pub fn link_and_run(&self, file: &str, runtime: &Path) -> Outcome {
        self.nyllvm(&[
            "--in",
            file,
            "--emit",
            "exe",
            "--out",
            "program",
            "--nyrt",
            runtime.to_str().unwrap(),
        ])
        .succeeded();
        self.run("program", &[])
    }
}
