//! Takes a function through the repairs, and checks it again after each kind.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Synthesized};
use super::plan::{Planner, Proposal, Propose};
use super::termination::Stuck;
use super::{Policy, Repair, Repaired, edit, ordering, phi_inputs, phi_labels, ssa, terminators};
use crate::analysis::{Analysis, ModuleIndex};
use crate::check::Checked;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Op, Span, ValueId};

/// Whether a repair looks at the faults of one block together, or at those of one PHI.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Block,
    Phi,
}

/// The local repairs. Each may uncover a fault for a later one. What they leave is for [`ssa`].
pub const STAGES: &[(Code, Scope, Propose)] = &[
    (Code::AfterTerminator, Scope::Block, terminators::followed_by_code),
    (Code::MissingTerminator, Scope::Block, terminators::missing),
    (Code::PhiInEntry, Scope::Block, phi_inputs::in_entry),
    (Code::PhiNotFirst, Scope::Block, ordering::late_phis),
    (Code::PhiIncomingNotDominated, Scope::Phi, phi_labels::crossed),
    (Code::PhiNotPredecessor, Scope::Phi, phi_labels::stale),
    (Code::PhiDuplicateIncoming, Scope::Phi, phi_labels::duplicate),
    (Code::PhiEmpty, Scope::Phi, phi_inputs::missing),
    (Code::PhiMissingIncoming, Scope::Phi, phi_inputs::missing),
    (Code::UseBeforeDef, Scope::Block, ordering::late_definitions),
];

/// A handful of rounds mend any function. This only makes sure that a mistake cannot become a hang.
const MAX_ROUNDS: usize = 16;

pub struct Session<'a> {
    written: &'a Checked,
    index: &'a ModuleIndex,
    checked: Checked,
    repairs: Vec<Repair>,
    synthesized: Vec<Synthesized>,
    originals: FxHashMap<ValueId, ValueId>,
    /// The faults whose repair would have made an endless loop.
    refused: FxHashSet<(Code, Span)>,
}

impl<'a> Session<'a> {
    pub fn new(written: &'a Checked, index: &'a ModuleIndex) -> Self {
        let checked = Checked::new(Analysis::new(Arc::clone(&written.analysis.function), index));
        Self {
            written,
            index,
            checked,
            repairs: Vec::new(),
            synthesized: Vec::new(),
            originals: FxHashMap::default(),
            refused: FxHashSet::default(),
        }
    }

    pub fn repair_all(&mut self, policy: Policy) {
        if blocker(&self.checked).is_some() {
            return;
        }
        for round in 0..MAX_ROUNDS {
            let made = self.progress();
            if policy != Policy::Prepass {
                STAGES
                    .iter()
                    .for_each(|&(code, scope, propose)| self.run_stage(code, scope, propose, policy));
            }
            // Rebuilding SSA is the last resort, so it waits until nothing else helps, or helps too slowly.
            if (self.progress() == made || round >= MAX_ROUNDS / 2) && policy != Policy::Safe {
                self.rebuild(policy);
            }
            if self.progress() == made {
                return;
            }
        }
    }

    /// A refusal is progress too: the next round makes the other repairs without it.
    fn progress(&self) -> usize {
        self.repairs.len() + self.refused.len()
    }

    fn run_stage(&mut self, code: Code, scope: Scope, propose: Propose, policy: Policy) {
        let mut faults: Vec<_> = self.checked.diagnostics.iter().filter(|fault| fault.code == code).collect();
        if faults.is_empty() {
            return;
        }
        let group = |fault: &Diagnostic| {
            let site = fault.place.site;
            (fault.place.block, site.map(|site| site.block), site.filter(|_| scope == Scope::Phi))
        };
        faults.sort_by_key(|fault| (fault.place.block, fault.place.site));
        let planner = Planner::new(&self.checked.analysis, false);
        let mut chosen = Vec::new();
        for faults in faults.chunk_by(|a, b| group(a) == group(b)) {
            for (&fault, choices) in faults.iter().zip(propose(&planner, faults)) {
                let preferred =
                    choices.into_iter().next().filter(|first| first.is_safe || policy == Policy::All);
                chosen.extend(preferred.map(|proposal| (fault.clone(), proposal)));
            }
        }
        self.apply(chosen);
    }

    /// Makes the chosen repairs, but for guesses that would leave a loop unable to end.
    fn apply(&mut self, mut chosen: Vec<(Diagnostic, Proposal)>) {
        chosen.retain(|(fault, _)| !self.refused.contains(&key(fault)));
        if chosen.is_empty() {
            return;
        }
        let mut draft = self.draft();
        edit::apply(&mut draft, chosen.iter().flat_map(|(_, proposal)| proposal.edits.iter().cloned()));
        let guesses = chosen.iter().filter(|(_, proposal)| !proposal.is_safe).map(|(fault, _)| fault);
        if self.adopt(draft, guesses.collect()) {
            let repair = |(fault, proposal): (_, Proposal)| Repair { fault, assumption: proposal.assumption };
            self.repairs.extend(chosen.into_iter().map(repair));
        }
    }

