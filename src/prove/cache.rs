//! Verdicts that have been reached, by all that they depend on.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::Verdict;
use crate::sync::lock;

/// With this many, the older half goes.
const MOST_VERDICTS: usize = 200_000;

/// It may serve any number of programs, and of their versions.
#[derive(Debug, Default)]
pub struct Cache {
    /// The older and the newer half.
    halves: Mutex<[FxHashMap<u64, Verdict>; 2]>,
}

impl Cache {
    pub(super) fn get(&self, key: u64) -> Option<Verdict> {
        lock(&self.halves).iter().find_map(|half| half.get(&key)).cloned()
    }

    pub(super) fn insert(&self, key: u64, verdict: Verdict) {
        let mut halves = lock(&self.halves);
        if halves[1].len() == MOST_VERDICTS / 2 {
            halves[0] = std::mem::take(&mut halves[1]);
        }
        halves[1].insert(key, verdict);
    }
}
