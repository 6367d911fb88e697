//! The operands that a wrong run has depended on, any of which may be the one that is wired wrongly.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::record::{Record, Role, Use};
use super::recorder::Recorder;
use crate::mir::{BlockIdx, Operand, Site};

/// How many uses are looked at, of which many are the same operand in another turn.
const MOST_USES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspect {
    pub function: usize,
    pub site: Site,
    pub operand: Operand,
    /// For a PHI's input, the block that it comes from.
    pub from: Option<BlockIdx>,
}

/// The likeliest first: the uses that these lead back to, and then those of the run's last steps.
pub(super) fn suspects(run: &Recorder<'_>, first: impl IntoIterator<Item = Use>) -> Vec<Suspect> {
    let is_act = |record: &&Rc<Record>| !record.passes_on() && record.role != Role::Crosses;
    let mut latest = run.records.iter().rev().filter(is_act).flat_map(Record::uses);
    let mut pending: VecDeque<_> = first.into_iter().collect();
    let (mut suspects, mut listed, mut seen) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for _ in 0..MOST_USES {
        let Some(used) = pending.pop_front().or_else(|| latest.next()) else { break };
        let Record { function, site, role, .. } = *used.reader;
        let from = if let Role::Phi { from } = role { Some(from) } else { None };
        if listed.insert((function, site, used.operand.id, from)) {
            suspects.push(Suspect { function, site, operand: used.operand, from });
        }
        if seen.insert(Rc::as_ptr(&used.source)) {
            // A value that is only passed on is followed to its end at once.
            for earlier in used.source.uses() {
                if used.source.passes_on() { pending.push_front(earlier) } else { pending.push_back(earlier) }
            }
        }
    }
    suspects
}
