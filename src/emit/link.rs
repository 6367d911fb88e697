//! Links an object, with Hakorune's kernel if there is one, through the system's C compiler.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, bail, ensure};

use crate::abi::ARCHIVE;
use crate::analysis::{NewObject, Target};
use crate::lower::Program;
use crate::{output, runtime};

const LINKERS: [&str; 3] = ["cc", "clang", "gcc"];

/// What to do about a kernel that is missing.
pub const HOW_TO_GET_THE_KERNEL: &str =
    "build Hakorune's `nyash_kernel` crate and name its folder with --nyrt";

/// Hakorune's kernel: in the folder that the user names, or else if it is where Hakorune's own tools look.
pub fn find_kernel(folder: Option<&Path>) -> Result<Option<PathBuf>> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(folder) = folder.map(Path::to_owned).or_else(|| variable("NYASH_EMIT_EXE_NYRT")) {
        let archive = folder.join(ARCHIVE);
        ensure!(archive.is_file(), "there is no {ARCHIVE} in {}; {HOW_TO_GET_THE_KERNEL}", folder.display());
        return Ok(Some(archive));
    }
    let roots = ["HAKO_ROOT", "NYASH_ROOT"].into_iter().filter_map(variable);
    let roots = roots.chain(["", "crates/nyash_kernel"].map(PathBuf::from));
    Ok(roots.map(|root| root.join("target/release").join(ARCHIVE)).find(|archive| archive.is_file()))
}

/// The symbols and plugin classes that a program names, and that the kernel has but its stand-in lacks.
pub fn kernel_needs<'a>(program: &Program<'a>) -> BTreeSet<&'a str> {
    let targets = program.functions.iter().flat_map(|function| function.analysis().targets.iter());
    let need = |(_, target): (_, &'a Target)| {
        if let Target::Runtime { symbol, .. } = target {
            (!runtime::stands_in_for(symbol.name)).then_some(symbol.name)
        } else if let Target::Library { name, .. } = target {
            (name.starts_with("nyash.") && !runtime::stands_in_for(name)).then_some(name.as_str())
        } else if let Target::New(NewObject::Plugin(class)) = target {
            Some(class.as_str())
        } else {
            None
        }
    };
    targets.filter_map(need).collect()
}

pub struct Link<'a> {
    /// Without one, the object must have the stand-in.
    pub kernel: Option<PathBuf>,
    /// Further linker arguments, separated by white space.
    pub libs: &'a str,
    /// Whether to link at a fixed address, which starts sooner.
    pub is_fixed: bool,
    /// The externs that `libs` may supply.
    pub externs: BTreeSet<&'a str>,
}

impl Link<'_> {
    fn runtime_arguments(&self) -> Vec<OsString> {
        match &self.kernel {
            Some(archive) => {
                vec!["-Wl,--whole-archive".into(), archive.into(), "-Wl,--no-whole-archive".into()]
            }
            None => vec![format!("-Wl,--defsym=main={}", runtime::STAND_IN_MAIN).into()],
        }
    }

    /// Gives the bytes of the executable.
    pub fn run(&self, object: &[u8]) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let (object_file, linked) = (folder.path().join("program.o"), folder.path().join("program"));
        output::write(&object_file, object)?;
        // As in `make`, `$CC` may hold arguments too.
        let named = std::env::var("CC").ok().filter(|command| !command.trim().is_empty());
        for linker in named.as_deref().map_or(LINKERS.to_vec(), |command| vec![command]) {
            let mut words = linker.split_whitespace();
            let outcome = Command::new(words.next().unwrap_or_default())
                .args(words)
                .arg("-o")
                .args([&linked, &object_file])
                .args(self.is_fixed.then_some("-no-pie"))
                .args(self.runtime_arguments())
                .args(["-ldl", "-lpthread", "-lm"])
                // Most of the kernel is never reached, and relocating it would double the time to start.
                .arg("-Wl,--gc-sections")
                // Externs are weak, and a linker takes nothing from a library for a weak symbol unless told to.
                .arg("-Wl,--no-as-needed")
                .args(
                    self.externs
                        .iter()
                        .filter(|_| !self.libs.is_empty())
                        .map(|name| format!("-Wl,-u,{name}")),
                )
                .args(self.libs.split_whitespace())
                .output();
            match outcome {
                Err(error) if error.kind() == ErrorKind::NotFound && named.is_none() => continue,
                Err(error) => return Err(error).with_context(|| format!("cannot run `{linker}`")),
                Ok(done) if done.status.success() => {
                    return fs::read(&linked).with_context(|| format!("`{linker}` wrote nothing"));
                }
                Ok(done) => {
                    bail!("`{linker}` could not link:\n{}", String::from_utf8_lossy(&done.stderr).trim_end())
                }
            }
        }
        bail!("there is no linker: none of {} is on PATH, and $CC is not set", LINKERS.join(", "))
    }
}
