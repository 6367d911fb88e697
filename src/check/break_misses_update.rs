//! The code after a loop reads a PHI of its header, although a `break` comes after that variable's update.

use rustc_hash::FxHashMap;

use super::Context;
use crate::analysis::Sources;
use crate::diagnostic::{Code, quoted};
use crate::mir::{BlockIdx, Op, Operand, Site, ValueId};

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
    let (analysis, breaks) = (cx.analysis, breaks(cx));
    // For each variable, the exits that come after one of its updates.
    let mut missed: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (phi, variable) in sources.variables() {
        let updates = updates(cx, sources, phi);
        for exit in breaks.get(&phi.block).into_iter().flatten() {
            if let Some(&update) =
                updates.iter().find(|&&update| analysis.is_available_after(update, exit.from))
            {
                missed.entry(variable).or_default().push((exit, update));
            }
        }
    }
    if missed.is_empty() {
        return;
    }
    for (site, inst) in analysis.function.insts() {
        if inst.dst.is_some_and(|dst| sources.of(dst.id) != dst.id) {
            continue;
        }
        let mut check_read = |read: Operand, edge: Option<BlockIdx>| {
            let is_after = |exit: &Break| match edge {
                Some(edge) if site.block == exit.after => edge == exit.last,
                edge => analysis.dominators.dominates(exit.after, edge.unwrap_or(site.block)),
            };
            let variable = sources.of(read.id);
            let mut exits = missed.get(&variable).into_iter().flatten();
            if let Some(&(exit, update)) = exits.find(|(exit, _)| is_after(exit)) {
                missed.remove(&variable);
                report(cx, site, read, variable, exit, update);
            }
        };
        if let Op::Phi { inputs, .. } = &inst.op {
            inputs.iter().for_each(|input| check_read(input.value, analysis.cfg.position(input.block.id)));
        } else {
            inst.op.for_each_use(|&read| check_read(read, None));
        }
    }
}

fn report(cx: &mut Context<'_>, site: Site, read: Operand, variable: ValueId, exit: &Break, update: ValueId) {
    let (from, last, after) = (cx.label(exit.from), cx.label(exit.last), cx.label(exit.after));
    let message = format!("after the exit from {from}, this reads {variable} without its update, {update}");
    let mut hint = cx.fault(Code::BreakMissesUpdate, site, read.span, message).about(variable);
    if let Some((site, _)) = cx.analysis.definition(update) {
        hint = hint.related(cx.function[site].op_span, format!("updated in {}", quoted(cx.function, site)));
    }
    cx.report(
        hint.help(format!("if the update should count, {after} needs a PHI that takes {update} from {last}")),
    );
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
