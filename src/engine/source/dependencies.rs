//! The files that a result was made from, and whether they are still as they were.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxBuildHasher;

use crate::engine::stamp::Stamp;
use crate::read::Source;

#[derive(Debug)]
pub struct Dependencies {
    files: BTreeMap<PathBuf, Seen>,
    /// None of them was read before this.
    since: SystemTime,
}

#[derive(Debug)]
struct Seen {
    /// Nothing if there was no such file.
    stamp: Option<Stamp>,
    /// Of its text. A program has none, and goes by its stamp alone.
    hash: Option<u64>,
    /// Whether any write from now on must change the stamp.
    is_settled: bool,
}

impl Dependencies {
    pub fn from_now() -> Self {
        Self { files: BTreeMap::new(), since: SystemTime::now() }
    }

    /// A file that holds text, or that is absent and must stay so.
    pub fn add(&mut self, path: &Path) {
        if !self.files.contains_key(path) {
            self.insert(path, |stamp| stamp.and_then(|_| hash_of(path)));
        }
    }

    /// A file that was read a moment ago, and held `text`.
    pub fn add_read(&mut self, path: &Path, text: &str) {
        self.insert(path, |_| Some(FxBuildHasher.hash_one(text)));
    }

    fn insert(&mut self, path: &Path, hash: impl FnOnce(Option<Stamp>) -> Option<u64>) {
        let stamp = Stamp::of(path);
        let is_settled = stamp.is_some_and(|stamp| stamp.was_settled(self.since));
        self.files.insert(path.to_owned(), Seen { stamp, hash: hash(stamp), is_settled });
    }

    /// A file that is too large to read.
    pub fn add_program(&mut self, path: &Path) {
        self.files.insert(path.to_owned(), Seen { stamp: Stamp::of(path), hash: None, is_settled: true });
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    /// Whether one of them has appeared, gone, or holds something else.
    pub fn have_changed(&self) -> bool {
        self.files.iter().any(|(path, seen)| match (Stamp::of(path), seen.hash) {
            (stamp, _) if stamp == seen.stamp && seen.is_settled => false,
            (Some(_), Some(hash)) => hash_of(path) != Some(hash),
            (stamp, hash) => stamp != seen.stamp || hash.is_some(),
        })
    }

    /// Whether one has been written, if only with what it held.
    pub fn were_touched(&self) -> bool {
        self.files.iter().any(|(path, seen)| Stamp::of(path) != seen.stamp)
    }
}

fn hash_of(path: &Path) -> Option<u64> {
    Some(FxBuildHasher.hash_one(Source::open(path).ok()?.text.as_str()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn text_goes_by_what_it_holds_and_a_program_by_its_stamp() {
        let folder = tempfile::tempdir().unwrap();
        let [text, absent, program, next] = ["a", "b", "c", "d"].map(|name| folder.path().join(name));
        [&text, &program, &next].iter().for_each(|path| fs::write(path, "1").unwrap());
        let mut dependencies = Dependencies::from_now();
        [&text, &absent].iter().for_each(|path| dependencies.add(path));
        dependencies.add_program(&program);
        for (holds, has_changed) in [("1", false), ("2", true), ("1", false)] {
            fs::write(&text, holds).unwrap();
            assert_eq!(dependencies.have_changed(), has_changed);
        }
        fs::write(&absent, "").unwrap();
        assert!(dependencies.have_changed());
        fs::remove_file(&absent).unwrap();
        assert!(!dependencies.have_changed());
        fs::rename(&next, &program).unwrap();
        assert!(dependencies.have_changed());
    }
}
