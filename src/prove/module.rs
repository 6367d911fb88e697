//! The module that functions are proved against.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use crate::analysis::{Analysis, Dispatch, ModuleIndex, Target};
use crate::mir::Function;

pub struct Module<'a> {
    /// In the order of the index.
    pub functions: Vec<&'a Analysis>,
    /// The same, if it has no errors.
    pub valid: Vec<Option<&'a Analysis>>,
    pub index: &'a ModuleIndex,
    pub is_source: bool,
    fingerprints: Vec<OnceLock<u64>>,
}

impl<'a> Module<'a> {
    /// Each function comes with whether it is free of errors.
    pub fn new(functions: impl IntoIterator<Item = (&'a Analysis, bool)>, index: &'a ModuleIndex) -> Self {
        let (functions, valid): (Vec<_>, Vec<_>) = functions
            .into_iter()
            .map(|(analysis, is_valid)| (analysis, is_valid.then_some(analysis)))
            .unzip();
        Self {
            fingerprints: vec![OnceLock::new(); functions.len()],
            functions,
            valid,
            index,
            is_source: false,
        }
    }

    /// Whether a compiled function's bools are integers only for want of types. Two files of MIR are taken as they are.
    pub(super) fn hides_bools(&self, compiled: &Function) -> bool {
        self.is_source && compiled.hides_bools
    }

    pub fn fingerprint(&self, position: usize) -> u64 {
        *self.fingerprints[position].get_or_init(|| self.functions[position].function.fingerprint())
    }

    /// The positions of the module's own methods that can get a call.
    pub fn methods(&self, dispatch: &Dispatch) -> impl Iterator<Item = usize> {
        dispatch.overrides.values().filter_map(|method| self.index.position(&method.callee.name))
    }

    /// The positions of the functions that a function may call, some more than once.
    pub fn called_by(&self, analysis: &Analysis) -> impl Iterator<Item = usize> {
        self.called(analysis, &mut FxHashSet::default()).into_iter()
    }

    /// The positions of all functions that these can lead to, the nearest first.
    pub fn reached_from(&self, roots: [&Analysis; 2]) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let mut reached: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> =
            roots.into_iter().flat_map(|root| self.called(root, &mut seen)).collect();
        let mut next = 0;
        while let Some(&position) = reached.get_index(next) {
            reached.extend(self.called(self.functions[position], &mut seen));
            next += 1;
        }
        reached.into_iter().collect()
    }

    /// Gives a dispatch's methods only the first time, since many calls can share one that has many.
    fn called(&self, analysis: &Analysis, seen: &mut FxHashSet<*const Dispatch>) -> Vec<usize> {
        let mut called = Vec::new();
        for (_, target) in analysis.targets.iter() {
            if let Target::Function(callee) = target {
                called.extend(self.index.position(&callee.name));
            } else if let Target::Method { dispatch, .. } = target
                && seen.insert(Arc::as_ptr(dispatch))
            {
                called.extend(self.methods(dispatch));
            }
        }
        called
    }
}
