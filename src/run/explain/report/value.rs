//! The report on a wrong value: the operand to blame, and where the right value was.

use std::mem::discriminant;
use std::rc::Rc;

use super::Reporter;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::mir::Operand;
use crate::run::explain::blame::{Blame, Fault};
use crate::run::explain::record::{Record, Role};

impl Reporter<'_, '_> {
    /// Returns the step that is blamed too. The spans count from the start of its function.
    pub fn wrong_value(&self, blame: &Blame) -> (Rc<Record>, Diagnostic) {
        let Blame { culprit, fault, wrong, .. } = blame;
        let is_computation = matches!(fault, Fault::Computed | Fault::Extra | Fault::Sunk);
        let at = if is_computation { wrong } else { &culprit.reader };
        let analysis = self.runs[0].analysis(at);
        let (function, inst) = (&*analysis.function, &analysis.function[at.site]);
        let (named, span) = match inst.dst {
            Some(dst) if is_computation => (dst.id, inst.op_span),
            _ => (culprit.operand.id, culprit.operand.span),
        };
        let edge = if let Role::Phi { from } = at.role { Some(function[from].label.id) } else { None };
        let which = if *fault == Fault::Stale { "the old value" } else { "another value" };
        let deed = match (fault, edge) {
            (Fault::Computed, _) => format!("is not what {} computes", self.names[1]),
            (Fault::Extra, _) => format!("changes it where {} does not", self.names[1]),
            (Fault::Sunk, _) => format!("runs after the loop, where {} does this inside it", self.names[1]),
            (Fault::Frozen, _) => "ran before it changed, and has not run since".to_owned(),
            (Fault::Stale | Fault::Foreign, Some(from)) => format!("took {which} on the edge from {from}"),
            (Fault::Stale | Fault::Foreign, None) => format!("reads {which}"),
        };
        let subject =
            blame.variable.as_ref().map_or("the value".to_owned(), |name| format!("`{}`", abridged(name)));
        let [wanted, got] = self.values(blame);
        let when = if *fault == Fault::Frozen { self.last_branch().unwrap_or(at).when } else { at.when };
        let message =
            format!("{subject} should be {wanted}{when}, but {named} is {got}: `{}` {deed}", abridged(inst));
        let mut found = Diagnostic::new(Code::RunsDiffer, span, message).at(function, at.site).about(named);
        found.path.extend(edge.into_iter().flat_map(|from| [from, function[at.site.block].label.id]));

        let source = analysis.defs.origin(named);
        if let Some(def) = analysis.defs.get(source).filter(|def| def.site() != Some(at.site)) {
            let lead = if source == named {
                format!("{named} is")
            } else {
                format!("{named} is a copy of {source}, which is")
            };
            let what = def
                .site()
                .map_or("a parameter".to_owned(), |site| format!("from {}", quoted(function, site)));
            found = found.related(def.operand(function).span, format!("{lead} {what}"));
        }
        let found = match fault {
            Fault::Computed => found,
            Fault::Extra => self.with_missing_tests(found, 1, at.moment.stretch),
            Fault::Sunk => self.with_lost_assignment(found, blame),
            Fault::Stale if blame.right.is_none() => self.with_missing_tests(
                self.with_lost_assignment(found, blame),
                1,
                blame.wanted.moment.stretch,
            ),
            Fault::Stale | Fault::Frozen => self.with_right_value(found, blame, &wanted),
            Fault::Foreign => {
                self.with_right_value(self.with_missing_tests(found, 1, at.moment.stretch), blame, &wanted)
            }
        };
        (Rc::clone(at), found)
    }

    /// Two objects can look the same.
    fn values(&self, blame: &Blame) -> [String; 2] {
        let [wanted, got] = [&blame.wanted, &blame.culprit.source].map(|record| record.value.summary());
        if wanted == got { [format!("another {wanted}"), got] } else { [wanted, got] }
    }

    /// Shows the reference's assignment, which the suspect has no trace of.
    fn with_lost_assignment(&self, found: Diagnostic, Blame { wanted, .. }: &Blame) -> Diagnostic {
        // The reference's loops have other labels, so the time is told by the suspect's nearest step.
        let is_as_deep = |record: &&Rc<Record>| discriminant(&record.when) == discriminant(&wanted.when);
        let near = self.runs[0].stretch(wanted.moment.stretch).filter(is_as_deep);
        let nearest = near.min_by_key(|record| record.moment.tests.abs_diff(wanted.moment.tests));
        let when = nearest.map(|record| record.when).unwrap_or_default();
        let ([suspect, reference], value) = (self.names, wanted.value.summary());
        let formula = self.formula(1, &wanted.computation());
        let what = formula.map_or(value.clone(), |formula| format!("{formula} = {value}"));
        found.note(format!("{reference} assigns {what}{when}, and {suspect} computes no such value there"))
    }

    /// Says where the wanted value was to be had.
    fn with_right_value(&self, found: Diagnostic, blame: &Blame, wanted: &str) -> Diagnostic {
        let reader = &blame.culprit.reader;
        let Some(right) = blame.right.as_ref().filter(|right| right.function == reader.function) else {
            return found;
        };
        let analysis = self.runs[0].analysis(right);
        let dst = |record: &Record| {
            if record.role == Role::Crosses { None } else { analysis.function[record.site].dst }
        };
        let is_in_reach = |holder: Operand| match reader.role {
            Role::Phi { from } => analysis.is_available_after(holder.id, from),
            Role::Computes | Role::Copies | Role::Crosses => analysis.is_available_at(holder.id, reader.site),
        };
        let computation = right.computation();
        let holders = self
            .latest_before(reader)
            .into_iter()
            .filter(|record| Rc::ptr_eq(&record.computation(), &computation));
        let mut holders = holders.filter(|record| record.role != Role::Copies || Rc::ptr_eq(record, right));
        match holders.find_map(|record| dst(record).filter(|&holder| is_in_reach(holder))) {
            Some(holder) => {
                let place = if matches!(reader.role, Role::Phi { .. }) { "on that edge" } else { "there" };
                found
                    .related(holder.span, format!("{holder} is {wanted}"))
                    .help(format!("{holder} holds {wanted} {place}"))
            }
            None if blame.fault == Fault::Frozen => {
                found.help("it belongs inside the loop, where it would read each turn's value")
            }
            None => {
                let Some(holder) = dst(right) else { return found };
                let block = analysis.function[right.site.block].label;
                let found = found.related(holder.span, format!("{holder} is {wanted}{}", right.when));
                if right.time > reader.time {
                    return found
                        .help(format!("{holder} is {wanted}, but is computed only afterwards, in {block}"));
                }
                found.help(format!(
                    "{wanted} is in {holder}, in {block}, and no PHI carries it from there to here"
                ))
            }
        }
    }

    /// The last execution of each instruction of the reader's function before it, the latest first.
    fn latest_before(&self, reader: &Record) -> Vec<&Rc<Record>> {
        let mut seen = rustc_hash::FxHashSet::default();
        let earlier = self.runs[0].records.iter().rev().skip_while(|record| record.time >= reader.time);
        // The PHIs of one edge are assigned together.
        let is_beside = |record: &Record| {
            record.role == reader.role
                && record.site.block == reader.site.block
                && record.role != Role::Computes
        };
        let earlier = earlier.skip_while(|record| is_beside(record));
        earlier.filter(|record| record.function == reader.function && seen.insert(record.site)).collect()
    }
}
