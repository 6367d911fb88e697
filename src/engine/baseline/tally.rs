//! Today's findings, and what they make of a baseline. A line goes only if the check could have found it again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::key::{Counts, Files, Key, Names, Subject, folder_of, raise};
use super::known::Baseline;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Name;

pub struct Tally {
    folder: PathBuf,
    shown: Counts,
    /// Hints, and what is allowed. They are not recorded, and neither have they gone.
    hidden: Counts,
    looked_at: BTreeMap<Name, Looked>,
}

/// How far the check of a file got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// It did not parse or compile.
    #[default]
    Unread,
    Checked,
    /// Its functions were also compared with a reference.
    Validated,
}

#[derive(Clone, Copy, Default)]
struct Looked {
    /// The file's own check. Without one, it was only imported.
    itself: Option<Extent>,
    /// That, or the check of a file that imports it.
    functions: Extent,
}

impl Tally {
    /// For the baseline at `path`.
    pub fn new(path: &Path) -> Self {
        let (shown, hidden, looked_at) = Default::default();
        Self { folder: folder_of(path), shown, hidden, looked_at }
    }

    pub fn record(&mut self, files: Files<'_>, extent: Extent, shown: &[Diagnostic], hidden: &[Diagnostic]) {
        let names = Names::new(files, &self.folder);
        // Many sources may import one file, and each finds its faults again.
        for (counts, found) in [(&mut self.shown, shown), (&mut self.hidden, hidden)] {
            names.counts(found).into_iter().for_each(|(key, count)| raise(counts, key, count));
        }
        self.looked_at.entry(names.checked.clone()).or_default().itself = Some(extent);
        for name in names.imported.into_iter().chain([names.checked]) {
            let looked = self.looked_at.entry(name).or_default();
            looked.functions = looked.functions.max(extent);
        }
    }

    /// What is to take the place of `older`.
    pub fn baseline(&self, older: &Baseline) -> Baseline {
        let mut counts = self.shown.clone();
        counts.retain(|key, _| key.subject != Subject::Any);
        for (key, &count) in &older.counts {
            let kept = if self.speaks_of(key) { count.min(count_of(&self.hidden, key)) } else { count };
            if kept > 0 {
                raise(&mut counts, key.clone(), kept);
            }
        }
        Baseline { folder: self.folder.clone(), comments: older.comments_for(&counts), counts }
    }

    /// What `older` has, and was looked for in vain.
    pub fn gone_from(&self, older: &Baseline) -> Baseline {
        let gone = older.counts.iter().filter(|(key, _)| self.speaks_of(key)).filter_map(|(key, &count)| {
            let left = count_of(&self.shown, key) + count_of(&self.hidden, key);
            (left < count).then(|| (key.clone(), count - left))
        });
        Baseline { folder: self.folder.clone(), counts: gone.collect(), comments: BTreeMap::new() }
    }

    /// How many of today's findings `older` knows without their subjects, so that it would take others for them.
    pub fn known_loosely_by(&self, older: &Baseline) -> usize {
        let loose = older.counts.iter().filter(|(key, _)| key.subject == Subject::Any);
        loose.map(|(key, &count)| count.min(count_of(&self.shown, key))).sum()
    }

    fn speaks_of(&self, key: &Key) -> bool {
        let Some(looked) = self.looked_at.get(&key.file) else {
            return !self.folder.join(&*key.file).exists();
        };
        let is_verdict = VERDICTS.into_iter().any(|code| key.is(code));
        let needed = if is_verdict { Extent::Validated } else { Extent::Checked };
        match (&key.function, &key.subject) {
            (None, _) if UNREAD.into_iter().any(|code| key.is(code)) => looked.itself.is_some(),
            (None, _) | (Some(_), Subject::Any) => looked.itself >= Some(needed),
            (Some(_), Subject::Exactly(_)) => looked.functions >= needed,
        }
    }
}

const VERDICTS: [Code; 3] = [Code::Miscompiled, Code::NotProved, Code::MissingFunction];

/// The findings that leave a file `Unread`.
const UNREAD: [Code; 5] =
    [Code::JsonSyntax, Code::SourceSyntax, Code::ImportFailed, Code::CompileFailed, Code::CompilerCrashed];

fn count_of(counts: &Counts, key: &Key) -> usize {
    counts.get(key).copied().unwrap_or(0)
}
