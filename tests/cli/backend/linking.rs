//! Linking what the binary makes, and running the result.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{skip, skip_without_hakorune};
use crate::support::{Outcome, Project, ROOT};

/// The folder that holds Hakorune's own `libnyash_kernel.a`, if one has been named.
pub fn real_runtime() -> Option<PathBuf> {
    let folder = env::var_os("NYLLVM_KERNEL_DIR").map(PathBuf::from);
    if folder.is_none() {
        skip_without_hakorune("NYLLVM_KERNEL_DIR does not name a folder with libnyash_kernel.a");
    }
    folder
}

const CROSS_COMPILER: &str = "aarch64-linux-gnu-gcc";
const EMULATOR: &str = "qemu-aarch64";

impl Project {
    /// If it is missing, says that the test is skipped.
    pub fn has_tool(&self, program: &str) -> bool {
        let is_there = Command::new(program).arg("--version").output().is_ok();
        if !is_there {
            skip(&format!("{program} is not installed"));
        }
        is_there
    }

    /// A folder with `fixtures/runtime.c` built for AArch64, if the tools are there.
    pub fn for_aarch64() -> Option<Self> {
        let project = Self::empty();
        (project.has_tool(CROSS_COMPILER) && project.has_tool(EMULATOR)).then(|| {
            project.tool(CROSS_COMPILER, &["-c", &format!("{ROOT}/fixtures/runtime.c")]);
            project
        })
    }

    /// Compiles a MIR file for AArch64, and runs it under qemu.
    pub fn emulate(&self, file: &str, variables: &[(&str, &str)]) -> Outcome {
        self.run_args(&[file, "--target", "aarch64", "-o", "a.o"]).succeeded();
        self.tool(CROSS_COMPILER, &["-static", "a.o", "runtime.o", "-lm", "-o", "program"]);
        // It keeps a table of pages, so a smaller address space is much quicker.
        Outcome::of(
            Command::new(EMULATOR)
                .args(["-R", "1G"])
                .arg(self.path("program"))
                .envs(variables.iter().copied()),
        )
    }

    /// Runs a program of the system, which must succeed, and gives its output.
    pub fn tool(&self, program: &str, args: &[&str]) -> String {
        Outcome::of(Command::new(program).args(args).current_dir(self.path(""))).succeeded()
    }

    /// Runs an executable in this folder.
    pub fn execute(&self, name: &str, args: &[&str]) -> Outcome {
        let quiet = [("NYASH_NYRT_SILENT_RESULT", "1"), ("NYASH_DISABLE_PLUGINS", "1")];
        Outcome::of(
            Command::new(self.path(name)).args(args).current_dir(self.path("")).env_clear().envs(quiet),
        )
    }

    /// Puts a `libnyash_kernel.a` built from `fixtures/runtime.c` in this folder.
    pub fn with_small_runtime(self) -> Self {
        self.tool("cc", &["-c", &format!("{ROOT}/fixtures/runtime.c")]);
        self.tool("ar", &["rcs", "libnyash_kernel.a", "runtime.o"]);
        self
    }

    /// Links a MIR file with the runtime in `runtime`, and runs it.
    pub fn link_and_run(&self, file: &str, runtime: &Path) -> Outcome {
        Outcome::of(self.command("--emit exe --out program").args(["--in", file, "--nyrt"]).arg(runtime))
            .succeeded();
        self.execute("program", &[])
    }
}
