//! What tells one finding from another after a recompile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic};
use crate::engine::config::resolved;
use crate::mir::Name;
use crate::output::once_made;

/// Its order is that of a baseline's lines.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub file: Name,
    pub function: Option<Name>,
    pub code: &'static str,
    pub subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// Version 0.2 wrote none, and put the findings of imported files under the file that was checked.
    Any,
    Exactly(Option<Name>),
}

pub type Counts = BTreeMap<Key, usize>;

/// The file that was checked, and those that it imports, by `FileId`.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub checked: &'a Path,
    pub imported: &'a [&'a Path],
}

/// What a baseline calls those files.
pub struct Names {
    pub checked: Name,
    pub imported: Vec<Name>,
}

impl Key {
    pub fn is(&self, code: Code) -> bool {
        self.code == code.name()
    }
}

impl Names {
    /// Paths count from `folder`.
    pub fn new(files: Files<'_>, folder: &Path) -> Self {
        let name = |file: &Path| {
            let file = resolved(file);
            pathdiff::diff_paths(&file, folder).unwrap_or(file).to_string_lossy().into()
        };
        Self { checked: name(files.checked), imported: files.imported.iter().copied().map(name).collect() }
    }

    /// The line that we write for a finding, and the one that version 0.2 wrote.
    pub fn keys(&self, finding: &Diagnostic) -> [Key; 2] {
        let (function, code) = (&finding.place.function, finding.code.name());
        // That a source does not compile is its own finding, in whichever file the compiler gave up.
        let imported = function.as_ref().and(finding.file).and_then(|file| self.imported.get(file.index()));
        let key =
            |file: &Name, subject| Key { file: file.clone(), function: function.clone(), code, subject };
        [
            key(imported.unwrap_or(&self.checked), Subject::Exactly(finding.subject.clone())),
            key(&self.checked, Subject::Any),
        ]
    }

    /// Counts each finding under both of its keys.
    pub fn counts(&self, found: &[Diagnostic]) -> Counts {
        let mut counts = Counts::new();
        found
            .iter()
            .flat_map(|finding| self.keys(finding))
            .for_each(|key| *counts.entry(key).or_default() += 1);
        counts
    }
}

pub fn folder_of(baseline: &Path) -> PathBuf {
    let path = resolved(&once_made(baseline));
    path.parent().unwrap_or(&path).to_owned()
}

/// Makes sure that `counts` has at least `count` of a key.
pub fn raise(counts: &mut Counts, key: Key, count: usize) {
    let known = counts.entry(key).or_default();
    *known = count.max(*known);
}
