//! PHI inputs that are on the wrong edge: crossed, stale, or two for one predecessor.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::Edit;
use super::plan::{Planner, Proposal, for_each_site};
use crate::analysis::Wiring;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::MAX_LISTED;
use crate::mir::{BlockId, BlockIdx, PhiInput, Site};

/// How many more predecessors are offered for a stale input, besides the likeliest.
const MAX_OTHER_EDGES: usize = 3;

fn phi_of(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Wiring {
    let site = faults.first().and_then(|fault| fault.place.site);
    site.map(|site| Wiring::new(planner.analysis, site)).unwrap_or_default()
}

pub fn crossed(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Vec<Vec<Proposal>> {
    let Some(phi) = faults.first().and_then(|fault| fault.place.site) else { return Vec::new() };
    let wiring = Wiring::new(planner.analysis, phi);
    let crossed = wiring.crossed(planner.analysis, phi);
    let pairs = wiring
        .wired
        .iter()
        .filter_map(|&(from, input)| Some((input.value.span, (input, *crossed.get(&from)?))));
    let pairs: FxHashMap<_, _> = pairs.collect();
    for_each_site(faults, |fault, phi| {
        let &(first, partner) = pairs.get(&fault.span)?;
        let second = partner.input;
        let give = |input: PhiInput, other: PhiInput| Edit::ChangeInput {
            phi,
            input,
            to: Some((other.value.id, input.block.id)),
        };
        let values = format!("{} and {}", first.value, second.value);
        let edits = vec![give(first, second), give(second, first)];
        let exchange = Proposal::new(format!("Exchange {values}"), format!("exchanged {values}"), edits);
        Some(vec![exchange.safe_if(partner.is_sure)])
    })
}

pub fn duplicate(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Vec<Vec<Proposal>> {
    let wiring = phi_of(planner, faults);
    let conflicts: FxHashMap<_, _> = wiring.conflicts.iter().map(|&pair| (pair.1.block.span, pair)).collect();
    for_each_site(faults, |fault, phi| {
        let &(first, second) = conflicts.get(&fault.span)?;
        let keep = |kept: PhiInput, input: PhiInput| {
            Proposal::new(
                format!("Keep {} for {}, and remove {}", kept.value, kept.block, input.value),
                format!("kept {}, the first, as the VM does", kept.value),
                vec![Edit::ChangeInput { phi, input, to: None }],
            )
        };
        let mut choices = vec![keep(first, second), keep(second, first)];
        let fitting = wiring.missing.iter().take(MAX_LISTED).filter(|&&from| fits(planner, second, from));
        let relabelled = fitting.map(|&from| relabel(planner, phi, second, from));
        // One input too many and one too few are a wrong label. The first input is kept all the same.
        let is_mislabelled = wiring.missing.len() == 1 && conflicts.len() == 1 && wiring.stale.is_empty();
        let at = if is_mislabelled { 0 } else { choices.len() };
        choices.splice(at..at, relabelled);
        Some(choices)
    })
}

pub fn stale(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Vec<Vec<Proposal>> {
    let wiring = phi_of(planner, faults);
    let Some(phi) = faults.first().and_then(|fault| fault.place.site) else { return Vec::new() };
    let reversed: FxHashSet<_> =
        wiring.stale.iter().filter_map(|&input| Some(wiring.reversed(planner.analysis, input)?.1)).collect();
    let is_all_reversed = wiring.wired.is_empty()
        && reversed.len() == wiring.stale.len()
        && reversed.len() == wiring.missing.len();
    let matching = Matching::new(planner, phi, &wiring);
    let inputs: FxHashMap<_, _> = wiring.stale.iter().map(|&input| (input.block.span, input)).collect();
    for_each_site(faults, |fault, phi| {
        let input = *inputs.get(&fault.span)?;
        let mut choices = Vec::new();
        if let Some((value, from)) = wiring.reversed(planner.analysis, input) {
            let label = planner.label(from);
            let edits = vec![Edit::ChangeInput { phi, input, to: Some((value, label.id)) }];
            let change = format!("the value and the block: {value} from {label}");
            let exchange = Proposal::new(format!("Exchange {change}"), format!("exchanged {change}"), edits);
            // One such pair may be chance. If no input makes sense in any other way, it is the writer's order.
            choices.push(exchange.safe_if(is_all_reversed));
        }
        let chosen = matching.chosen.get(&(input.value.id.0, input.block.id)).copied();
        choices.extend(chosen.map(|(from, is_sure)| relabel(planner, phi, input, from).safe_if(is_sure)));
        if choices.first().is_some_and(|first| first.is_safe) {
            choices.truncate(1);
            return Some(choices);
        }
        let removal = Proposal::new(
            format!("Remove the input {input}"),
            "dropped the input",
            vec![Edit::ChangeInput { phi, input, to: None }],
        );
        // With an input on every edge, this one can never be read.
        choices.push(removal.safe_if(wiring.missing.is_empty()));
        if planner.wants_choices {
            let others =
                wiring.missing.iter().filter(|&&from| chosen.is_none_or(|(chosen, _)| chosen != from));
            let others = others.filter(|&&from| fits(planner, input, from)).take(MAX_OTHER_EDGES);
            choices.extend(others.map(|&from| relabel(planner, phi, input, from)));
        }
        Some(choices)
    })
}

fn relabel(planner: &Planner<'_>, phi: Site, input: PhiInput, from: BlockIdx) -> Proposal {
    let (value, label) = (input.value, planner.label(from));
    Proposal::new(
        format!("Take {value} from {label} instead of {}", input.block),
        format!("took {value} from {label} instead"),
        vec![Edit::ChangeInput { phi, input, to: Some((value.id, label.id)) }],
    )
}

fn fits(planner: &Planner<'_>, input: PhiInput, from: BlockIdx) -> bool {
    planner.analysis.fits_edge(input.value.id, from)
}

/// Gives stale inputs to the predecessors that have none, the nearest pairs first.
struct Matching {
    /// By the input's value and label: the predecessor, and whether no other pairing was possible.
    chosen: FxHashMap<(u32, BlockId), (BlockIdx, bool)>,
}

impl Matching {
    fn new(planner: &Planner<'_>, phi: Site, wiring: &Wiring) -> Self {
        let key = |input: &PhiInput| (input.value.id.0, input.block.id);
        let mut seen = FxHashSet::default();
        let stale: Vec<_> = wiring.stale.iter().copied().filter(|input| seen.insert(key(input))).collect();
        let missing: FxHashSet<_> = wiring.missing.iter().copied().collect();
        // Past a block that another input names, it is that input's value which flows on.
        let named = stale.iter().filter_map(|input| planner.analysis.cfg.position(input.block.id));
        let barriers: FxHashSet<_> = named.chain([phi.block]).collect();

        let mut pairs = Vec::new();
        let mut is_exhaustive = true;
        for (number, input) in stale.iter().enumerate() {
            let Some(start) = planner.analysis.cfg.position(input.block.id) else { continue };
            let found = |from, distance| pairs.push((!fits(planner, *input, from), distance, number, from));
            is_exhaustive &= search(planner, start, &missing, &barriers, found).is_some();
        }
        pairs.sort_unstable();

        let (mut of_input, mut of_edge) = (vec![0; stale.len()], FxHashMap::<_, u32>::default());
        for &(_, _, number, from) in pairs.iter().filter(|&&(is_misfit, ..)| !is_misfit) {
            of_input[number] += 1;
            *of_edge.entry(from).or_default() += 1;
        }
        let (mut chosen, mut taken) = (FxHashMap::default(), FxHashSet::default());
        for (is_misfit, _, number, from) in pairs {
            if !chosen.contains_key(&key(&stale[number])) && taken.insert(from) {
                let is_sure = is_exhaustive && !is_misfit && of_input[number] == 1 && of_edge[&from] == 1;
                chosen.insert(key(&stale[number]), (from, is_sure));
            }
        }
        // A label that leads nowhere is likely a slip for the one predecessor that is left out.
        if let ([input], &[from]) = (&stale[..], &wiring.missing[..])
            && fits(planner, *input, from)
        {
            chosen.entry(key(input)).or_insert((from, false));
        }
        Self { chosen }
    }
}

/// Visits the `goals` that `start` leads to, nearest first. Gives nothing if it had to give up.
fn search(
    planner: &Planner<'_>,
    start: BlockIdx,
    goals: &FxHashSet<BlockIdx>,
    barriers: &FxHashSet<BlockIdx>,
    mut found: impl FnMut(BlockIdx, u32),
) -> Option<()> {
    let mut left = goals.len();
    let mut seen = FxHashSet::from_iter([start]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((block, distance)) = queue.pop_front().filter(|_| left > 0) {
        planner.step()?;
        if goals.contains(&block) {
            found(block, distance);
            left -= 1;
        }
        let next = planner.analysis.cfg.successors(block).iter();
        queue.extend(
            next.filter(|&next| !barriers.contains(next) && seen.insert(*next))
                .map(|&next| (next, distance + 1)),
        );
    }
    Some(())
}
