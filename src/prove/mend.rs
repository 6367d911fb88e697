//! Looks for one operand that, given another value, makes a miscompiled function provable.
//!
//! If there is one, the cause is not guessed from a run but shown.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::callees::Callees;
use super::case::Case;
use super::judge::Effort;
use super::sides::Sides;
use crate::analysis::{Analysis, Fold, Folded};
use crate::mir::{Function, Op, ValueId};
use crate::run::explain::Suspect;

/// The search ends when it has proved this many values in all.
const MOST_VALUES: usize = 120_000;

/// Each round tries more suspects with more values, so that the likely pairs come first.
const ROUNDS: [(usize, usize); 3] = [(6, 12), (24, 24), (usize::MAX, usize::MAX)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mend {
    pub suspect: Suspect,
    pub value: ValueId,
}

pub fn mend(callees: &Callees<'_>, sides: &Sides<'_>, suspects: &[Suspect]) -> Option<Mend> {
    let (&Sides { module, position, bools, .. }, [_, compiled]) = (sides, sides.analyses());
    let fold = Fold::new(compiled, |_| false);
    let (mut tried, mut left) = (FxHashSet::default(), MOST_VALUES);
    for (most_suspects, most_values) in ROUNDS {
        for (number, &suspect) in
            suspects.iter().filter(|it| it.function == position).take(most_suspects).enumerate()
        {
            for value in others(compiled, &fold, suspect).take(most_values) {
                if tried.insert((number, value)) {
                    left = left.checked_sub(compiled.defs.count() + 16)?;
                    let mend = Mend { suspect, value };
                    let mended =
                        Sides::new(module, position, &Arc::new(mend.applied(&compiled.function)), bools);
                    if Case::new(&mended, callees, &|| true).is_proved(Effort::Terms) {
                        return Some(mend);
                    }
                }
            }
        }
    }
    None
}

/// The values that the operand could name instead, the nearest first, and each under one name.
fn others<'a>(
    analysis: &'a Analysis,
    fold: &'a Fold<'_>,
    suspect: Suspect,
) -> impl Iterator<Item = ValueId> + 'a {
    let available = analysis.values_available_after(suspect.from.unwrap_or(suspect.site.block));
    let mut seen: Vec<Folded<'_>> = vec![fold.value(suspect.operand.id)];
    let in_reach = available
        .filter(move |&value| suspect.from.is_some() || analysis.is_available_at(value, suspect.site));
    in_reach.filter(move |&value| {
        let is_new = !seen.contains(&fold.value(value));
        seen.extend(is_new.then(|| fold.value(value)));
        is_new
    })
}

impl Mend {
    fn applied(self, function: &Function) -> Function {
        let (mut function, Suspect { site, operand, from, .. }) = (function.clone(), self.suspect);
        let edge = from.map(|from| function[from].label.id);
        let op = &mut function[site.block].insts[site.position as usize].op;
        if let Op::Phi { inputs, .. } = op {
            inputs.iter_mut().filter(|it| Some(it.block.id) == edge).for_each(|it| it.value.id = self.value);
        } else {
            op.for_each_use_mut(|used| {
                if *used == operand {
                    used.id = self.value;
                }
            });
        }
        function
    }
}
