//! What was shown of each function, over all the files of a run.

use std::collections::hash_map::Entry;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::engine::Verdict;

/// One entry of the JSON report's `validation`.
#[derive(Clone, Serialize)]
pub struct Row {
    pub file: String,
    pub function: String,
    pub verdict: Verdict,
    pub reason: Option<String>,
    /// Of a source, which others may import too.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

#[derive(Default)]
pub struct Verdicts {
    pub rows: Vec<Row>,
    positions: FxHashMap<(PathBuf, String), usize>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub proved: usize,
    pub differs: usize,
    pub unknown: usize,
}

impl Verdicts {
    /// A function that is compiled into several programs is proved only if it is in all of them.
    pub fn add(&mut self, row: Row) {
        match row.path.clone().map(|path| self.positions.entry((path, row.function.clone()))) {
            Some(Entry::Occupied(known))
                if gravity(row.verdict) > gravity(self.rows[*known.get()].verdict) =>
            {
                self.rows[*known.get()] = row
            }
            Some(Entry::Occupied(_)) => {}
            Some(Entry::Vacant(place)) => {
                place.insert(self.rows.len());
                self.rows.push(row);
            }
            None => self.rows.push(row),
        }
    }

    pub fn has(&self, function: &(PathBuf, String)) -> bool {
        self.positions.contains_key(function)
    }

    pub fn counts(&self) -> Counts {
        let count = |verdict| self.rows.iter().filter(|row| row.verdict == verdict).count();
        Counts {
            proved: count(Verdict::Proved),
            differs: count(Verdict::Differs),
            unknown: count(Verdict::Unknown),
        }
    }
}

fn gravity(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Proved => 0,
        Verdict::Unknown => 1,
        Verdict::Differs => 2,
    }
}
