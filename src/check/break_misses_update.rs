//! The code after a loop reads a PHI of its header, although a `break` comes after that variable's update.

use rustc_hash::FxHashMap;

use super::Context;
use crate::analysis::Sources;
use crate::diagnostic::{Code, quoted};
use crate::mir::{BlockIdx, Op, Site, ValueId};

/// How many exits of a loop, and updates of a variable, are tried; and how far an exit is followed.
const MAX_TRIED: usize = 8;

/// An exit from the body, followed to where it joins another way out.
struct Break {
    from: BlockIdx,
    /// The edge by which it joins.
    last: BlockIdx,
    after: BlockIdx,
}

pub fn check(cx: &mut Context<'_>, sources: &Sources<'_>) {
    let breaks = breaks(cx);
    for (phi, dst) in sources.variables() {
        let Some(breaks) = breaks.get(&phi.block) else { continue };
        let updates = updates(cx, sources, phi);
        let missed = breaks.iter().filter_map(|exit| {
            Some((exit, *updates.iter().find(|&&update| cx.analysis.is_available_after(update, exit.from))?))
        });
        let missed: Vec<_> = missed.collect();
        if missed.is_empty() {
            continue;
        }
        let stale_read = sources.reads(dst).into_iter().find_map(|read| {
            let is_after = |exit: &Break| match read.edge {
                Some(edge) if read.site.block == exit.after => edge == exit.last,
                edge => cx.analysis.dominators.dominates(exit.after, edge.unwrap_or(read.site.block)),
            };
            Some((read, *missed.iter().find(|(exit, _)| is_after(exit))?))
        });
        let Some((read, (exit, update))) = stale_read else { continue };
        let (from, after) = (cx.label(exit.from), cx.label(exit.after));
        let message = format!("after the exit from {from}, this reads {dst} without its update, {update}");
        let mut hint = cx.fault(Code::BreakMissesUpdate, read.site, read.operand.span, message).about(dst);
        if let Some((site, _)) = cx.analysis.definition(update) {
            hint =
                hint.related(cx.function[site].op_span, format!("updated in {}", quoted(cx.function, site)));
        }
        let help = format!(
            "if the update should count, {after} needs a PHI that takes {update} from {}",
            cx.label(exit.last)
        );
        cx.report(hint.help(help));
    }
}

/// By the header of their loop.
fn breaks(cx: &Context<'_>) -> FxHashMap<BlockIdx, Vec<Break>> {
    let (cfg, loops) = (&cx.analysis.cfg, &cx.analysis.loops);
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &from in cfg.reverse_postorder() {
        let Some(header) = loops.innermost(from) else { continue };
        for &to in cfg.successors(from).iter().filter(|&&to| !loops.contains(header, to)) {
            let next = |&(_, block): &(_, BlockIdx)| {
                if let &[next] = cfg.successors(block) { Some((block, next)) } else { None }
            };
            let mut edges = std::iter::successors(Some((from, to)), next).take(MAX_TRIED);
            let joining = edges.find(|&(_, block)| cfg.predecessors(block).len() > 1);
            let known = found.entry(header).or_default();
            if let Some((last, after)) = joining
                && cx.analysis.dominators.dominates(header, after)
                && known.len() < MAX_TRIED
            {
                known.push(Break { from, last, after });
            }
        }
    }
    found
}

/// The values that the body gives to a header's PHI, directly or through other PHIs. The later come first.
fn updates(cx: &Context<'_>, sources: &Sources<'_>, phi: Site) -> Vec<ValueId> {
    let (mut updates, mut next, mut merge) = (Vec::new(), 0, Some(&cx.function[phi].op));
    while let Some(op) = merge {
        let inputs = if let Op::Phi { inputs, .. } = op { &inputs[..] } else { &[] };
        for value in inputs.iter().take(MAX_TRIED).map(|input| sources.of(input.value.id)) {
            let is_of_body = cx.analysis.definition(value).is_some_and(|(site, op)| {
                cx.analysis.loops.contains(phi.block, site.block) && !(op.is_phi() && site.block == phi.block)
            });
            if is_of_body && updates.len() < MAX_TRIED && !updates.contains(&value) {
                updates.push(value);
            }
        }
        merge = updates.get(next).and_then(|&value| Some(cx.analysis.definition(value)?.1));
        next += 1;
    }
    updates
}
