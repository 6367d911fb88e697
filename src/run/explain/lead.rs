//! The cause of a difference as data: what kind of fault it is, and the instructions on each side that show it.

use super::align::Stretch;
use super::blame::{Blame, Fault};
use super::record::{Record, Role};
use super::recorder::Recorder;
use crate::analysis::{Analysis, Def};
use crate::mir::{BlockIdx, Name, Op, Site};

/// A function's position, and an instruction in it.
type Place = (usize, Site);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Miswiring {
    /// A loop updates a variable, and has no PHI for it.
    NoPhi,
    /// The code after a loop reads the header's PHI, although the last turn has updated the variable.
    StaleAfterLoop,
    /// A back edge hands the header's PHI the value from before an update.
    StaleInNextTurn,
    /// Any other update that is lost.
    Stale,
    /// The variable has another's value.
    Foreign,
    /// A value is worked out once, and should be in each turn.
    Frozen,
    /// The variable is changed once too often.
    Extra,
    /// An update is made after the loop that it belongs in.
    Sunk,
    /// The wiring is right, and the operation is not.
    Computed,
    /// The runs go different ways, and no value shows why.
    Path,
}

pub struct Lead {
    pub miswiring: Miswiring,
    pub variable: Option<Name>,
    /// What the value is, and what it should be.
    pub values: Option<[String; 2]>,
    /// In the reference: the assignment that gives the right value, or else what it does next.
    pub wanted: Place,
    /// In the reference: the jumps that follow that, in the same turn.
    pub jumps: Vec<Site>,
    /// In the suspect: the header of the loop that it is in at that time.
    pub header: Option<BlockIdx>,
    /// In the suspect: what gave the wrong value, and what had the right one.
    pub wrong: Option<Place>,
    pub right: Option<Place>,
}

impl Lead {
    pub(super) fn of_value(runs: &[Recorder<'_>; 2], blame: &Blame) -> Self {
        let Blame { culprit, wanted, .. } = blame;
        let later = runs[1].stretch(wanted.moment.stretch).filter(|it| it.time > wanted.time);
        let jumps = later
            .filter(|it| it.function == wanted.function && matches!(runs[1].op(it), Some(Op::Jump { .. })));
        let header = loop_at(runs, wanted).filter(|_| culprit.reader.function == wanted.function);
        let Analysis { loops, defs, .. } = runs[0].analysis(&culprit.reader);
        let is_phi_of =
            |record: &Record, header| matches!(record.role, Role::Phi { .. }) && record.site.block == header;
        let is_choice = |record: &Record| match runs[0].op(record) {
            Some(Op::Phi { inputs, .. }) => inputs.iter().any(|input| input.value.id != inputs[0].value.id),
            op => !matches!(op, Some(Op::Copy { .. })),
        };
        let chosen = culprit.chain().find(|used| is_choice(&used.source)).unwrap_or_else(|| culprit.clone());
        let (source, wrong) = (&chosen.source, defs.get(chosen.operand.id).and_then(Def::site));
        let miswiring = match (blame.fault, header) {
            (Fault::Stale, Some(header)) if is_phi_of(&culprit.reader, header) => Miswiring::StaleInNextTurn,
            (Fault::Stale, Some(header)) if wrong.is_none_or(|it| !loops.contains(header, it.block)) => {
                Miswiring::NoPhi
            }
            (Fault::Stale, Some(header))
                if is_phi_of(source, header) && !loops.contains(header, culprit.reader.site.block) =>
            {
                Miswiring::StaleAfterLoop
            }
            (Fault::Stale, _) => Miswiring::Stale,
            (Fault::Foreign, _) => Miswiring::Foreign,
            (Fault::Frozen, _) => Miswiring::Frozen,
            (Fault::Extra, _) => Miswiring::Extra,
            (Fault::Sunk, _) => Miswiring::Sunk,
            (Fault::Computed, _) => Miswiring::Computed,
        };
        let defined =
            |record: &Record| (record.role != Role::Crosses).then_some((record.function, record.site));
        Self {
            miswiring,
            variable: blame.variable.clone(),
            values: Some([&culprit.source, wanted].map(|record| record.value.summary())),
            wanted: (wanted.function, wanted.site),
            jumps: jumps.map(|jump| jump.site).collect(),
            header,
            wrong: wrong.map(|site| (culprit.reader.function, site)),
            right: blame.right.as_ref().and_then(|right| defined(&right.computation())),
        }
    }

    pub(super) fn of_path([_, theirs]: &[Stretch; 2]) -> Self {
        let (variable, values, jumps, header, wrong, right) = Default::default();
        let wanted = (theirs.last.function, theirs.last.site);
        Self { miswiring: Miswiring::Path, variable, values, wanted, jumps, header, wrong, right }
    }
}

/// The suspect's loop for the one in which the reference makes an assignment: as deep, and turning at that time.
fn loop_at(runs: &[Recorder<'_>; 2], assignment: &Record) -> Option<BlockIdx> {
    let theirs = &runs[1].analysis(assignment).loops;
    // An assignment before a `break` is not in the natural loop, so the turn's last step in it is looked at.
    let before = runs[1].stretch(assignment.moment.stretch).filter(|it| it.function == assignment.function);
    let mut before = before.filter(|it| it.time <= assignment.time && it.role != Role::Crosses).rev();
    let inside =
        before.find(|it| theirs.depth(it.site.block) >= theirs.depth(assignment.site.block).max(1))?;
    let depth = theirs.depth(inside.site.block);
    let ours = runs[0].stretch(assignment.moment.stretch).filter(|it| it.function == assignment.function);
    let ours = ours
        .filter(|it| it.role != Role::Crosses && runs[0].analysis(it).loops.depth(it.site.block) == depth);
    let nearest = ours.min_by_key(|it| it.moment.tests.abs_diff(assignment.moment.tests))?;
    runs[0].analysis(nearest).loops.innermost(nearest.site.block)
}
