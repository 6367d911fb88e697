//! Puts a parting of two runs into words, as a diagnostic on the suspect.

use std::mem::discriminant;
use std::rc::Rc;

use super::align::{End, Stretch};
use super::blame::{Blame, Fault};
use super::origins;
use super::record::{Record, Role};
use super::recorder::Recorder;
use crate::diagnostic::wording::{abridged, listed};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{Op, Operand, Site};
use crate::run::interpret::Cause;

/// The suspect's run and the reference's, and what sentences call them.
pub struct Reporter<'r, 'a> {
    pub runs: &'r [Recorder<'a>; 2],
    pub names: [&'r str; 2],
}

impl Reporter<'_, '_> {
    /// Returns the position of the function too, from whose start the spans count.
    pub fn wrong_value(&self, blame: &Blame) -> (usize, Diagnostic) {
        let Blame { culprit, fault, wrong, .. } = blame;
        let is_computation = matches!(fault, Fault::Computed | Fault::Extra);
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
                .map_or("a parameter".to_owned(), |site| format!("from {}", self.quoted(at.function, site)));
            found = found.related(def.operand(function).span, format!("{lead} {what}"));
        }
        if matches!(fault, Fault::Extra | Fault::Foreign) {
            found = self.with_missing_tests(found, 1, at.moment.stretch);
        }
        (at.function, if is_computation { found } else { self.with_right_value(found, blame, &wanted) })
    }

    /// Two objects can look the same.
    fn values(&self, blame: &Blame) -> [String; 2] {
        let [wanted, got] = [&blame.wanted, &blame.culprit.source].map(|record| record.value.summary());
        if wanted == got { [format!("another {wanted}"), got] } else { [wanted, got] }
    }

    /// Says where the wanted value was to be had, or that it was nowhere.
    fn with_right_value(&self, found: Diagnostic, blame: &Blame, wanted: &str) -> Diagnostic {
        let (reader, [suspect, reference]) = (&blame.culprit.reader, self.names);
        let Some(right) = blame.right.as_ref().filter(|right| right.function == reader.function) else {
            if blame.fault != Fault::Stale {
                return found;
            }
            let is_as_deep =
                |record: &&Rc<Record>| discriminant(&record.when) == discriminant(&blame.wanted.when);
            let near = self.runs[0].stretch(blame.wanted.moment.stretch).filter(is_as_deep);
            let when = near
                .min_by_key(|record| record.moment.tests.abs_diff(blame.wanted.moment.tests))
                .map(|record| record.when)
                .unwrap_or_default();
            return found.note(format!(
                "{reference} assigns {wanted}{when}, and {suspect} computes no such value there"
            ));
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

    pub fn wrong_path(&self, stretches: &[Stretch; 2]) -> (usize, Diagnostic) {
        let ([ours, _], [suspect, reference]) = (stretches, self.names);
        let halt = if let End::Seen(happening) = &ours.end { happening.halt() } else { None };
        if let Some(Cause::Fault(fault)) = halt.map(|halt| &halt.cause) {
            return (ours.last.function, Diagnostic { code: Code::RunsDiffer, ..(**fault).clone() });
        }
        let is_error = halt.is_some_and(|halt| halt.cause.is_run_time_error());
        let stretch = ours.last.moment.stretch;
        let own_test = self.runs[0].tests_missing_from(&self.runs[1], stretch).into_iter().next();
        let branch = own_test
            .as_ref()
            .map(|(branch, _)| branch)
            .or(self.last_branch().filter(|branch| branch.moment.stretch == stretch));
        let at = if is_error { &ours.last } else { branch.unwrap_or(&ours.last) };
        let function = &*self.runs[0].analysis(at).function;
        let [does, should] = [0, 1].map(|side| self.deed(side, &stretches[side].end));
        let message = if is_error {
            format!(
                "{suspect} {does}{}, but {reference} does not evaluate `{}` there",
                at.when,
                abridged(&function[at.site])
            )
        } else {
            format!(
                "the runs take different paths{}: {suspect} next {does}, but {reference} {should}",
                at.when
            )
        };
        let mut found = Diagnostic::at_or_near(Code::RunsDiffer, function, at.site, message);
        if is_error {
            found = origins::of_operands(&self.runs[0], at).into_iter().fold(found, Diagnostic::note);
        } else {
            found =
                [0, 1].into_iter().fold(found, |found, side| self.with_missing_tests(found, side, stretch));
        }
        (at.function, found)
    }

    fn deed(&self, side: usize, end: &End) -> String {
        match end {
            End::Turn((function, header)) if side == 0 => {
                format!(
                    "begins another turn of the loop at {}",
                    self.runs[0].program.functions[*function].function[*header].label
                )
            }
            End::Turn(_) => "goes round a different loop".to_owned(),
            End::Call(name) => format!("calls `{}`", abridged(name)),
            End::Return => "returns".to_owned(),
            End::Seen(happening) => happening.to_string(),
        }
    }

    /// Lists the comparisons that one side branches on in a stretch, and the other does not make.
    fn with_missing_tests(&self, found: Diagnostic, side: usize, stretch: u64) -> Diagnostic {
        let run = &self.runs[side];
        let shown = |test: &Rc<Record>| match (run.op(test)?, &test.uses()[..]) {
            (Op::Compare { op, .. }, [lhs, rhs]) => {
                Some(format!("`{} {op} {}`", lhs.source.value.summary(), rhs.source.value.summary()))
            }
            _ => None,
        };
        let missing = run.tests_missing_from(&self.runs[1 - side], stretch);
        let mut tests: Vec<_> = missing.iter().filter_map(|(_, test)| shown(&test.record)).collect();
        tests.dedup();
        if tests.is_empty() {
            return found;
        }
        found.note(format!(
            "on the way, {} tests {}, and {} does not",
            self.names[side],
            listed(tests.iter()),
            self.names[1 - side]
        ))
    }

    fn last_branch(&self) -> Option<&Rc<Record>> {
        self.runs[0].records.iter().rfind(|record| matches!(self.runs[0].op(record), Some(Op::Branch { .. })))
    }

    fn quoted(&self, function: usize, site: Site) -> String {
        crate::diagnostic::quoted(&self.runs[0].program.functions[function].function, site)
    }
}
