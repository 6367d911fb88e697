//! Gives a regular file new content, so that a failure leaves the old.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::interrupt;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Data,
    Executable,
}

/// Calls `may_proceed` at the last moment at which the file is still untouched.
pub fn replace(path: &Path, bytes: &[u8], kind: Kind, may_proceed: impl Fn() -> Result<()>) -> Result<()> {
    fs::create_dir_all(folder_of(&behind_links(path)?))?;
    // Only now can a link at `absent/../link` be seen.
    let path = behind_links(path)?;
    interrupt::after(|_| replace_in_folder(&path, bytes, kind, may_proceed))
}

fn replace_in_folder(
    path: &Path,
    bytes: &[u8],
    kind: Kind,
    may_proceed: impl Fn() -> Result<()>,
) -> Result<()> {
    let existing = fs::metadata(path).ok();
    if let Some(existing) = &existing {
        ensure!(!existing.is_dir(), "it is a folder");
        ensure!(!existing.permissions().readonly(), "it is read-only");
    }
    let staged = stage(path, bytes, kind, existing.as_ref());
    let Some(existing) = existing else {
        let staged = staged?;
        may_proceed()?;
        staged.persist(path).map_err(io::Error::from)?;
        return Ok(());
    };
    // A rename is atomic, but it makes another file: one without the other links, and of our own.
    // Where that will not do, the staged copy stays until the end, and so outlives a crash.
    let _copy = match staged {
        Ok(staged) if existing.nlink() == 1 => {
            may_proceed()?;
            match staged.persist(path) {
                Ok(_) => return Ok(()),
                // The file is a mount point, as in a container.
                Err(refusal) if refusal.error.kind() == ErrorKind::ResourceBusy => Some(refusal.file),
                Err(refusal) => return Err(refusal.error.into()),
            }
        }
        Ok(staged) => Some(staged),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => None,
        Err(error) => return Err(error.into()),
    };
    let file = File::options().write(true).open(path)?;
    if permissions(&existing, kind) != existing.permissions() {
        file.set_permissions(permissions(&existing, kind))?;
    }
    may_proceed()?;
    Ok(overwrite(&file, bytes)?)
}

/// Unlike `canonicalize`, this also follows a link to a file that is yet to be made.
pub fn behind_links(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    bail!("it is a loop of symbolic links")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A complete file beside `path`, with the owner and permissions of the one that is there.
fn stage(path: &Path, bytes: &[u8], kind: Kind, existing: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let mode = match (existing, kind) {
        (Some(_), _) => 0o600,
        (None, Kind::Data) => 0o666,
        (None, Kind::Executable) => 0o777,
    };
    let mut staged = tempfile::Builder::new()
        .prefix(".nyllvm-")
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(folder_of(path))?;
    staged.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        let (file, owner) = (staged.as_file(), |file: &Metadata| (file.uid(), file.gid()));
        if owner(&file.metadata()?) != owner(existing) {
            fchown(file, Some(existing.uid()), Some(existing.gid()))?;
        }
        file.set_permissions(permissions(existing, kind))?;
    }
    Ok(staged)
}

/// Whoever could read the old file can run an executable that takes its place.
fn permissions(existing: &Metadata, kind: Kind) -> Permissions {
    let runnable = if kind == Kind::Executable { (existing.mode() & 0o444) >> 2 } else { 0 };
    Permissions::from_mode(existing.mode() | runnable)
}

/// The file grows first, so that a full disk is met while the old bytes are all there.
fn overwrite(file: &File, bytes: &[u8]) -> io::Result<()> {
    let old_length = file.metadata()?.len();
    let (within, beyond) = bytes.split_at(bytes.len().min(old_length as usize));
    if let Err(error) = file.write_all_at(beyond, old_length) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.write_all_at(within, 0)?;
    file.set_len(bytes.len() as u64)
}
