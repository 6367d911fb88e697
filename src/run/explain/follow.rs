//! Follows a wrong value back to the operand at which it parts from the reference.

use std::rc::Rc;

use super::record::{Record, Role, Use};
use super::recorder::Recorder;
use super::shape::Operation;

/// Descends through operations that both runs have done at the same point, along the operand that differs.
pub fn follow(runs: &[Recorder<'_>; 2], mut uses: [Use; 2]) -> [Use; 2] {
    loop {
        let origins = uses.each_ref().map(Use::origin);
        let [ours, theirs] = [0, 1].map(|side| runs[side].operation(&origins[side]));
        let operations = ours.zip(theirs).filter(|(ours, theirs)| correspond(runs, ours, theirs));
        match operations
            .and_then(|(ours, theirs)| ours.difference(&theirs))
            .or_else(|| crossed(runs, &origins))
        {
            Some(operands) => uses = operands,
            None => return uses,
        }
    }
}

/// If both values were passed into or out of the same function at the same point: what was passed.
fn crossed(runs: &[Recorder<'_>; 2], origins: &[Rc<Record>; 2]) -> Option<[Use; 2]> {
    let [ours, theirs] = [0, 1].map(|side| {
        let record = &origins[side];
        (record.role, record.moment.stretch, &runs[side].analysis(record).function.name.node)
    });
    if ours != theirs || ours.0 != Role::Crosses {
        return None;
    }
    Some([origins[0].uses().pop()?, origins[1].uses().pop()?])
}

/// Whether two operations are one of the source, rather than two that look alike.
fn correspond(runs: &[Recorder<'_>; 2], ours: &Operation<'_>, theirs: &Operation<'_>) -> bool {
    let stretch = theirs.record.moment.stretch;
    // A compiler may compute a value again where it needs it.
    let is_on_time = || {
        let mut done = runs[0].stretch(stretch).filter_map(|record| runs[0].operation(record));
        ours.record.moment.stretch == stretch || done.any(|done| done.repeats(ours))
    };
    let is_done_by_both = |operation: &Operation<'_>, side: usize| {
        let counts = runs.each_ref().map(|run| {
            let done = run
                .stretch(stretch)
                .filter(|record| record.role == Role::Computes)
                .filter_map(|record| run.operation(record));
            done.filter(|done| done.repeats(operation)).count()
        });
        counts[1 - side] >= counts[side].max(1)
    };
    // If the reference has done ours on the way to theirs, the suspect has left a step out.
    let is_earlier_step = |used: &Use| {
        runs[1]
            .operation(&used.origin())
            .is_some_and(|step| step.repeats(ours) && step.record.moment.stretch == stretch)
    };
    ours.may_be(theirs)
        && !(theirs.uses.iter().any(is_earlier_step) && is_done_by_both(ours, 0))
        && is_on_time()
        && !is_done_by_both(theirs, 1)
        && (ours.shares_an_operand_with(theirs) || !is_done_by_both(ours, 0))
}
