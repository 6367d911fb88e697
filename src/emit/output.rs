//! Writes files so that a reader sees the old content or the new, never a part.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use tempfile::NamedTempFile;

/// Creates the folder if need be. A file that is replaced keeps its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let existing = fs::metadata(path).ok();
        // A device or a pipe, such as /dev/null, must be written to and never replaced.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fs::write(path, bytes);
        }
        let (mut file, destination) = stage(path)?;
        file.write_all(bytes)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.persist(destination)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A temporary file that can be renamed over `path`, and the real path behind any symbolic link.
pub(super) fn stage(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder =
        destination.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let file = tempfile::Builder::new()
        .prefix(".nyllvm-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    Ok((file, destination))
}
