//! What files hold, and what they held before they were last rewritten.

use std::path::{Path, PathBuf};

use ropey::Rope;
use rustc_hash::FxHashMap;

use crate::server::positions::is_same_text;

/// Files that nobody has opened are remembered only while all together take less than this.
const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Versions {
    /// The current text, then the one before it.
    by_real_path: FxHashMap<PathBuf, (Rope, Option<Rope>)>,
    bytes: usize,
}

impl Versions {
    pub fn current(&self, real_path: &Path) -> Option<&Rope> {
        self.by_real_path.get(real_path).map(|(current, _)| current)
    }

    /// The latest text of a file that is not `text`.
    pub fn before(&self, real_path: &Path, text: &Rope) -> Option<&Rope> {
        let (current, previous) = self.by_real_path.get(real_path)?;
        if is_same_text(current, text) { previous.as_ref() } else { Some(current) }
    }

    /// A file that `is_in_use` is remembered whatever its size.
    pub fn note(&mut self, real_path: &Path, text: Rope, is_in_use: bool) {
        if self.current(real_path) == Some(&text) || text.len_bytes() == 0 {
            return;
        }
        let previous = self.forget(real_path);
        let bytes = self.bytes + text.len_bytes() + previous.as_ref().map_or(0, Rope::len_bytes);
        if is_in_use || bytes <= MAX_BYTES {
            self.bytes = bytes;
            self.by_real_path.insert(real_path.to_owned(), (text, previous));
        }
    }

    /// Takes in that `text` only spells the current version otherwise, so that the previous one stays.
    pub fn respell(&mut self, real_path: &Path, text: Rope) {
        match self.by_real_path.get_mut(real_path) {
            Some((current, _)) => {
                self.bytes = self.bytes + text.len_bytes() - current.len_bytes();
                *current = text;
            }
            None => self.note(real_path, text, true),
        }
    }

    /// Takes in that a file is no longer in use.
    pub fn release(&mut self, real_path: &Path) {
        if self.bytes > MAX_BYTES {
            self.forget(real_path);
        }
    }

    fn forget(&mut self, real_path: &Path) -> Option<Rope> {
        let (current, previous) = self.by_real_path.remove(real_path)?;
        self.bytes -= current.len_bytes() + previous.as_ref().map_or(0, Rope::len_bytes);
        Some(current)
    }
}