    fn rebuild(&mut self, policy: Policy) {
        let mut variables: Vec<_> = self.checked.diagnostics.iter().filter_map(ssa::variable_of).collect();
        variables.sort_unstable();
        variables.dedup();
        let refused = self.checked.diagnostics.iter().filter(|fault| self.refused.contains(&key(fault)));
        let refused: FxHashSet<_> = refused.filter_map(ssa::variable_of).collect();
        variables.retain(|variable| !refused.contains(variable));
        if policy == Policy::Prepass && !variables.is_empty() {
            let outcomes = ssa::rebuild(&mut self.draft(), &variables);
            variables.retain(|variable| outcomes[variable].zeros.is_empty());
        }
        // Once every value has one definition, a late one may be free to move, and need no zero.
        let is_redefined = |&variable: &ValueId| self.checked.analysis.defs.is_redefined(variable);
        if variables.iter().any(is_redefined) {
            variables.retain(is_redefined);
        }
        if variables.is_empty() {
            return;
        }
        let mut draft = self.draft();
        let outcomes = ssa::rebuild(&mut draft, &variables);
        let repairs = self.checked.diagnostics.iter().filter_map(|fault| {
            let outcome = outcomes.get(&ssa::variable_of(fault)?)?;
            Some(Repair { fault: fault.clone(), assumption: outcome.assumption() })
        });
        let repairs: Vec<_> = repairs.collect();
        if self.adopt(draft, repairs.iter().map(|repair| &repair.fault).collect()) {
            self.repairs.extend(repairs);
        }
    }

    fn draft(&self) -> Draft {
        Draft::continuing(&self.checked.analysis.function, &self.written.analysis.function)
    }

    /// Goes on from `draft`, unless one of the `guesses` in it has to be refused.
    fn adopt(&mut self, mut draft: Draft, guesses: Vec<&Diagnostic>) -> bool {
        let before = &self.checked.analysis.function;
        draft.finish(before);
        let former_names = draft.former_names();
        let analysis = Analysis::new(Arc::new(draft.function), self.index);
        if !guesses.is_empty() {
            let stuck = Stuck::in_function(&analysis, &former_names);
            let known = self.refused.len();
            self.refused.extend(guesses.into_iter().filter(|fault| stuck.blames(before, fault)).map(key));
            if self.refused.len() > known {
                return false;
            }
        }
        self.synthesized.extend(draft.synthesized);
        for (new, old) in draft.renamed {
            self.originals.insert(new, self.originals.get(&old).copied().unwrap_or(old));
        }
        self.checked = Checked::new(analysis);
        true
    }

    pub fn finish(self) -> Repaired {
        let Self { written, checked, mut repairs, synthesized, originals, refused, .. } = self;
        // Sites in a function that has been changed mean nothing in the one that the user sees.
        let places: FxHashMap<_, _> =
            written.diagnostics.iter().map(|fault| (key(fault), &fault.place)).collect();
        let as_written = |fault: &mut Diagnostic| match places.get(&key(fault)) {
            Some(&place) => fault.place = place.clone(),
            None => fault.place.site = None,
        };
        repairs.iter_mut().for_each(|repair| as_written(&mut repair.fault));

        let is_about_new_block =
            |found: &Diagnostic| found.code == Code::UnreachableBlock && !places.contains_key(&key(found));
        let mut diagnostics: Vec<_> =
            checked.diagnostics.iter().filter(|found| !is_about_new_block(found)).cloned().collect();
        diagnostics.iter_mut().for_each(as_written);
        for fault in diagnostics.iter_mut().filter(|fault| refused.contains(&key(fault))) {
            *fault = fault.clone().note("it was not repaired, since the loop would then have no way to end");
        }
        let first_error = || diagnostics.iter().find(|fault| fault.is_error()).cloned();
        let blocker = blocker(written).or_else(first_error);

        let accounted: FxHashSet<_> =
            repairs.iter().map(|repair| &repair.fault).chain(&diagnostics).map(key).collect();
        let vanished =
            written.diagnostics.iter().filter(|fault| fault.is_error() && !accounted.contains(&key(fault)));
        let assumption = || "mending another fault mended this one".to_owned();
        repairs.extend(vanished.map(|fault| Repair { fault: fault.clone(), assumption: assumption() }));
        repairs.sort_by_key(|repair| repair.fault.span);

        diagnostics.extend(repairs.iter().map(Repair::warning));
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        Repaired { checked, repairs, synthesized, blocker, diagnostics, originals }
    }
}

/// What identifies a fault from one version of the function to the next.
fn key(fault: &Diagnostic) -> (Code, Span) {
    (fault.code, fault.span)
}

/// A fault that hides code or edges. It has no repair, and any other repair would be a blind guess.
pub fn blocker(checked: &Checked) -> Option<Diagnostic> {
    let function = &checked.analysis.function;
    let unread =
        |span, what: &str| Diagnostic::new(Code::Malformed, span, format!("{what} could not be read"));
    if let Some((site, inst)) = function.insts().find(|(_, inst)| inst.op == Op::Invalid) {
        let what = format!("an instruction of {}", function[site.block].label);
        return Some(unread(inst.op_span, &what).at(function, site));
    }
    if !function.complete {
        return Some(unread(function.name.span, "a part of the function").in_function(function));
    }
    checked
        .diagnostics
        .iter()
        .find(|fault| matches!(fault.code, Code::DuplicateBlock | Code::UnknownBlock))
        .cloned()
}
