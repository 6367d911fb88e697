//! Gives a partner to the instructions that are no steps, or whose step has none: that of a neighbour.

use super::outline::Outline;
use super::variables::Variables;
use super::{Bond, Partner, Partners};
use crate::mir::{BlockIdx, Inst, Op, Site};

/// The compiler gathers the outcome of `&&` and `||` in a PHI, and tests that again.
pub fn attach_tests(ours: &Outline<'_>, partners: &mut Partners) {
    for (site, inst) in ours.insts() {
        if let Op::Branch { cond, .. } = inst.op
            && let Some((merge, Op::Phi { .. })) = ours.definition(ours.root(cond.id))
            && let Some(&first) = ours.fork(merge.block).and_then(|fork| partners.get(&fork))
        {
            partners.entry(site).or_insert(Partner { bond: Bond::Serves, ..first });
        }
    }
}

pub fn attach(ours: &Outline<'_>, theirs: &Outline<'_>, variables: &Variables, partners: &mut Partners) {
    for (site, inst) in ours.insts().rev() {
        if !partners.contains_key(&site) && !inst.op.is_phi() {
            let leader = assignment(ours, variables, partners, site).or_else(|| reader(ours, partners, site));
            partners.extend(leader.map(|leader| (site, following(inst, leader))));
        }
    }
    for &block in &ours.blocks {
        let fork = ours.fork(block).and_then(|fork| partners.get(&fork).copied());
        let first = ours.function.insts_in(block).find_map(|(site, _)| partners.get(&site).copied());
        let mut last = None;
        for (site, inst) in ours.function.insts_in(block) {
            let own = partners.get(&site).copied().or_else(|| {
                if matches!(inst.op, Op::Jump { .. }) {
                    return jump(ours, theirs, partners, block, last);
                }
                let is_merge = inst.op.is_phi() && !ours.loops.is_header(block);
                if is_merge { fork.map(|fork| following(inst, fork)) } else { None }
            });
            let is_glue =
                matches!(inst.op, Op::Jump { .. } | Op::ReleaseStrong { .. } | Op::KeepAlive { .. });
            let bond = if is_glue { Bond::Serves } else { Bond::Near };
            last = own.or(last.or(first).or(fork).map(|near| Partner { bond: bond.min(near.bond), ..near }));
            partners.extend(last.map(|partner| (site, partner)));
        }
    }
}

/// An operation that the source does not have is not known to belong to the statement that reads it.
fn following(inst: &Inst, leader: Partner) -> Partner {
    let only_serves = matches!(inst.op, Op::Copy { .. } | Op::Const(_) | Op::Phi { .. });
    Partner { bond: if only_serves { leader.bond.min(Bond::Serves) } else { Bond::Near }, ..leader }
}

/// The partner of the instruction before a copy, if the two are one assignment.
fn assignment(ours: &Outline<'_>, variables: &Variables, partners: &Partners, site: Site) -> Option<Partner> {
    let Op::Copy { src } = ours.function[site].op else { return None };
    let before = Site { position: site.position.checked_sub(1)?, ..site };
    let is_assignment = ours.function[before].dst?.id == src.id && variables.contains_key(&src.id);
    if is_assignment && !ours.function[before].op.is_phi() { partners.get(&before).copied() } else { None }
}

/// The partner of the first instruction that reads the result, be it a PHI if there is no other.
fn reader(ours: &Outline<'_>, partners: &Partners, site: Site) -> Option<Partner> {
    let readers =
        ours.defs.uses(ours.function[site].dst?.id).iter().filter(|reader| partners.contains_key(reader));
    let first =
        readers.min_by_key(|&&reader| (ours.function[reader].op.is_phi(), reader.block != site.block))?;
    partners.get(first).copied()
}

/// The reference's jump that follows the partner of `last`, or that is on the same arm of a branch.
fn jump(
    ours: &Outline<'_>,
    theirs: &Outline<'_>,
    partners: &Partners,
    block: BlockIdx,
    last: Option<Partner>,
) -> Option<Partner> {
    let is_step = |(site, inst): &(Site, &Inst)| {
        !inst.op.is_phi() && partners.get(site).is_some_and(|it| it.bond == Bond::Same)
    };
    let twin = match (ours.function.insts_in(block).rfind(is_step), ours.cfg.predecessors(block)) {
        (Some((step, _)), _) => partners[&step].site.block,
        (None, &[from]) => {
            let arm = ours.cfg.successors(from).iter().position(|&arm| arm == block)?;
            let branch = partners.get(&ours.terminator(from)?).filter(|branch| branch.bond == Bond::Same)?;
            *theirs.cfg.successors(branch.site.block).get(arm)?
        }
        (None, _) => last?.site.block,
    };
    let site = theirs.terminator(twin).filter(|&end| matches!(theirs.function[end].op, Op::Jump { .. }))?;
    Some(Partner { site, bond: Bond::Serves })
}
