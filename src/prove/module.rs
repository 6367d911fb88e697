//! The module that functions are proved against.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::analysis::{Analysis, ModuleIndex, Target};
use crate::mir::{Function, Site};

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

    /// The positions of the functions that a function may call, some more than once.
    pub fn called_by(&self, analysis: &Analysis) -> impl Iterator<Item = usize> {
        self.called(analysis.targets.iter())
    }

    /// The same, for some of its calls.
    pub fn called<'t>(
        &self,
        targets: impl Iterator<Item = (Site, &'t Target)>,
    ) -> impl Iterator<Item = usize> {
        let mut seen = FxHashSet::default();
        let signatures = targets.flat_map(move |(_, target)| {
            let function = if let Target::Function(callee) = target { Some(callee) } else { None };
            let dispatch = if let Target::Method { dispatch, .. } = target { Some(dispatch) } else { None };
            let unseen = dispatch.filter(|dispatch| seen.insert(std::sync::Arc::as_ptr(dispatch)));
            let methods = unseen.map(|dispatch| dispatch.overrides.values().map(|method| &method.callee));
            function.into_iter().chain(methods.into_iter().flatten())
        });
        signatures.filter_map(|callee| self.index.position(&callee.name))
    }

    /// The positions of all functions that these can lead to, the nearest first.
    pub fn reached_from(&self, roots: [&Analysis; 2]) -> Vec<usize> {
        let mut reached: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> =
            roots.into_iter().flat_map(|root| self.called_by(root)).collect();
        let mut next = 0;
        while let Some(&position) = reached.get_index(next) {
            reached.extend(self.called_by(self.functions[position]));
            next += 1;
        }
        reached.into_iter().collect()
    }
}
