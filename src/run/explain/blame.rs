//! Finds the choice that gave an operand the wrong value, and what kind of fault that is.

use std::rc::Rc;

use super::follow::follow;
use super::record::{Record, Role, Use};
use super::recorder::Recorder;
use super::shape::agree;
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
    let (wanted, right) = lost_assignment(runs, theirs);
    // An instruction cannot have read its own result, however like the wanted value that is.
    let right = right.filter(|right| !Rc::ptr_eq(&right.computation(), &ours.reader));
    let variable =
        wanted.variable.clone().or_else(|| theirs.chain().find_map(|used| used.source.variable.clone()));
    let wrong = ours.origin();
    let mut earlier = runs[1].records.iter().take_while(|record| record.time < wanted.time);
    let was_held =
        variable.is_some() && earlier.any(|record| record.variable == variable && record.agrees_with(&wrong));
    let case = Case { runs, wrong, wanted, right, variable, was_held };
    let (culprit, fault) = (case.culprit(ours), case.fault(ours, theirs));
    let Case { wrong, wanted, right, variable, .. } = case;
    Blame { culprit, fault, wrong, wanted, variable, right }
}

/// What is known of a wrong value. Most fields are those of `Blame`.
struct Case<'r, 'a> {
    runs: &'r [Recorder<'a>; 2],
    wrong: Rc<Record>,
    wanted: Rc<Record>,
    right: Option<Rc<Record>>,
    variable: Option<Name>,
    /// Whether the reference has had the wrong value in that variable.
    was_held: bool,
}

impl Case<'_, '_> {
    /// Whether a step of the suspect's comes after the reference's assignment.
    fn is_after(&self, record: &Record) -> bool {
        let assigned = self.wanted.moment;
        // A value that was computed for this assignment shows more exactly when the assignment was.
        match &self.right {
            Some(right) if right.moment.stretch == assigned.stretch && right.role == Role::Computes => {
                record.time > right.time
            }
            Some(_) | None => record.moment >= assigned,
        }
    }

    /// Whether the wrong value is another variable's, and no older one of this variable.
    fn is_foreign(&self) -> bool {
        self.variable.is_some() && self.right.is_some() && !self.was_held
    }

    /// The first choice after the assignment that passed the wrong value on.
    fn culprit(&self, ours: &Use) -> Use {
        let mut later: Vec<Use> = ours.chain().take_while(|used| self.is_after(&used.reader)).collect();
        later.reverse();
        let first_stretch = later.first().map(|first| first.reader.moment.stretch);
        let nearby = later.iter().take_while(|used| Some(used.reader.moment.stretch) == first_stretch);
        let mut choices = nearby.filter(|used| match self.runs[0].op(&used.reader) {
            Some(Op::Phi { inputs, .. }) => inputs.len() > 1,
            op => !matches!(op, Some(Op::Copy { .. })),
        });
        choices.next().or(later.first()).unwrap_or(ours).clone()
    }

    fn fault(&self, ours: &Use, theirs: &Use) -> Fault {
        let Self { runs, wrong, wanted, .. } = self;
        let is_computed_later = wrong.role == Role::Computes && self.is_after(wrong);
        if ours.reader.moment.stretch < theirs.reader.moment.stretch {
            Fault::Frozen
        } else if is_computed_later && wrong.uses().iter().any(|used| self.is_wanted(&used.source)) {
            Fault::Extra
        } else if is_computed_later && has_left_loop(runs, wrong, &wanted.computation()) {
            Fault::Sunk
        } else if self.was_held || !self.is_after(wrong) && !self.is_foreign() {
            Fault::Stale
        } else if is_computed_later && self.right.is_none() && wrong.moment == wanted.moment {
            Fault::Computed
        } else {
            Fault::Foreign
        }
    }

    /// Whether a record of the suspect's has the wanted value, and has come by it in the same way.
    fn is_wanted(&self, record: &Rc<Record>) -> bool {
        let [ours, theirs] = [record, &self.wanted].map(Record::computation);
        let operations = self.runs[0].operation(&ours).zip(self.runs[1].operation(&theirs));
        self.right.as_ref().is_some_and(|right| Rc::ptr_eq(&ours, &right.computation()))
            || ours.agrees_with(&theirs) && operations.is_some_and(|(ours, theirs)| ours.repeats(&theirs))
    }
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
