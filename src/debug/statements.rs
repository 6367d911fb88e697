//! Where each statement of a source begins in its compiled function.

use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::mir::{Op, Site, Span};
use crate::places::FunctionPlaces;

/// The instructions before which a statement is about to run, each with that statement. `text` is its file's.
///
/// The compiler scatters copies and constants, so they count only for a statement that has nothing else.
pub fn beginnings(analysis: &Analysis, paired: &FunctionPlaces, text: &str) -> FxHashMap<Site, Span> {
    let Analysis { function, cfg, dominators, loops, .. } = analysis;
    let mut statements = FxHashMap::<Span, Vec<Site>>::default();
    for (site, inst) in cfg.reverse_postorder().iter().flat_map(|&block| function.insts_in(block)) {
        let Some(spot) = paired.spot(site).filter(|spot| spot.is_exact && !inst.op.is_phi()) else {
            continue;
        };
        let closes_block = text[spot.statement.span.range()].starts_with('}') && is_scattered(&inst.op);
        let feeds_phi = paired.pairing.partner(site).is_some_and(|it| paired.reference[it.site].op.is_phi());
        if !closes_block && !feeds_phi {
            statements.entry(spot.statement.span).or_default().push(site);
        }
    }
    let mut beginnings = FxHashMap::default();
    for (statement, mut sites) in statements {
        if sites.iter().any(|&site| !is_scattered(&function[site].op)) {
            sites.retain(|&site| !is_scattered(&function[site].op));
        }
        let mut firsts = Vec::<Site>::new();
        for site in sites {
            let leads_here = |first: &Site| {
                dominators.dominates(first.block, site.block)
                    && loops.innermost(first.block) == loops.innermost(site.block)
            };
            if !firsts.iter().any(leads_here) {
                firsts.push(site);
            }
        }
        beginnings.extend(firsts.into_iter().map(|site| (site, statement)));
    }
    beginnings
}

fn is_scattered(op: &Op) -> bool {
    matches!(
        op,
        Op::Const(_)
            | Op::Copy { .. }
            | Op::Jump { .. }
            | Op::Nop
            | Op::KeepAlive { .. }
            | Op::ReleaseStrong { .. }
            | Op::Safepoint { .. }
    )
}
