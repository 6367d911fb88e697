//! The folder for files that an editor is to open. It is made on first use, and goes when the server does.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context as _, Result};
use tempfile::TempDir;

use crate::sync::lock;

#[derive(Default)]
pub struct Scratch(Mutex<Option<TempDir>>);

impl Scratch {
    /// The place for a file. The same `key` always gets the same folder.
    pub fn path(&self, key: impl Hash, name: &str) -> Result<PathBuf> {
        let mut folder = lock(&self.0);
        let folder = match &mut *folder {
            Some(folder) => folder,
            none => none.insert(TempDir::with_prefix("nyllvm-").context("cannot make a temporary folder")?),
        };
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        Ok(folder.path().join(format!("{:016x}", hasher.finish())).join(name))
    }

    pub fn exists(&self) -> bool {
        lock(&self.0).is_some()
    }

    pub fn remove(&self) {
        lock(&self.0).take();
    }
}
