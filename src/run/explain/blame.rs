//! Follows a wrong value back to the operand at which it parts from the reference.

use std::rc::Rc;

use super::record::{Record, Role, Use};
use super::recorder::Recorder;
use super::shape::{Operation, agree};
use crate::mir::{Name, Op};

pub struct Blame {
    /// The operand that should have named another value.
    pub culprit: Use,
    pub fault: Fault,
    /// What computed the value that it named.
    pub wrong: Rc<Record>,
    /// The reference's assignment of the right value, and its variable.
    pub wanted: Rc<Record>,
    pub variable: Option<Name>,
    /// Where the suspect had the wanted value too.
    pub right: Option<Rc<Record>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The reference has replaced the value by then.
    Stale,
    /// The reference does not put that value there.
    Foreign,
    /// The reader ran on an earlier turn than the reference's, or before the loop.
    Frozen,
    /// The wanted value was there, and `wrong` has changed it once more.
    Extra,
    /// `wrong` runs after a loop, and the reference does the same inside it.
    Sunk,
    /// The wiring is right, and `wrong` computes something else.
    Computed,
}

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
        && !theirs.uses.iter().any(is_earlier_step)
        && is_on_time()
        && !is_done_by_both(theirs, 1)
        && (ours.shares_an_operand_with(theirs) || !is_done_by_both(ours, 0))
}

