//! Copies of the files that an interpreted run has named, so that compiled code can repeat it without harm.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::compare::{Difference, first_in_stream};
use super::interpret::{Changes, Originals};
use crate::abi::stand_in::replica_of;

pub struct Replicas<'a> {
    folder: TempDir,
    originals: &'a Originals,
}

impl<'a> Replicas<'a> {
    /// Each name is a link, so that two names of one file still share it.
    pub fn new(originals: &'a Originals) -> io::Result<Self> {
        let folder = tempfile::tempdir_in(std::path::absolute(std::env::temp_dir())?)?;
        let mut copies = BTreeMap::<PathBuf, PathBuf>::new();
        for (name, original) in originals.all() {
            let mut copy = folder.path().join(format!("file-{}", copies.len()));
            if let Some(known) = copies.get(&original.identity) {
                copy.clone_from(known);
            } else if original.exists {
                let mode = 0o400 * u32::from(original.is_readable) + 0o200 * u32::from(original.is_writable);
                match original.known_contents().filter(|_| !original.identity.is_dir()) {
                    Some(bytes) => {
                        fs::write(&copy, bytes)?;
                        fs::set_permissions(&copy, Permissions::from_mode(mode))?;
                    }
                    // A folder can be opened, and not read.
                    None => fs::create_dir(&copy)?,
                }
            } else if !original.is_writable {
                copy.push("in-no-folder");
            }
            symlink(&copy, replica_of(&name, folder.path()))?;
            copies.insert(original.identity.clone(), copy);
        }
        Ok(Self { folder, originals })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The first file that compiled code has left otherwise than the interpreter, whose `changes` these are.
    pub fn difference(&self, changes: &Changes) -> Option<Difference> {
        self.originals.all().into_iter().find_map(|(name, original)| {
            let change = changes.get(&original.identity);
            let kept = original.known_contents().filter(|_| change.is_none_or(|change| !change.replaces));
            let expected = [kept.unwrap_or_default(), change.map_or(&[], |change| &change.bytes)].concat();
            let found = fs::read(replica_of(&name, self.folder())).unwrap_or_default();
            first_in_stream(&format!("the file {name:?}"), &expected, &found)
        })
    }
}
