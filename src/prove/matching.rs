//! Shows that each event of the reference is one of the compiled function's, with the same history.
//!
//! An event counts only if the reference comes to it without failing, which leaves the compiled
//! function free after an error. The last event of a run is a return, so nothing can be added either.

use rustc_hash::{FxHashMap, FxHashSet};

use super::behaviour::{Behaviour, Step};
use super::budget::Spent;
use super::judge::{Effort, Judge, unfailing};
use super::terms::{Symbol, Term, Terms};

/// An event is compared with this many of the compiled function's, the nearest in order.
const MOST_CANDIDATES: usize = 8;

pub enum Mismatch {
    /// This step of the reference has no counterpart.
    Event(usize),
    /// All have, unless this check of the compiled function fails.
    Check(usize),
}

pub fn mismatch(
    [reference, compiled]: [&Behaviour; 2],
    judge: &mut Judge<'_>,
) -> Result<Option<Mismatch>, Spent> {
    let by_terms: FxHashMap<_, _> =
        compiled.events().map(|(at, step)| ((step.reach, step.history), at)).collect();
    let twin = |step: &Step| by_terms.get(&(step.reach, step.history)).copied();
    let twins = reference.events().filter_map(|(at, step)| Some((at, twin(step)?)));
    let risk = first_risk(judge.terms, [reference, compiled], twins);
    let mut open =
        reference.events().filter(|(_, step)| twin(step).is_none_or(|twin| twin > risk)).peekable();
    if judge.effort == Effort::Terms || open.peek().is_none() {
        let may_fail = open.peek().map(|_| Mismatch::Check(risk));
        return Ok(open
            .find(|(_, step)| twin(step).is_none())
            .map(|(at, _)| Mismatch::Event(at))
            .or(may_fail));
    }

    let unfailing = unfailing(judge.terms, compiled, &[]);
    let mut failing = None;
    for (at, step) in open {
        let candidates =
            twin(step).map_or_else(|| candidates(judge.terms, [reference, compiled], at), |it| vec![it]);
        let is_done = |terms: &mut Terms, is_checked: bool| {
            candidates.iter().fold(Term::FALSE, |rest, &candidate| {
                let Step { reach, history, .. } = compiled.steps[candidate];
                let is_same = terms.same(history, step.history);
                let mut is_done = terms.apply(Symbol::Both, &[reach, is_same]);
                if is_checked {
                    is_done = terms.apply(Symbol::Both, &[is_done, unfailing[candidate]]);
                }
                terms.apply(Symbol::Choice, &[is_done, Term::TRUE, rest])
            })
        };
        if failing.is_none() {
            let claim = is_done(judge.terms, true);
            if judge.holds(at, claim)? {
                continue;
            }
            let fails = |step: &Step| {
                let is_true = |condition| judge.is_true_in_counterexample(condition);
                step.needs.is_some_and(|needs| is_true(step.reach) && !is_true(needs))
            };
            let before = &compiled.steps[..candidates.iter().copied().max().unwrap_or(0)];
            failing = before.iter().position(fails);
        }
        let claim = is_done(judge.terms, false);
        if failing.is_none() || !judge.holds(at, claim)? {
            return Ok(Some(Mismatch::Event(at)));
        }
    }
    Ok(failing.map(Mismatch::Check))
}

/// The events of the compiled function that could be this one of the reference.
fn candidates(terms: &Terms, behaviours: [&Behaviour; 2], at: usize) -> Vec<usize> {
    let wanted = behaviours[0].steps[at].history;
    let could_be = |step: &Step| {
        let mut pairs = terms.arguments(wanted).iter().zip(terms.arguments(step.history));
        terms.symbol_number(wanted) == terms.symbol_number(step.history)
            && pairs.all(|(&one, &other)| {
                one == other || terms.as_constant(one).and(terms.as_constant(other)).is_none()
            })
    };
    let [theirs, mut ours] = behaviours.map(|behaviour| {
        behaviour.events().filter(|(_, step)| could_be(step)).map(|(at, _)| at).collect::<Vec<_>>()
    });
    let first = theirs.partition_point(|&earlier| earlier < at).saturating_sub(MOST_CANDIDATES / 2);
    ours.drain(..first.min(ours.len().saturating_sub(MOST_CANDIDATES)));
    ours.truncate(MOST_CANDIDATES);
    ours
}

/// The first check of the compiled function that the reference does not plainly make too, and in time.
///
/// `twins` are the events that are the same on both sides.
fn first_risk(
    terms: &Terms,
    [reference, compiled]: [&Behaviour; 2],
    twins: impl Iterator<Item = (usize, usize)>,
) -> usize {
    // For each step of the compiled function, the first event of the reference that may depend on its passing.
    let mut deadlines = vec![usize::MAX; compiled.steps.len() + 1];
    twins.for_each(|(theirs, ours)| deadlines[ours] = deadlines[ours].min(theirs));
    for at in (0..compiled.steps.len()).rev() {
        deadlines[at] = deadlines[at].min(deadlines[at + 1]);
    }
    let (mut exact, mut made) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
    for (at, step) in reference.steps.iter().enumerate() {
        if let Some(needs) = step.needs {
            exact.insert((step.reach, step.history, needs));
            made.entry(needs).or_default().push((at, step.reach));
        }
    }
    let lists = Lists::new(terms);
    let is_risk = |(at, step): (usize, &Step)| {
        let Some(needs) = step.needs else { return false };
        let in_time =
            made.get(&needs).into_iter().flatten().take_while(|&&(made_at, _)| made_at < deadlines[at]);
        !exact.contains(&(step.reach, step.history, needs))
            && !in_time.into_iter().any(|&(_, reach)| lists.extends(step.reach, reach))
    };
    compiled.steps.iter().enumerate().position(is_risk).unwrap_or(usize::MAX)
}

/// The lists of conjuncts form a tree, in which each has this range of a preorder.
struct Lists(Vec<std::ops::Range<usize>>);

impl Lists {
    fn new(terms: &Terms) -> Self {
        let links = terms.all().filter(|&term| *terms.symbol(term) == Symbol::Both);
        let links: Vec<_> = links.map(|list| (list.index(), terms.arguments(list)[0].index())).collect();
        let mut sizes = vec![1; terms.count()];
        links.iter().rev().for_each(|&(list, rest)| sizes[rest] += sizes[list]);
        let (mut ranges, mut used) = (vec![0..0; terms.count()], vec![1; terms.count()]);
        ranges[Term::TRUE.index()] = 0..sizes[Term::TRUE.index()];
        for (list, rest) in links {
            if !ranges[rest].is_empty() {
                let start = ranges[rest].start + used[rest];
                ranges[list] = start..start + sizes[list];
                used[rest] += sizes[list];
            }
        }
        Self(ranges)
    }

    /// Whether `longer` has all the conjuncts of `shorter`, and so implies it.
    fn extends(&self, longer: Term, shorter: Term) -> bool {
        let own = &self.0[longer.index()];
        !own.is_empty() && self.0[shorter.index()].contains(&own.start)
    }
}
