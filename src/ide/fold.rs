//! A function's lines, folded or not.

use rustc_hash::FxHashSet;

use super::cursor::locate;
use crate::analysis::{Analysis, Fold, Folded};
use crate::mir::{CompactLine, Function, Site, Span, ValueId};

/// A function's lines, folded or not, with the file's own ids.
pub struct Reading<'a> {
    function: &'a Function,
    fold: Option<Fold<'a>>,
    /// The instructions that a diagnostic is shown at.
    faulty: FxHashSet<Site>,
}

impl<'a> Reading<'a> {
    /// `marked` are the tokens that diagnostics speak of.
    pub fn new(analysis: &'a Analysis, is_folded: bool, marked: impl Iterator<Item = Span>) -> Self {
        let function = &*analysis.function;
        if !is_folded {
            return Self { function, fold: None, faulty: FxHashSet::default() };
        }
        let marked: FxHashSet<_> = marked.collect();
        let faulty = marked.iter().filter_map(|token| locate(function, token.start).1).collect();
        Self { function, fold: Some(Fold::new(analysis, |token| marked.contains(&token))), faulty }
    }

    pub fn shows(&self, site: Site) -> bool {
        self.fold.as_ref().is_none_or(|fold| fold.shows(site) || self.faulty.contains(&site))
    }

    pub fn line(&self, site: Site) -> CompactLine {
        self.fold.as_ref().map_or_else(|| self.function[site].compact(), |fold| fold.line(site))
    }

    /// What a value reads as where it is available.
    pub fn value(&self, value: ValueId) -> Folded<'a> {
        self.fold.as_ref().map_or(Folded::Value(value), |fold| fold.value(value))
    }
}
