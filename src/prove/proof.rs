//! One attempt at a proof: walk both functions, weaken the guess until it holds, and match the events.

use rustc_hash::FxHashSet;

use super::behaviour::{Behaviour, Outline, walk};
use super::budget::{Budget, Spent};
use super::callees::Callees;
use super::guess::{Carrier, Guess, Member};
use super::invariants::candidates;
use super::judge::{Effort, Judge};
use super::matching::{Mismatch, mismatch};
use super::obstacle::Obstacle;
use super::terms::{Action, Symbol, Terms};

/// What building one term costs, in the solver's steps.
const STEPS_FOR_A_TERM: u64 = 8;

pub struct Attempt {
    /// `None` if the function is proved.
    pub obstacle: Option<Obstacle>,
    pub terms: Terms,
    /// The loop variables that have a counterpart, which a greater effort need not doubt.
    pub paired: Vec<Member>,
}

pub fn attempt(
    outlines: &[Outline<'_>; 2],
    callees: &Callees<'_>,
    effort: Effort,
    varying: &[Member],
    budget: &Budget<'_>,
) -> Result<Attempt, Spent> {
    let mut guess = Guess::new(effort, varying);
    let mut refuted = FxHashSet::default();
    loop {
        let mut terms = Terms::new();
        let count = outlines[0].analysis.function.params.len();
        let parameters: Vec<_> =
            (0..count).map(|position| terms.apply(Symbol::Parameter(position), &[])).collect();
        let reference = walk(&outlines[0], None, &parameters, (&mut terms, callees, &guess));
        let compiled = walk(&outlines[1], Some(&reference), &parameters, (&mut terms, callees, &guess));
        budget.spend(terms.count() as u64 * STEPS_FOR_A_TERM)?;

        let behaviours = [&reference, &compiled];
        let mut invariants = Vec::new();
        if effort == Effort::Invariants {
            invariants = candidates(&mut terms, &reference, &refuted);
        }
        let mut judge = Judge::new(effort, &mut terms, &reference, budget);
        judge.assumed = invariants.iter().map(|it| (it.steps[0], it.conditions[0])).collect();
        let known = refuted.len();
        for invariant in invariants {
            if !judge.holds(invariant.steps[1], invariant.conditions[1])? {
                refuted.insert(invariant.name);
            }
        }
        if guess.weaken(behaviours, &mut judge)? || refuted.len() > known {
            continue;
        }
        let mismatch = mismatch(behaviours, &mut judge)?;
        let paired = paired(behaviours);
        let obstacle = mismatch.map(|mismatch| match mismatch {
            Mismatch::Check(at) => Obstacle::MayStop(compiled.steps[at].site),
            Mismatch::Event(at) => obstacle(&terms, &reference, at, &paired),
        });
        return Ok(Attempt { obstacle, terms, paired });
    }
}

fn paired(behaviours: [&Behaviour; 2]) -> Vec<Member> {
    let variables =
        behaviours.map(|it| it.loops.iter().flat_map(|turning| &turning.variables).collect::<Vec<_>>());
    let values = variables.each_ref().map(|side| side.iter().map(|it| it.current).collect::<FxHashSet<_>>());
    let all = variables.iter().flatten().filter(|variable| variable.current != variable.first);
    all.filter(|it| values.iter().all(|side| side.contains(&it.current))).map(|it| it.member).collect()
}

/// Why the reference's event has no counterpart: mostly because a variable that it depends on has none.
fn obstacle(terms: &Terms, reference: &Behaviour, at: usize, paired: &[Member]) -> Obstacle {
    let step = reference.steps[at];
    let parts = [step.history, step.reach].map(|root| terms.parts_of(root));
    let paired: FxHashSet<_> = paired.iter().collect();
    let alone = reference.loops.iter().flat_map(|turning| &turning.variables).find(|variable| {
        matches!(variable.member.carrier, Carrier::Phi(_))
            && variable.current != variable.first
            && !paired.contains(&variable.member)
            && parts.iter().any(|parts| parts[variable.current.index()])
    });
    match (alone, terms.symbol(step.history)) {
        (Some(variable), _) => Obstacle::Variable(variable.site),
        (None, Symbol::Event(Action::EnterLoop(_) | Action::NextTurn(_))) => Obstacle::Loop(step.site),
        (None, _) => Obstacle::Event(step.site),
    }
}
