//! The report on two runs that go different ways, where no value shows why.

use std::rc::Rc;

use super::Reporter;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic};
use crate::run::explain::align::{End, Stretch};
use crate::run::explain::origins;
use crate::run::explain::record::Record;

impl Reporter<'_, '_> {
    pub fn wrong_path(&self, stretches: &[Stretch; 2]) -> (Rc<Record>, Diagnostic) {
        let ([ours, _], [suspect, reference]) = (stretches, self.names);
        let halt = if let End::Seen(happening) = &ours.end { happening.halt() } else { None };
        if let Some(side) = (0..2).find(|&side| stretches[side].end.is_step_limit()) {
            return self.out_of_steps(side, ours);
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
        (Rc::clone(at), found)
    }

    fn out_of_steps(&self, side: usize, Stretch { last, .. }: &Stretch) -> (Rc<Record>, Diagnostic) {
        let message = format!(
            "{} reached the limit of steps{}, with no wrong value so far",
            self.names[side], last.when
        );
        let function = &self.runs[0].analysis(last).function;
        let found = Diagnostic::at_or_near(Code::RunsDiffer, function, last.site, message);
        (Rc::clone(last), found.help("it may only be the slower of the two; raise --max-steps to find out"))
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
}
