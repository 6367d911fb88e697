//! Every rule about writing a file.
//!
//! - A file is written whole or not at all, and its folder is made if need be.
//! - One that exists keeps its permissions, its owner and its links, hard or symbolic.
//! - One that has no write bit is refused.
//! - A device or a pipe is written to, and never replaced.
//! - No output takes the place of its input, and no repair that of a newer version.

mod replace;
#[cfg(test)]
mod tests;

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use crate::mir::Printable;
use replace::{Kind, replace};

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_as(Kind::Data, path, bytes)
}

pub fn write_executable(path: &Path, bytes: &[u8]) -> Result<()> {
    write_as(Kind::Executable, path, bytes)
}

fn write_as(kind: Kind, path: &Path, bytes: &[u8]) -> Result<()> {
    let written = if is_stream(path) {
        fs::write(path, bytes).map_err(Into::into)
    } else {
        replace(path, bytes, kind, || Ok(()))
    };
    written.with_context(|| format!("cannot write {}", shown(path)))
}

/// Replaces a file that was read as `old`, unless something else has written it since.
pub fn rewrite(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    ensure_rewritable(path)?;
    let is_unchanged = || {
        let stamp =
            || fs::metadata(path).ok().map(|file| (identity(&file), file.len(), file.modified().ok()));
        // Reading takes long enough for a writer to come in between.
        let before = stamp().context("it was removed after it had been read")?;
        ensure!(
            fs::read(path)? == old && stamp() == Some(before),
            "it was changed after it had been read, and the newer version is left as it is"
        );
        Ok(())
    };
    let written = is_unchanged().and_then(|()| replace(path, new, Kind::Data, is_unchanged));
    written.with_context(|| format!("cannot write {}", shown(path)))
}

/// Refuses what cannot hold a new version of its content. Ask before reading: a pipe may never open.
pub fn ensure_rewritable(path: &Path) -> Result<()> {
    ensure!(!is_stream(path), "cannot write back to {}: it is a pipe or a device, not a file", shown(path));
    Ok(())
}

/// Refuses an `output` that is the file `input`, under whatever name.
pub fn spare_input(input: &Path, output: &Path) -> Result<()> {
    let file = |path| fs::metadata(path).ok().filter(Metadata::is_file).as_ref().map(identity);
    let is_same =
        input == output && !is_stream(input) || file(input).is_some() && file(input) == file(output);
    ensure!(!is_same, "the output would replace the input, {}", shown(input));
    Ok(())
}

/// Whether `path` stands for standard output. If that is a file, opening it again would lose what it holds.
pub fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

/// Whether `path` is a device, a pipe or a socket.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}

fn shown(path: &Path) -> String {
    Printable(&path.to_string_lossy()).to_string()
}
