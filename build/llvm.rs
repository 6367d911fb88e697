//! Finds LLVM and its clang, and links statically only the parts of LLVM that are used.
//!
//! `llvm-sys` would link every target, whose constructors all run at each start, and it cannot say
//! how to install an LLVM that is missing.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, bail};

const COMPONENTS: [&str; 7] = ["x86", "aarch64", "mcjit", "interpreter", "passes", "linker", "irreader"];
/// Linked in, because another Linux may lack them or have other versions, and loading them slows every start.
const CARRIED: [&str; 4] = ["z", "zstd", "ffi", "stdc++"];

pub struct Llvm {
    major: u32,
    config: PathBuf,
}

fn answer(program: &Path, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

fn missing(major: u32, what: &str) -> String {
    format!(
        "{what} not found. On Debian or Ubuntu, install all that the build needs with\n    \
         sudo apt-get install llvm-{major}-dev clang-{major} libzstd-dev zlib1g-dev g++\n\
         Elsewhere, set LLVM_SYS_{major}1_PREFIX to the folder that holds bin/llvm-config and bin/clang."
    )
}

impl Llvm {
    pub fn find() -> Result<Self> {
        let major = match (cfg!(feature = "llvm19"), cfg!(feature = "llvm22")) {
            (true, false) => 19,
            (false, true) => 22,
            _ => bail!("choose one LLVM: the default, or `--no-default-features --features llvm22`"),
        };
        let prefix_variable = format!("LLVM_SYS_{major}1_PREFIX");
        println!("cargo::rerun-if-env-changed={prefix_variable}");
        let candidates = match std::env::var_os(&prefix_variable) {
            Some(prefix) => vec![PathBuf::from(prefix).join("bin/llvm-config")],
            None => vec![format!("llvm-config-{major}").into(), "llvm-config".into()],
        };
        let config = with_version(candidates, "--version", major);
        Ok(Self { major, config: config.with_context(|| missing(major, &format!("LLVM {major} was")))? })
    }

    fn ask(&self, args: &[&str]) -> Result<String> {
        answer(&self.config, args).with_context(|| missing(self.major, "LLVM's static libraries were"))
    }

    /// It must be of LLVM's own version, or its bitcode could not be read.
    pub fn clang(&self) -> Result<PathBuf> {
        let major = self.major;
        let beside = PathBuf::from(self.ask(&["--bindir"])?).join("clang");
        let candidates = vec![beside, format!("clang-{major}").into(), "clang".into()];
        with_version(candidates, "-dumpversion", major).with_context(|| {
            missing(major, &format!("clang {major}, which compiles the runtime library, was"))
        })
    }

    pub fn link(&self) -> Result<()> {
        let ask_static = |what| self.ask(&[&["--link-static", what], &COMPONENTS[..]].concat());
        println!("cargo::rustc-link-search=native={}", self.ask(&["--libdir"])?);
        for library in ask_static("--libs")?.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
            println!("cargo::rustc-link-lib=static:-bundle={library}");
        }
        // What is given by its path, such as Z3, belongs to parts that are not linked.
        let system = ask_static("--system-libs")?;
        for library in system.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
            if !CARRIED.contains(&library) {
                println!("cargo::rustc-link-lib=dylib={library}");
            }
        }
        // It defines `operator new`, so the linker must meet it before the C++ library.
        println!("cargo::rustc-link-lib=static:-bundle=mimalloc");
        CARRIED.into_iter().for_each(carry);
        // Relocating LLVM's tables at each start takes longer than checking a small file.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // This keeps LLVM's constructors side by side, so that a start touches few pages.
        println!("cargo::rustc-link-arg-bins=-Wl,-z,keep-text-section-prefix");
        Ok(())
    }
}

fn with_version(candidates: Vec<PathBuf>, flag: &str, major: u32) -> Option<PathBuf> {
    let prefix = format!("{major}.");
    candidates.into_iter().find(|program| answer(program, &[flag]).is_some_and(|it| it.starts_with(&prefix)))
}

/// Where the system has no archive of it, the binary still builds, but `scripts/release` refuses it.
fn carry(library: &str) {
    let archive = answer(Path::new("cc"), &[&format!("-print-file-name=lib{library}.a")]).map(PathBuf::from);
    match archive.as_ref().filter(|archive| archive.is_file()).and_then(|archive| archive.parent()) {
        Some(folder) => {
            println!("cargo::rustc-link-search=native={}", folder.display());
            println!("cargo::rustc-link-lib=static:-bundle={library}");
        }
        None => println!("cargo::rustc-link-lib=dylib={library}"),
    }
}
