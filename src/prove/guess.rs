//! What is assumed of loop variables, and how that is weakened until every turn keeps it true.
//!
//! Variables of one class that start equal are equal in every turn. All begin in one class, which is
//! split as in Alpern, Wegman and Zadeck ("Detecting Equality of Variables in Programs", 1988).

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::behaviour::{Behaviour, Loop, Variable};
use super::budget::Spent;
use super::judge::{Effort, Judge};
use super::obstacle::Side;
use super::terms::{Symbol, Term, Terms};
use crate::mir::{BlockIdx, Kinds, ValueId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Member {
    pub side: Side,
    pub header: BlockIdx,
    pub carrier: Carrier,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Carrier {
    Phi(ValueId),
    /// A field of a private object.
    Field(usize),
}

#[derive(Clone, Copy)]
struct Belief {
    /// If not, it keeps its first value.
    varies: bool,
    class: u32,
    is_integer: bool,
    /// Otherwise, the kinds that it can have besides those of its first value.
    gains: Kinds,
}

pub struct Guess {
    beliefs: FxHashMap<Member, Belief>,
    /// Of a variable that is not in `beliefs`.
    first_belief: Belief,
    classes: u32,
}

/// A variable, with the step of the reference that gives it its next value.
type Turning<'a> = (&'a Variable, usize);

impl Guess {
    /// Only a solver can show that a variable never changes although it is assigned, so only one is asked to.
    pub fn new(effort: Effort, varying: &[Member]) -> Self {
        let (varies, is_integer) = (effort == Effort::Terms, effort >= Effort::Arithmetic);
        let first_belief = Belief { varies, class: 0, is_integer, gains: Kinds::NONE };
        let beliefs =
            varying.iter().map(|&member| (member, Belief { varies: true, ..first_belief })).collect();
        Self { beliefs, first_belief, classes: 1 }
    }

    /// The value of a variable in any turn of the loop with this number.
    pub fn current(&self, terms: &mut Terms, member: Member, turning: usize, first: Term) -> Term {
        let Belief { varies, class, is_integer, gains } = self.belief(member);
        if !varies {
            return first;
        }
        let kinds = if is_integer { Kinds::INTEGER } else { terms.kinds(first).or(gains) };
        terms.apply(Symbol::Variable { turning, class, kinds }, &[first])
    }

    /// Gives up what the behaviours, which were made with this guess, do not keep. Says whether there was any.
    ///
    /// A loop of the compiled function turns only when its counterpart does, once all events are matched.
    pub fn weaken(&mut self, behaviours: [&Behaviour; 2], judge: &mut Judge<'_>) -> Result<bool, Spent> {
        let twins: FxHashMap<_, _> =
            behaviours[1].loops.iter().map(|turning| (turning.number, turning)).collect();
        let pairs = behaviours[0].loops.iter().map(|own| (own, twins.get(&own.number).copied()));
        let (mut has_changed, mut all_turning) = (false, Vec::new());
        let mut is_newly_varying = false;
        for (own, twin) in pairs {
            let variables = || [own].into_iter().chain(twin).flat_map(|turning: &Loop| &turning.variables);
            for variable in variables() {
                has_changed |= self.weaken_kinds(variable, own, judge)?;
            }
            let Some(step) = own.next_turn else { continue };
            let mut turning = Vec::new();
            for variable in variables() {
                if self.belief(variable.member).varies {
                    turning.push((variable, step));
                } else if !judge.are_same(step, variable.next, variable.first)? {
                    self.belief_mut(variable.member).varies = true;
                    is_newly_varying = true;
                }
            }
            all_turning.push(turning);
        }
        if is_newly_varying {
            // The newcomers may belong with any class.
            self.beliefs.values_mut().for_each(|belief| belief.class = 0);
            return Ok(true);
        }
        // Twins that have just gained different kinds would be parted for no good reason.
        if has_changed && judge.effort != Effort::Terms {
            return Ok(true);
        }
        for turning in all_turning {
            has_changed |= self.split(&turning, judge)?;
        }
        Ok(has_changed)
    }

    fn weaken_kinds(
        &mut self,
        variable: &Variable,
        own: &Loop,
        judge: &mut Judge<'_>,
    ) -> Result<bool, Spent> {
        let belief = self.belief(variable.member);
        if !belief.varies {
            return Ok(false);
        }
        if belief.is_integer {
            let is_integer = judge.is_integer(own.entry, variable.first)?
                && own.next_turn.map_or(Ok(true), |step| judge.is_integer(step, variable.next))?;
            self.belief_mut(variable.member).is_integer = is_integer;
            return Ok(!is_integer);
        }
        let gains = judge.terms.kinds(variable.next).without(judge.terms.kinds(variable.current));
        self.belief_mut(variable.member).gains = belief.gains.or(gains);
        Ok(!gains.is_empty())
    }

    /// Parts the variables of one loop that are of one class, and get different next values.
    fn split(&mut self, variables: &[Turning<'_>], judge: &mut Judge<'_>) -> Result<bool, Spent> {
        let mut classes =
            IndexMap::<u32, IndexMap<Term, Vec<Turning<'_>>, FxBuildHasher>, FxBuildHasher>::default();
        for &(variable, step) in variables {
            let class = classes.entry(self.belief(variable.member).class).or_default();
            class.entry(variable.next).or_default().push((variable, step));
        }
        let mut has_split = false;
        for class in classes.into_values() {
            let parts = if judge.effort == Effort::Terms {
                class.into_values().collect()
            } else {
                joined(class.into_values(), judge)?
            };
            for part in &parts[1..] {
                part.iter().for_each(|(variable, _)| self.belief_mut(variable.member).class = self.classes);
                self.classes += 1;
                has_split = true;
            }
        }
        Ok(has_split)
    }

    fn belief(&self, member: Member) -> Belief {
        self.beliefs.get(&member).copied().unwrap_or(self.first_belief)
    }

    fn belief_mut(&mut self, member: Member) -> &mut Belief {
        self.beliefs.entry(member).or_insert(self.first_belief)
    }
}

/// Joins the groups whose next values are built differently, and are the same all the same.
fn joined<'a>(
    groups: impl Iterator<Item = Vec<Turning<'a>>>,
    judge: &mut Judge<'_>,
) -> Result<Vec<Vec<Turning<'a>>>, Spent> {
    let has_both_sides =
        |group: &[Turning<'_>]| group.iter().any(|it| it.0.member.side != group[0].0.member.side);
    let mut parts: Vec<Vec<Turning<'a>>> = Vec::new();
    'groups: for group in groups {
        let (variable, step) = group[0];
        for part in &mut parts {
            let other = part[0].0;
            let firsts = [variable.first, other.first].map(|first| judge.terms.as_constant(first));
            let start_apart = matches!(firsts, [Some(one), Some(other)] if one != other);
            let is_needless = has_both_sides(&group) && has_both_sides(part);
            if !start_apart && !is_needless && judge.are_same(step, variable.next, other.next)? {
                part.extend(group);
                continue 'groups;
            }
        }
        parts.push(group);
    }
    Ok(parts)
}
