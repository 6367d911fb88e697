//! A baseline as it was recorded, and which of today's findings it knows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::key::{Counts, Files, Key, Names, folder_of};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    /// The folder of the baseline's file. Paths count from there.
    pub(super) folder: PathBuf,
    pub(super) counts: Counts,
    /// What people have written above a line, or with `None` apart from any.
    pub(super) comments: BTreeMap<Option<Key>, Vec<String>>,
}

impl Baseline {
    /// One with no findings, to be kept at `path`.
    pub fn new(path: &Path) -> Self {
        Self { folder: folder_of(path), counts: Counts::new(), comments: BTreeMap::new() }
    }

    /// How many findings it holds.
    pub fn total(&self) -> usize {
        self.counts.values().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// Takes the known findings out of `found`, and gives them.
    ///
    /// Where there are more of a kind than are known there is no telling which are new, so all stay.
    pub fn take_known(&self, files: Files<'_>, found: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
        if found.is_empty() {
            return Vec::new();
        }
        let names = Names::new(files, &self.folder);
        let today = names.counts(found);
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for finding in found.drain(..) {
            let lines = names.keys(&finding).map(|key| Some((*self.counts.get(&key)?, today[&key])));
            let lines = lines.into_iter().flatten();
            if lines.clone().any(|(known, today)| today <= known) {
                old.push(finding);
            } else if let Some((known, today)) = lines.min() {
                new.push(
                    finding
                        .note(format!("the baseline knows {known} of these here, and there are now {today}")),
                );
            } else {
                new.push(finding);
            }
        }
        *found = new;
        old
    }
}
