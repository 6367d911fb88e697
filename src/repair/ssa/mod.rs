//! Rebuilds SSA for values that break its rules, by treating each as a variable.
//!
//! This is the construction of Cytron, Ferrante, Rosen, Wegman and Zadeck ("Efficiently Computing
//! Static Single Assignment Form and the Control Dependence Graph", 1991). It needs no reducible
//! graph. A PHI can only go on the iterated dominance frontier of the definitions, and is only made
//! once a use reaches it, so none is redundant and none is dead.

mod variable;

use rustc_hash::FxHashMap;

use super::draft::{Draft, new_input, new_inst};
use super::entry_block;
use crate::analysis::{Cfg, Dominators, Frontiers};
use crate::diagnostic::wording::{counted, listed};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{BlockId, BlockIdx, Op, Site, Span, ValueId};
use variable::{Mentions, Slot, Solution, Version};

/// The value that a fault is about, if rebuilding SSA mends it.
pub fn variable_of(fault: &Diagnostic) -> Option<ValueId> {
    use Code::{DuplicateDef, NotDominated, PhiIncomingNotDominated, UndefinedValue, UseBeforeDef};
    let is_mended = matches!(
        fault.code,
        DuplicateDef | NotDominated | PhiIncomingNotDominated | UndefinedValue | UseBeforeDef
    );
    fault.place.value.filter(|_| is_mended)
}

/// What rebuilding one variable took.
#[derive(Debug)]
pub struct Outcome {
    variable: ValueId,
    renamed: usize,
    phis: Vec<BlockId>,
    /// The blocks where the variable is read, or leaves for a PHI, with no definition.
    pub zeros: Vec<BlockId>,
}

impl Outcome {
    pub fn assumption(&self) -> String {
        let (variable, mut steps) = (self.variable, Vec::new());
        if !self.zeros.is_empty() {
            steps.push(format!("{variable} is a synthesized zero in {}", listed(self.zeros.iter())));
        }
        if self.renamed > 0 {
            steps.push(format!("renamed {}", counted(self.renamed, "definition")));
        }
        match self.phis.len() {
            0 => {}
            1 => steps.push(format!("added a PHI in {}", self.phis[0])),
            _ => steps.push(format!("added PHIs in {}", listed(self.phis.iter()))),
        }
        if steps.is_empty() { format!("{variable} keeps its last value") } else { steps.join(", ") }
    }

    pub fn title(&self) -> String {
        let variable = self.variable;
        let or_zero = if self.zeros.is_empty() { "" } else { ", with 0 where it has no value" };
        match (self.phis.len(), self.renamed) {
            (0, 0) => format!("Use 0 for {variable}"),
            (0, _) => format!("Give each definition of {variable} its own id{or_zero}"),
            (1, _) => format!("Merge {variable} with a PHI in {}{or_zero}", self.phis[0]),
            _ => format!("Merge {variable} with PHIs in {}{or_zero}", listed(self.phis.iter())),
        }
    }
}

pub fn rebuild(draft: &mut Draft, variables: &[ValueId]) -> FxHashMap<ValueId, Outcome> {
    let (cfg, solved) = loop {
        let cfg = Cfg::new(&draft.function);
        let dominators = Dominators::new(&cfg);
        let mut frontiers = Frontiers::new(&cfg, &dominators);
        let solve = |mentions: Mentions| {
            let solution = Solution::new(&mentions, &cfg, &dominators, &mut frontiers);
            (mentions, solution)
        };
        let solved: Vec<_> =
            Mentions::collect(&draft.function, &cfg, variables).into_iter().map(solve).collect();
        // The entry block cannot hold a PHI. The new one has no predecessors, so it will need none.
        match solved.iter().find(|(_, solution)| solution.phis.iter().any(|phi| phi.block == cfg.entry)) {
            Some((mentions, _)) => entry_block::add(draft, mentions.span),
            None => break (cfg, solved),
        }
    };
    let mut renaming = FxHashMap::default();
    let outcomes = solved.iter().map(|(mentions, solution)| {
        (mentions.variable, materialize(draft, &cfg, mentions, solution, &mut renaming))
    });
    let outcomes = outcomes.collect();
    rename(draft, &renaming);
    outcomes
}

/// The new id of each mention of a variable.
type Renaming = FxHashMap<Slot, ValueId>;

/// Names the versions of a variable, and adds its PHIs and zeros.
fn materialize(
    draft: &mut Draft,
    cfg: &Cfg,
    mentions: &Mentions,
    solution: &Solution,
    renaming: &mut Renaming,
) -> Outcome {
    let (variable, span) = (mentions.variable, mentions.span);
    let heir = solution.heir(mentions);
    let mut name = |version| if Some(version) == heir { variable } else { draft.fresh_name_for(variable) };
    let defs: Vec<_> = (0..mentions.defs.len()).map(|def| name(Version::Def(def))).collect();
    let phis: Vec<_> = (0..solution.phis.len()).map(|phi| name(Version::Phi(phi))).collect();

    let mut zeros = Vec::new();
    let mut resolve = |draft: &mut Draft, version, block: BlockIdx, span: Span| match version {
        Version::Def(def) => defs[def],
        Version::Phi(phi) => phis[phi],
        Version::Undefined => {
            zeros.push(draft.function[block].label.id);
            draft.zero(block, Some(variable), span)
        }
    };
    renaming.extend(mentions.defs.iter().copied().zip(defs.iter().copied()));
    for (used, &version) in mentions.uses.iter().zip(&solution.reaching) {
        renaming.insert(used.slot, resolve(draft, version, used.read_at.block, used.span));
    }
    for (phi, &dst) in solution.phis.iter().zip(&phis) {
        let edges = cfg.predecessors(phi.block).iter().zip(&phi.inputs);
        let input = |(&from, &version): (&BlockIdx, &Version)| {
            new_input(resolve(draft, version, from, span), draft.function[from].label.id, span)
        };
        let op = Op::Phi { inputs: edges.map(input).collect(), declared: None };
        draft.add_at_head(phi.block, new_inst(op, Some(dst), span));
    }

    let mut merges: Vec<_> = solution.phis.iter().map(|phi| draft.function[phi.block].label.id).collect();
    merges.sort_unstable();
    zeros.sort_unstable();
    zeros.dedup();
    Outcome { variable, renamed: defs.iter().filter(|&&name| name != variable).count(), phis: merges, zeros }
}

fn rename(draft: &mut Draft, renaming: &Renaming) {
    let function = &mut draft.function;
    for (position, param) in function.params.iter_mut().enumerate() {
        param.id = renaming.get(&Slot::Param(position)).copied().unwrap_or(param.id);
    }
    for block in function.block_indices() {
        for (position, inst) in function[block].insts.iter_mut().enumerate() {
            let site = Site { block, position: position as u32 };
            if let (Some(dst), Some(&name)) = (&mut inst.dst, renaming.get(&Slot::Dst(site))) {
                dst.id = name;
            }
            let mut numbers = 0..;
            inst.op.for_each_use_mut(|used| {
                let name = numbers.next().and_then(|number| renaming.get(&Slot::Use(site, number)));
                used.id = name.copied().unwrap_or(used.id);
            });
        }
    }
}
