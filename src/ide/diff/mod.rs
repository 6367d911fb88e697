//! What changed between two runs of a compiler.
//!
//! Ids, the order of functions, blocks, PHIs and their inputs, copies and repeated constants are no difference.

mod lines;
mod listing;
mod pairing;
#[cfg(test)]
mod tests;
mod text;

use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use similar::{Algorithm, ChangeTag, capture_diff_slices_deadline};

use crate::analysis::Analysis;
use crate::engine::{CheckedModule, FunctionEntry, Standard, Verdict};
use crate::mir::Name;
use crate::prove::Cache;

/// After this long on one function its diff is still true, but may not be the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Changed,
    Added,
    Removed,
}

pub struct FunctionDiff {
    pub name: Name,
    pub change: Change,
    /// Whether the two versions mean the same, if that has been asked.
    pub verdict: Option<Verdict>,
    /// A call that shows that they do not.
    witness: Option<String>,
    /// All the lines of both versions.
    lines: Vec<(ChangeTag, String)>,
}

pub struct Diff {
    /// Those that differ, in the order of the newer version. The removed ones come last.
    pub functions: Vec<FunctionDiff>,
    /// The static tables that both versions have, with other values.
    pub tables: Vec<Name>,
}

impl Diff {
    /// `function` narrows it to those that the user means.
    pub fn new(before: &CheckedModule, after: &CheckedModule, function: Option<&str>) -> Result<Self> {
        let only = function.map(|wanted| {
            let names = |module: &CheckedModule| -> Result<FxHashSet<_>> {
                let positions = module.index.positions_named_by_user(wanted)?;
                Ok(positions.iter().map(|&position| name_of(&module.functions[position]).clone()).collect())
            };
            match (names(after), names(before)) {
                (Ok(new), Ok(old)) if wanted.contains(['*', '?', '[']) => Ok(&new | &old),
                (Ok(names), _) | (_, Ok(names)) => Ok(names),
                (error, _) => error,
            }
        });
        let only = only.transpose()?;
        let is_wanted =
            |entry: &&FunctionEntry| only.as_ref().is_none_or(|names| names.contains(name_of(entry)));
        // Of several functions with one name, the first goes with the first.
        let mut unmatched: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (position, entry) in
            before.functions.iter().enumerate().rev().filter(|(_, entry)| is_wanted(entry))
        {
            unmatched.entry(name_of(entry)).or_default().push((position, entry));
        }
        let mut partner = |entry| unmatched.get_mut(name_of(entry))?.pop().map(|(_, old)| analysis_of(old));
        let mut pairs: Vec<_> = after
            .functions
            .iter()
            .filter(is_wanted)
            .map(|entry| (partner(entry), Some(analysis_of(entry))))
            .collect();
        let mut removed: Vec<_> = unmatched.into_values().flatten().collect();
        removed.sort_unstable_by_key(|&(position, _)| position);
        pairs.extend(removed.into_iter().map(|(_, entry)| (Some(analysis_of(entry)), None)));

        let (old_tables, new_tables) = (&before.root.declarations.tables, &after.root.declarations.tables);
        let tables = new_tables
            .iter()
            .filter(|&(name, new)| only.is_none() && old_tables.get(name).is_some_and(|old| old != new));
        Ok(Self {
            functions: pairs.into_par_iter().filter_map(|(old, new)| FunctionDiff::new(old, new)).collect(),
            tables: tables.map(|(name, _)| name.clone()).collect(),
        })
    }

    /// Judges each changed function against its older version. Those that mean the same go last.
    pub fn prove(
        &mut self,
        [before, after]: [&CheckedModule; 2],
        cache: &Cache,
        is_wanted: &(dyn Fn() -> bool + Sync),
    ) {
        let changed = self.functions.iter_mut().filter(|function| function.change == Change::Changed);
        let mut changed: FxHashMap<_, _> =
            changed.rev().map(|function| (function.name.clone(), function)).collect();
        let mut standard = Standard::of_module(before, "the older version");
        standard.retain(|name| changed.contains_key(name));
        for judged in standard.validate(after, "", cache, is_wanted).unwrap_or_default() {
            if let Some(function) = changed.get_mut(&judged.function) {
                function.verdict = Some(judged.verdict);
                function.witness = judged.witness.and(judged.reason);
            }
        }
        self.functions.sort_by_key(|function| function.verdict == Some(Verdict::Proved));
    }

    /// Whether the diff would be empty. Only a function whose instructions differ is compared, and only one need be.
    pub fn is_none(before: &CheckedModule, after: &CheckedModule) -> bool {
        let is_kept = |new: &FunctionEntry| {
            before.function_named(name_of(new)).is_some_and(|old| {
                old.unit.key() == new.unit.key()
                    || FunctionDiff::new(Some(analysis_of(old)), Some(analysis_of(new))).is_none()
            })
        };
        before.root.declarations == after.root.declarations
            && before.functions.len() == after.functions.len()
            && after.functions.par_iter().all(is_kept)
    }

    pub fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.tables.is_empty()
    }
}

impl FunctionDiff {
    fn new(old: Option<&Analysis>, new: Option<&Analysis>) -> Option<Self> {
        let name = new.or(old)?.function.name.node.clone();
        let (change, [old, new]) = match (old, new) {
            (Some(old), Some(new)) => (Change::Changed, lines::aligned(old, new, Instant::now() + PATIENCE)),
            (Some(old), None) => (Change::Removed, [lines::alone(old), Vec::new()]),
            (None, new) => (Change::Added, [Vec::new(), lines::alone(new?)]),
        };
        if old == new {
            return None;
        }
        let runs =
            capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + PATIENCE));
        let changes = runs.iter().flat_map(|run| run.iter_changes(&old, &new));
        Some(Self {
            name,
            change,
            verdict: None,
            witness: None,
            lines: changes.map(|change| (change.tag(), change.value())).collect(),
        })
    }
}

fn name_of(entry: &FunctionEntry) -> &Name {
    &entry.function().name.node
}

fn analysis_of(entry: &FunctionEntry) -> &Analysis {
    &entry.unit.written.analysis
}
