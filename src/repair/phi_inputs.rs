//! PHIs that lack a value: for an edge, for every edge, or for the start of the function.

use rustc_hash::FxHashMap;

use super::edit::Edit;
use super::entry_block;
use super::plan::{Planner, Proposal, for_each_site};
use crate::analysis::Wiring;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::listed;
use crate::mir::{BlockIdx, Op, Site, ValueId};

/// How many of the values that are available on an edge are offered for it.
const MAX_OFFERED: usize = 4;

pub fn in_entry(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Vec<Vec<Proposal>> {
    let start_values = entry_block::start_values(planner.function);
    for_each_site(faults, |fault, site| {
        let inst = &planner.function[site];
        let (Op::Phi { inputs, .. }, Some(dst)) = (&inst.op, inst.dst) else { return None };
        let is_loop_header = !planner.analysis.cfg.predecessors(site.block).is_empty();
        Some(vec![match inputs.first().map(|input| input.value) {
            Some(first) if is_loop_header => {
                let start = match start_values.contains(&first.id) {
                    true => format!("its first input, {first}"),
                    false => "a synthesized zero".to_owned(),
                };
                Proposal::new(
                    format!("Add an entry block, and start {dst} at {start}"),
                    format!("added an entry block, and {dst} starts at {start}"),
                    vec![Edit::AddEntryBlock(fault.span)],
                )
            }
            Some(src) => Proposal::new(
                format!("Replace the PHI with a copy of {src}"),
                format!("it copies its first input, {src}"),
                vec![Edit::Replace(site, Op::Copy { src })],
            ),
            None => Proposal::new(
                "Replace the PHI with the constant 0",
                format!("{dst} is a synthesized zero"),
                vec![Edit::ReplaceWithZero(site)],
            ),
        }])
    })
}

pub fn missing(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Vec<Vec<Proposal>> {
    for_each_site(faults, |_, phi| {
        let wiring = Wiring::new(planner.analysis, phi);
        let mut reaching = Reaching::new(planner, phi, &wiring)?;
        let preferred: Vec<_> =
            wiring.missing.iter().map(|&from| (from, reaching.on_edge(&wiring, from))).collect();
        let mut fillings = vec![preferred.clone()];
        if planner.wants_choices {
            if let [(from, value)] = preferred[..] {
                let available =
                    planner.analysis.values_available_after(from).filter(|&other| Some(other) != value);
                fillings.extend(available.take(MAX_OFFERED).map(|other| vec![(from, Some(other))]));
            }
            if preferred.iter().any(|(_, value)| value.is_some()) {
                fillings.push(preferred.iter().map(|&(from, _)| (from, None)).collect());
            }
        }
        Some(fillings.iter().map(|filling| fill(planner, phi, filling)).collect())
    })
}

fn fill(planner: &Planner<'_>, phi: Site, filling: &[(BlockIdx, Option<ValueId>)]) -> Proposal {
    let zeros: Vec<_> =
        filling.iter().filter(|(_, value)| value.is_none()).map(|&(from, _)| planner.label(from)).collect();
    let values =
        filling.iter().filter_map(|&(from, value)| Some(format!("{} from {}", value?, planner.label(from))));
    let values: Vec<_> = values.collect();
    let parts = [
        (!values.is_empty()).then(|| listed(values.iter())),
        (!zeros.is_empty()).then(|| format!("a synthesized zero from {}", listed(zeros.iter()))),
    ];
    let inputs = Vec::from_iter(parts.into_iter().flatten()).join(", and ");
    let edits = filling.iter().map(|&(from, value)| Edit::AddInput { phi, from, value }).collect();
    Proposal::new(format!("Take {inputs}"), format!("it takes {inputs}"), edits)
}

/// Other values for a PHI's input that is not available on its edge. Only a person can choose among them.
pub fn replacements(planner: &Planner<'_>, fault: &Diagnostic) -> Vec<Proposal> {
    let Some(phi) = fault.place.site else { return Vec::new() };
    let wiring = Wiring::new(planner.analysis, phi);
    let Some(&(from, input)) = wiring.wired.iter().find(|(_, input)| input.value.span == fault.span) else {
        return Vec::new();
    };
    let replacement = |value| {
        let change = format!("{value} from {} instead of {}", input.block, input.value);
        let edits = vec![Edit::ChangeInput { phi, input, to: Some((value, input.block.id)) }];
        Proposal::new(format!("Take {change}"), format!("took {change}"), edits)
    };
    planner.analysis.values_available_after(from).take(MAX_OFFERED).map(replacement).collect()
}

/// Finds which of a PHI's own values reaches an edge: the one that was defined last on the way.
struct Reaching<'a> {
    planner: &'a Planner<'a>,
    phi: Site,
    dst: ValueId,
    /// The answer for the end of each block that defines an input, or has been passed before.
    known: FxHashMap<BlockIdx, Option<ValueId>>,
}

impl<'a> Reaching<'a> {
    fn new(planner: &'a Planner<'a>, phi: Site, wiring: &Wiring) -> Option<Self> {
        let analysis = planner.analysis;
        let idom = analysis.dominators.idom(phi.block)?;
        let mut defined: Vec<_> = wiring
            .wired
            .iter()
            .filter_map(|(_, input)| Some((analysis.defs.get(input.value.id)?.site(), input.value.id)))
            .filter(|&(site, value)| site.is_none_or(|site| analysis.is_available_after(value, site.block)))
            .collect();
        // In this order a definition follows those that dominate it, and replaces them.
        defined.sort_by_key(|(site, _)| {
            site.map(|site| (analysis.dominators.subtree(site.block).start, site.position))
        });
        let mut known = FxHashMap::from_iter([(idom, None)]);
        for (site, value) in defined {
            let block =
                site.map(|site| site.block).filter(|&block| !analysis.dominators.dominates(block, idom));
            known.insert(block.unwrap_or(idom), Some(value));
        }
        Some(Self { planner, phi, dst: planner.function[phi].dst?.id, known })
    }

    fn on_edge(&mut self, wiring: &Wiring, from: BlockIdx) -> Option<ValueId> {
        let analysis = self.planner.analysis;
        if analysis.defs.is_redefined(self.dst) {
            return Some(self.dst);
        }
        if analysis.loops.contains(self.phi.block, from) {
            return analysis.update_on_edge(self.phi, wiring, from).or(Some(self.dst));
        }
        let mut passed = Vec::new();
        // Every predecessor is below the PHI's immediate dominator, which is known.
        let value = analysis.dominators.chain(from).find_map(|block| {
            passed.push(block);
            self.known.get(&block).copied()
        })?;
        self.known.extend(passed.into_iter().map(|block| (block, value)));
        value
    }
}
