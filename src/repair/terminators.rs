//! Blocks with no terminator, or with code after it. No preferred repair changes an edge.

use super::edit::Edit;
use super::plan::{Planner, Proposal, for_each_site};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::{MAX_LISTED, counted};
use crate::mir::{BlockId, BlockIdx, Label, Op, Site};

pub fn missing(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Vec<Vec<Proposal>> {
    let blocks = faults.iter().map(|fault| last_part(planner, fault.place.block?));
    blocks.map(|block| block.map(|block| endings(planner, block)).unwrap_or_default()).collect()
}

/// A block that `while` divides ends in the last of its parts.
fn last_part(planner: &Planner<'_>, id: BlockId) -> Option<BlockIdx> {
    let first = planner.analysis.cfg.position(id)?;
    let later = planner.function.blocks[first.index() + 1..].iter();
    Some(BlockIdx(first.0 + later.take_while(|block| block.part_of == Some(id)).count() as u32))
}

fn endings(planner: &Planner<'_>, block: BlockIdx) -> Vec<Proposal> {
    let label = planner.label(block);
    let mut choices = vec![Proposal::new(
        format!("End {label} by returning 0"),
        "it returns a synthesized zero",
        vec![Edit::ReturnZero(block)],
    )];
    if planner.wants_choices {
        choices.extend(likely_targets(planner, block).into_iter().map(|target| {
            let target = Label { span: label.span, ..planner.label(target) };
            let jump = vec![Edit::Append(block, Op::Jump { target })];
            Proposal::new(
                format!("End {label} with a jump to {target}"),
                format!("it jumps to {target}"),
                jump,
            )
        }));
    }
    choices
}

/// The blocks whose PHIs expect an edge from `block`, or else the next block in the file.
fn likely_targets(planner: &Planner<'_>, block: BlockIdx) -> Vec<BlockIdx> {
    let id = planner.label(block).id;
    let expects =
        |op: &Op| matches!(op, Op::Phi { inputs, .. } if inputs.iter().any(|input| input.block.id == id));
    let phis = planner.function.insts().filter(|(_, inst)| expects(&inst.op));
    let mut targets: Vec<_> = phis.map(|(site, _)| site.block).collect();
    targets.dedup();
    targets.truncate(MAX_LISTED);
    if targets.is_empty() {
        targets.extend(planner.function.block_indices().nth(block.index() + 1));
    }
    targets
}

pub fn followed_by_code(planner: &Planner<'_>, faults: &[&Diagnostic]) -> Vec<Vec<Proposal>> {
    for_each_site(faults, |_, first| {
        let end = Site { position: first.position.checked_sub(1)?, ..first };
        let terminator = &planner.function[end];
        let rest = || planner.function.insts_in(first.block).skip(first.position as usize);
        let (extra, code): (Vec<_>, Vec<_>) = rest().partition(|(_, inst)| inst.ends_block());
        let remove_extra = || extra.iter().map(|&(site, _)| Edit::Remove(site));
        let dropped = counted(extra.len(), "later terminator");

        let mut choices = Vec::new();
        if !code.is_empty() {
            let before = planner.function[first.block].insts.len() as u32;
            let edits = remove_extra().chain([Edit::Move { site: end, before }]).collect();
            let and_dropped =
                if extra.is_empty() { String::new() } else { format!(", and dropped {dropped}") };
            choices.push(Proposal::new(
                format!("Move `{terminator}` to the end of the block"),
                format!("moved `{terminator}` last, so that this code runs{and_dropped}"),
                edits,
            ));
        }
        choices.push(Proposal::new(
            format!("Remove what follows `{terminator}`"),
            format!("kept `{terminator}`, and dropped {dropped}"),
            rest().map(|(site, _)| Edit::Remove(site)).collect(),
        ));
        if let [(_, last)] = extra[..]
            && planner.function[first.block].insts.last() == Some(last)
        {
            choices.push(Proposal::new(
                format!("Remove `{terminator}`, and end with `{last}`"),
                format!("dropped `{terminator}`"),
                vec![Edit::Remove(end)],
            ));
        }
        Some(choices)
    })
}
