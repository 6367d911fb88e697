//! Tries edits until none is left that keeps the fault.

use std::hash::BuildHasher;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Progress;
use super::draft::Edit;
use super::judge::{Judge, Step};

/// Names an edit wherever others have moved it: by what it changes, and by its number among those alike.
type Key = (u64, usize);

pub struct Search<'a> {
    judge: &'a Judge<'a>,
    /// Each smaller than the one before. It is never empty.
    pub history: Vec<Step>,
    /// Of the texts that have been compiled.
    digests: FxHashSet<u64>,
    report: &'a dyn Fn(Progress),
}

impl<'a> Search<'a> {
    pub fn new(judge: &'a Judge<'a>, first: Step, report: &'a dyn Fn(Progress)) -> Self {
        Self { judge, history: vec![first], digests: FxHashSet::default(), report }
    }

    pub fn best(&self) -> &Step {
        &self.history[self.history.len() - 1]
    }

    pub fn progress(&self) -> Progress {
        Progress { lines: self.best().draft.lines(), candidates: self.digests.len() }
    }

    /// An edit that has failed is not tried again until all others have been.
    pub fn exhaust(&mut self, edits: impl Fn(&Step) -> Vec<Edit>) -> Result<()> {
        loop {
            let (before, mut tried) = (self.history.len(), FxHashSet::default());
            while let Some(step) = self.first_good(edits(self.best()), &mut tried)? {
                self.history.push(step);
            }
            if self.history.len() == before {
                return Ok(());
            }
        }
    }

    /// Takes the first of the edits that keeps the fault, if any does.
    pub fn take_one(&mut self, edits: impl Iterator<Item = Edit>) -> Result<()> {
        let step = self.first_good(edits, &mut FxHashSet::default())?;
        self.history.extend(step);
        Ok(())
    }

    /// Drafts are compiled side by side, and the first in order counts.
    fn first_good(
        &mut self,
        edits: impl IntoIterator<Item = Edit>,
        tried: &mut FxHashSet<Key>,
    ) -> Result<Option<Step>> {
        let (judge, best, mut counts) =
            (self.judge, &self.history[self.history.len() - 1], FxHashMap::default());
        let mut edits = edits.into_iter().map(|edit| {
            let changes = edit.0.iter().map(|(span, new)| (&best.draft.text[span.range()], new));
            let digest = FxBuildHasher.hash_one(Vec::from_iter(changes));
            ((digest, *counts.entry(digest).and_modify(|count| *count += 1).or_default()), edit)
        });
        loop {
            let mut batch = Vec::new();
            while batch.len() < rayon::current_num_threads()
                && let Some((key, edit)) = edits.next()
            {
                if !tried.contains(&key)
                    && let Some(draft) = best.draft.edited(&edit).filter(|draft| draft.size < best.draft.size)
                    && let digest = FxBuildHasher.hash_one(&draft.text)
                    && !self.digests.contains(&digest)
                    && let Some(flaws) = judge.admit(&draft, best)?
                {
                    self.digests.insert(digest);
                    batch.push((key, draft, flaws));
                } else if batch.is_empty() {
                    tried.insert(key);
                }
            }
            if batch.is_empty() {
                return Ok(None);
            }
            (self.report)(Progress { lines: best.draft.lines(), candidates: self.digests.len() });
            let verdicts = batch.par_iter().map(|(_, draft, _)| judge.judge(draft, &best.fault));
            for (verdict, (key, draft, flaws)) in verdicts.collect::<Result<Vec<_>>>()?.into_iter().zip(batch)
            {
                match verdict {
                    Some(fault) => return Ok(Some(Step { draft, fault, flaws })),
                    None => tried.insert(key),
                };
            }
        }
    }
}
