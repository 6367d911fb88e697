//! Links an object with Hakorune's runtime, through the system's C compiler.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, bail};

use crate::abi::ARCHIVE;
use crate::output;

const LINKERS: [&str; 3] = ["cc", "clang", "gcc"];

/// The runtime library in `folder`, or else in the places where Hakorune's own tools look.
pub fn find_runtime(folder: Option<&Path>) -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folders: Vec<PathBuf> = match folder.map(Path::to_owned).or_else(|| variable("NYASH_EMIT_EXE_NYRT")) {
        Some(folder) => vec![folder],
        None => {
            let roots = ["HAKO_ROOT", "NYASH_ROOT"].into_iter().filter_map(variable);
            let relative = ["target/release", "crates/nyash_kernel/target/release"].map(PathBuf::from);
            roots.map(|root| root.join("target/release")).chain(relative).collect()
        }
    };
    folders.iter().map(|folder| folder.join(ARCHIVE)).find(|archive| archive.is_file()).with_context(|| {
        let folders: Vec<_> = folders.iter().map(|folder| folder.display().to_string()).collect();
        format!(
            "there is no {ARCHIVE} in {}; build Hakorune's `nyash_kernel` crate and name its folder with --nyrt",
            folders.join(" or ")
        )
    })
}

pub struct Link<'a> {
    pub runtime: PathBuf,
    /// Further linker arguments, separated by white space.
    pub libs: &'a str,
    /// Whether to link at a fixed address, which starts sooner.
    pub is_fixed: bool,
    /// The externs that `libs` may supply.
    pub externs: BTreeSet<&'a str>,
}

impl Link<'_> {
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
                .arg("-Wl,--whole-archive")
                .arg(&self.runtime)
                .args(["-Wl,--no-whole-archive", "-ldl", "-lpthread", "-lm"])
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
