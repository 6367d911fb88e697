//! The one way to a file's content. It knows what the run has read, and lets nothing take its place.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use super::replace::{Kind, behind_links, replace};
use super::streams::is_stream;
use crate::mir::Printable;

#[derive(Default)]
pub struct Guard {
    inputs: Vec<PathBuf>,
}

impl Guard {
    pub fn sparing(mut self, inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.inputs.extend(inputs.into_iter().map(Into::into));
        self
    }

    /// Refuses a `path` that is an input, under whatever name. Every write asks; ask sooner to spare the work.
    pub fn permit(&self, path: &Path) -> Result<()> {
        let Some(file) = identity(&once_made(path)) else { return Ok(()) };
        match self.inputs.iter().find(|input| identity(input) == Some(file)) {
            Some(input) => bail!("the output would replace the input, {}", shown(input)),
            None => Ok(()),
        }
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write_as(Kind::Data, path, bytes)
    }

    pub fn write_executable(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write_as(Kind::Executable, path, bytes)
    }

    pub fn append(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.permit(path)?;
        let written =
            File::options().create(true).append(true).open(path).and_then(|mut file| file.write_all(bytes));
        written.with_context(|| format!("cannot write {}", shown(path)))
    }

    fn write_as(&self, kind: Kind, path: &Path, bytes: &[u8]) -> Result<()> {
        self.permit(path)?;
        let written = if is_stream(&once_made(path)) {
            fs::write(path, bytes).map_err(Into::into)
        } else {
            replace(path, bytes, kind, || self.permit(path))
        };
        written.with_context(|| format!("cannot write {}", shown(path)))
    }
}

/// For a folder of our own, in which no input lies.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Guard::default().write(path, bytes)
}

/// The one write to an input: replaces a file that was read as `old`, unless something else has written it since.
pub fn rewrite(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    ensure_rewritable(path)?;
    let is_unchanged = || {
        let stamp =
            || fs::metadata(path).ok().map(|file| (file.dev(), file.ino(), file.len(), file.modified().ok()));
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

/// Where `path` leads if its missing folders are made. Until then, the system sees nothing at `absent/../file`.
pub fn once_made(path: &Path) -> PathBuf {
    let path = behind_links(path).unwrap_or_else(|_| path.to_owned());
    if !path.components().any(|part| part == Component::ParentDir) {
        return path;
    }
    let mut place = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && place.file_name().is_some() && place.symlink_metadata().is_err() {
            place.pop();
        } else {
            place.push(part);
        }
    }
    place
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    let found = fs::metadata(path).ok()?;
    found.is_file().then(|| (found.dev(), found.ino()))
}

fn shown(path: &Path) -> String {
    Printable(&path.to_string_lossy()).to_string()
}
