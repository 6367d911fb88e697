//! Instructions that stand too late in their block: PHIs, and definitions that follow a use.

use rustc_hash::FxHashSet;

use super::edit::Edit;
use super::motion::Obstacles;
use super::plan::{Planner, Proposal, for_each_site};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::counted;
use crate::mir::{Effect, Site, ValueId};

pub fn late_phis(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Vec<Vec<Proposal>> {
    let mut leading = None;
    for_each_site(faults, |_, site| {
        let insts = &planner.function[site.block].insts;
        let before =
            *leading.get_or_insert_with(|| insts.iter().take_while(|inst| inst.op.is_phi()).count() as u32);
        let title = format!("Move the PHI to the start of {}", planner.label(site.block));
        Some(vec![Proposal::new(title, "moved it up", vec![Edit::Move { site, before }]).safe_if(true)])
    })
}

pub fn late_definitions(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Vec<Vec<Proposal>> {
    // An earlier use pulls a definition further up than a later one would, so uses go in order.
    let mut order: Vec<_> = (0..faults.len()).collect();
    order.sort_by_key(|&fault| faults[fault].place.site);
    let Some(first) = faults.iter().find_map(|fault| fault.place.site) else { return Vec::new() };
    let obstacles = Obstacles::new(planner.analysis, first.block);
    let mut moved = FxHashSet::default();
    let mut choices = vec![Vec::new(); faults.len()];
    for fault in order {
        let place = &faults[fault].place;
        choices[fault].extend(
            place
                .site
                .zip(place.value)
                .and_then(|(used, value)| hoist(planner, &obstacles, used, value, &mut moved)),
        );
    }
    choices
}

/// `moved` holds the definitions that safe moves have already put higher up.
fn hoist(
    planner: &Planner<'_>,
    obstacles: &Obstacles<'_>,
    used: Site,
    value: ValueId,
    moved: &mut FxHashSet<Site>,
) -> Option<Proposal> {
    let def = planner.analysis.defs.get(value)?.site().filter(|def| def.block == used.block)?;
    let before = used.position;
    let needed = with_dependencies(planner, def, before, moved)?;
    let is_safe = needed.iter().all(|&site| obstacles.is_safe_move(site, before));
    if is_safe {
        moved.extend(&needed);
    }
    let with = match needed.len() {
        0 | 1 => String::new(),
        count => format!(", with {} that it needs", counted(count - 1, "instruction")),
    };
    let edits = needed.into_iter().map(|site| Edit::Move { site, before }).collect();
    let title = format!("Move the definition of {value} above its use{with}");
    Some(Proposal::new(title, format!("moved the definition up{with}"), edits).safe_if(is_safe))
}

/// `def` and the instructions from `before` on that it needs, each after its own operands.
///
/// Gives nothing if one has an effect, needs its own result, or would pass another definition of an operand.
fn with_dependencies(
    planner: &Planner<'_>,
    def: Site,
    before: u32,
    moved: &FxHashSet<Site>,
) -> Option<Vec<Site>> {
    let defs = &planner.analysis.defs;
    let (mut entered, mut done) = (FxHashSet::default(), FxHashSet::default());
    let mut order = Vec::new();
    let mut stack = vec![(def, false)];
    while let Some((site, has_operands)) = stack.pop() {
        planner.step()?;
        let inst = &planner.function[site];
        if has_operands {
            done.insert(site);
            order.push(site);
        } else if !done.contains(&site) && !moved.contains(&site) {
            if !entered.insert(site) || inst.op.effect() != Effect::Computes {
                return None;
            }
            stack.push((site, true));
            let mut is_ambiguous = false;
            inst.op.for_each_use(|used| {
                if defs.is_redefined(used.id) {
                    let mut passed =
                        planner.function[def.block].insts[before as usize..site.position as usize].iter();
                    is_ambiguous |= passed.any(|inst| {
                        planner.step().is_none() || inst.dst.is_some_and(|dst| dst.id == used.id)
                    });
                    return;
                }
                let operand = defs.get(used.id).and_then(|def| def.site());
                let late = operand.filter(|operand| operand.block == def.block && operand.position >= before);
                stack.extend(late.map(|site| (site, false)));
            });
            if is_ambiguous {
                return None;
            }
        }
    }
    Some(order)
}
