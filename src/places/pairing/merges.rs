//! Pairs PHIs, by their variable and by the steps that they stand between.

use rustc_hash::FxHashMap;

use super::align::Alignment;
use super::outline::Outline;
use super::variables::Variables;
use super::{Bond, Partner, Partners};
use crate::mir::{Name, Site};

/// A PHI is tried against this many, on each side of where it is expected.
const REACH: usize = 8;

pub fn pair(
    ours: &Outline<'_>,
    theirs: &Outline<'_>,
    alignment: &Alignment<'_>,
    variables: &Variables,
    partners: &mut Partners,
) {
    // By whether they head a loop, and by variable. Without a variable, one PHI for each block.
    let mut phis = FxHashMap::<(bool, Option<&Name>), Vec<Site>>::default();
    for (site, inst) in theirs.insts().filter(|(_, inst)| inst.op.is_phi()) {
        let name = inst.dst.and_then(|dst| theirs.function.variables.get(&dst.id));
        for name in name.map(Some).into_iter().chain((site.position == 0).then_some(None)) {
            phis.entry((theirs.loops.is_header(site.block), name)).or_default().push(site);
        }
    }
    for (site, inst) in ours.insts().filter(|(_, inst)| inst.op.is_phi()) {
        let [(_, from), (_, to)] = alignment.between(ours.starts[site.block.index()]);
        let fork = ours.fork(site.block).and_then(|fork| partners.get(&fork)).map(|partner| partner.site);
        let nearest = |name| {
            let alike = phis.get(&(ours.loops.is_header(site.block), name))?;
            let start = |phi: &Site| theirs.starts[phi.block.index()];
            let first = alike.partition_point(|phi| start(phi) < from).saturating_sub(REACH);
            let rated = alike[first..].iter().take(2 * REACH).map(|phi| {
                let distance = start(phi).abs_diff(start(phi).clamp(from, to));
                let depths = ours.loops.depth(site.block).abs_diff(theirs.loops.depth(phi.block));
                (fork.is_none() || theirs.fork(phi.block) != fork, distance, depths, *phi)
            });
            rated.min().map(|(has_other_fork, distance, _, phi)| (!has_other_fork || distance == 0, phi))
        };
        let name = inst.dst.and_then(|dst| variables.get(&dst.id));
        let is_idle = inst.dst.is_some_and(|dst| ours.root(dst.id) != dst.id);
        let (own, any) = (name.and_then(|name| nearest(Some(name))), nearest(None));
        let (partner, bond) = match (own, any) {
            (Some((true, phi)), _) => (phi, Bond::Same),
            (_, Some((true, phi))) => (phi, Bond::Serves),
            (Some((false, phi)), _) if !is_idle => (phi, Bond::Near),
            _ => continue,
        };
        partners.insert(site, Partner { site: partner, bond });
    }
}