/// `uses` have different values, which did not come from one operation of the source.
pub fn blame(runs: &[Recorder<'_>; 2], uses: &[Use; 2]) -> Blame {
    let latest = blame_for(runs, uses);
    if latest.fault == Fault::Sunk {
        return latest;
    }
    // If the suspect has missed update after update of one variable, the first is the one to show.
    let earlier = |uses: &[Use; 2]| before_lost_update(runs, uses);
    let first = std::iter::successors(earlier(uses), earlier).last().map(|first| blame_for(runs, &first));
    let is_exact = |first: &Blame| {
        first.fault == Fault::Stale && first.culprit.reader.moment.stretch == first.wanted.moment.stretch
    };
    first.filter(is_exact).unwrap_or(latest)
}

/// If the suspect has missed an update of a variable that was wrong already: where that had parted.
fn before_lost_update(runs: &[Recorder<'_>; 2], [ours, theirs]: &[Use; 2]) -> Option<[Use; 2]> {
    let (assignment, None) = lost_assignment(runs, theirs) else { return None };
    let update = theirs.origin();
    let is_same_variable = |operand: &Use| match &assignment.variable {
        Some(name) => operand.source.variable.as_ref() == Some(name),
        None => operand.origin().site == update.site,
    };
    let before = [ours.clone(), update.uses().into_iter().find(is_same_variable)?];
    (!agree(before.each_ref())).then(|| follow(runs, before))
}

fn blame_for(runs: &[Recorder<'_>; 2], [ours, theirs]: &[Use; 2]) -> Blame {
    let (assignment, right) = lost_assignment(runs, theirs);
    // An instruction cannot have read its own result, however like the wanted value that is.
    let right = right.filter(|right| !Rc::ptr_eq(&right.computation(), &ours.reader));
    let (wrong, assigned) = (ours.origin(), assignment.moment);
    // A value that was computed for this assignment shows more exactly when the assignment was.
    let computed_at = right
        .as_ref()
        .filter(|right| right.moment.stretch == assigned.stretch && right.role == Role::Computes);
    let is_after =
        |record: &Record| computed_at.map_or(record.moment >= assigned, |right| record.time > right.time);

    let mut later: Vec<Use> = ours.chain().take_while(|used| is_after(&used.reader)).collect();
    later.reverse();
    let first_stretch = later.first().map(|first| first.reader.moment.stretch);
    let mut nearby = later.iter().take_while(|used| Some(used.reader.moment.stretch) == first_stretch);
    let chooses = |used: &&Use| match runs[0].op(&used.reader) {
        Some(Op::Phi { inputs, .. }) => inputs.len() > 1,
        op => !matches!(op, Some(Op::Copy { .. })),
    };
    let culprit = nearby.find(chooses).or(later.first());
    let variable =
        assignment.variable.clone().or_else(|| theirs.chain().find_map(|used| used.source.variable.clone()));
    let was_held = || {
        let mut earlier = runs[1].records.iter().take_while(|record| record.time < assignment.time);
        variable.is_some() && earlier.any(|record| record.variable == variable && record.agrees_with(&wrong))
    };
    let is_computed_later = wrong.role == Role::Computes && is_after(&wrong);
    let is_right = |used: &Use| {
        let [ours, theirs] = [used.source.computation(), assignment.computation()];
        let operations = runs[0].operation(&ours).zip(runs[1].operation(&theirs));
        right.as_ref().is_some_and(|right| Rc::ptr_eq(&ours, &right.computation()))
            || ours.agrees_with(&theirs) && operations.is_some_and(|(ours, theirs)| ours.repeats(&theirs))
    };
    let fault = if ours.reader.moment.stretch < theirs.reader.moment.stretch {
        Fault::Frozen
    } else if is_computed_later && wrong.uses().iter().any(is_right) {
        Fault::Extra
    } else if is_computed_later && has_left_loop(runs, &wrong, &assignment.computation()) {
        Fault::Sunk
    } else if !is_after(&wrong) || was_held() {
        Fault::Stale
    } else if is_computed_later && right.is_none() && wrong.moment == assigned {
        Fault::Computed
    } else {
        Fault::Foreign
    };
    Blame { culprit: culprit.unwrap_or(ours).clone(), fault, wrong, wanted: assignment, variable, right }
}

/// Whether the suspect does, after a loop, an operation that the reference does only inside it.
fn has_left_loop(runs: &[Recorder<'_>; 2], ours: &Rc<Record>, theirs: &Rc<Record>) -> bool {
    let Some((moved, original)) = runs[0].operation(ours).zip(runs[1].operation(theirs)) else {
        return false;
    };
    let [our_function, their_function] = [runs[0].analysis(ours), runs[1].analysis(theirs)];
    let mut done = runs[1].stretch(ours.moment.stretch).filter_map(|record| runs[1].operation(record));
    our_function.function.name.node == their_function.function.name.node
        && our_function.loops.depth(ours.site.block) < their_function.loops.depth(theirs.site.block)
        && !moved.uses.is_empty()
        && moved.may_be(&original)
        && !done.any(|done| done.repeats(&moved) && done.record.site != theirs.site)
}

/// The assignment of the reference that the suspect has missed, and the suspect's copy of what it assigns.
///
/// After `b = a`, a wrong `b` is that assignment's fault only if the suspect had the right `a`.
fn lost_assignment(runs: &[Recorder<'_>; 2], theirs: &Use) -> (Rc<Record>, Option<Rc<Record>>) {
    let counterpart = |source: &Rc<Record>| {
        let wanted = runs[1].operation(source).filter(|wanted| !wanted.record.passes_on());
        let is_like = |record: &&Rc<Record>| {
            record.agrees_with(source)
                && match &wanted {
                    Some(wanted) => runs[0].operation(record).is_some_and(|done| done.repeats(wanted)),
                    None => record.passes_on() == source.passes_on() || record.role == Role::Computes,
                }
        };
        let distance = |record: &&Rc<Record>| record.moment.tests.abs_diff(source.moment.tests);
        runs[0].stretch(source.moment.stretch).filter(is_like).min_by_key(distance).cloned()
    };
    let mut lost = None;
    for used in theirs
        .chain()
        .skip(1)
        .filter(|used| used.reader.role == Role::Copies && used.reader.variable.is_some())
    {
        let right = counterpart(&used.source);
        if right.is_some() {
            return (used.reader, right);
        }
        lost = Some(used.reader);
    }
    let origin = theirs.origin();
    lost.map_or_else(|| (Rc::clone(&origin), counterpart(&origin)), |assignment| (assignment, None))
}
