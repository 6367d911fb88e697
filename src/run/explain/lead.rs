//! The cause of a difference as data: what kind of fault it is, and the instructions on each side that show it.

use super::align::Stretch;
use super::blame::{Blame, Fault};
use super::record::{Record, Role};
use super::recorder::Recorder;
use super::suspects::{Suspect, suspects};
use crate::analysis::{Analysis, Def};
use crate::mir::{BlockIdx, Name, Op, Site};

/// A function's position, and an instruction in it.
type Place = (usize, Site);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Miswiring {
    /// A loop updates a variable, and has no PHI for it.
    NoPhi,
    /// A PHI inside a loop gives a variable the value that it had before the loop.
    Reset,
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
    /// One operand is wrong, as only a proof has shown.
    Operand,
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
    pub suspects: Vec<Suspect>,
    /// How many of those only pass the wrong value on.
    pub carriers: usize,
}

impl Lead {
    pub(super) fn of_value(runs: &[Recorder<'_>; 2], blame: &Blame) -> Self {
        let Blame { culprit, wanted, .. } = blame;
        let later = runs[1].stretch(wanted.moment.stretch).filter(|it| it.time > wanted.time);
        let jumps = later
            .filter(|it| it.function == wanted.function && matches!(runs[1].op(it), Some(Op::Jump { .. })));
        let Analysis { loops, defs, .. } = runs[0].analysis(&culprit.reader);
        let header_of = |record: &Record| {
            (matches!(record.role, Role::Phi { .. }) && loops.is_header(record.site.block))
                .then_some(record.site.block)
        };
        let is_choice = |record: &Record| match runs[0].op(record) {
            Some(Op::Phi { inputs, .. }) => inputs.iter().any(|input| input.value.id != inputs[0].value.id),
            op => !matches!(op, Some(Op::Copy { .. })),
        };
        let chosen = culprit.chain().find(|used| is_choice(&used.source)).unwrap_or_else(|| culprit.clone());
        let (source, wrong) = (&chosen.source, defs.get(chosen.operand.id).and_then(Def::site));
        let is_inside = |header, block| loops.contains(header, block);
        let turning = header_of(&culprit.reader)
            .filter(|&header| matches!(culprit.reader.role, Role::Phi { from } if is_inside(header, from)));
        let left = header_of(source).filter(|&header| !is_inside(header, culprit.reader.site.block));
        let without_phi = loop_at(runs, wanted).filter(|&header| {
            culprit.reader.function == wanted.function && wrong.is_none_or(|it| !is_inside(header, it.block))
        });
        let is_reset = |header| {
            let is_phi = matches!(culprit.reader.role, Role::Phi { .. }) && is_choice(&culprit.reader);
            is_phi && is_inside(header, culprit.reader.site.block)
        };
        let (miswiring, header) = match blame.fault {
            Fault::Stale if turning.is_some() => (Miswiring::StaleInNextTurn, turning),
            Fault::Stale if left.is_some() && without_phi.is_none() => (Miswiring::StaleAfterLoop, left),
            Fault::Stale if without_phi.is_some_and(is_reset) => (Miswiring::Reset, without_phi),
            Fault::Stale if without_phi.is_some() => (Miswiring::NoPhi, without_phi),
            Fault::Stale => (Miswiring::Stale, None),
            Fault::Foreign => (Miswiring::Foreign, None),
            Fault::Frozen => (Miswiring::Frozen, None),
            Fault::Extra => (Miswiring::Extra, None),
            Fault::Sunk => (Miswiring::Sunk, None),
            Fault::Computed => (Miswiring::Computed, None),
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
            suspects: suspects(&runs[0], [culprit.clone()]),
            carriers: culprit.chain().count(),
        }
    }

    pub(super) fn of_path(runs: &[Recorder<'_>; 2], [_, theirs]: &[Stretch; 2]) -> Self {
        let (variable, values, jumps, header, wrong, right, carriers) = Default::default();
        let suspects = suspects(&runs[0], []);
        let wanted = (theirs.last.function, theirs.last.site);
        Self {
            miswiring: Miswiring::Path,
            variable,
            values,
            wanted,
            jumps,
            header,
            wrong,
            right,
            suspects,
            carriers,
        }
    }
}

/// The suspect's loop for the one in which the reference makes an assignment: as deep, and turning at that time.
fn loop_at(runs: &[Recorder<'_>; 2], assignment: &Record) -> Option<BlockIdx> {
    let depth = runs[1].analysis(assignment).loops.depth(assignment.site.block);
    let ours = runs[0].stretch(assignment.moment.stretch).filter(|it| it.function == assignment.function);
    let ours = ours
        .filter(|it| it.role != Role::Crosses && runs[0].analysis(it).loops.depth(it.site.block) == depth);
    let nearest = ours.min_by_key(|it| it.moment.tests.abs_diff(assignment.moment.tests))?;
    runs[0].analysis(nearest).loops.innermost(nearest.site.block)
}
