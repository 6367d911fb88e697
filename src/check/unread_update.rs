//! A loop does arithmetic whose result reaches nothing, as when a variable's update has lost its PHI.

use super::Context;
use crate::analysis::Analysis;
use crate::diagnostic::{Code, quoted};
use crate::mir::{Effect, Op, Site};

/// A result that passes through more instructions than this is taken to be read.
const MAX_FOLLOWED: usize = 32;

pub fn check(cx: &mut Context<'_>) {
    let analysis = cx.analysis;
    let mut passed = Vec::new();
    for &block in analysis.cfg.reverse_postorder() {
        let Some(header) = analysis.loops.innermost(block) else { continue };
        for (site, inst) in cx.live_insts(block) {
            let (Some(dst), Op::Binary { .. }) = (inst.dst, &inst.op) else { continue };
            if !is_last_of_unread(analysis, site, &mut passed) {
                continue;
            }
            let message =
                format!("the loop at {} computes {dst}, and the result reaches nothing", cx.label(header));
            let hint = cx.fault(Code::UnreadUpdate, site, dst.span, message).about(dst.id);
            let phi = passed.iter().find(|phi| phi.block == header && cx.function[**phi].op.is_phi());
            cx.report(match phi {
                Some(&phi) => hint
                    .related(
                        cx.function[phi].op_span,
                        format!("it only goes round, by {}", quoted(cx.function, phi)),
                    )
                    .help("if it updates a variable, the code after the loop should read that PHI"),
                None => hint
                    .help(format!("if it updates a variable, a PHI in {} should take it", cx.label(header))),
            });
        }
    }
}

/// Follows the result at `start` into `passed`. Of several steps to one unread result, only the last counts.
fn is_last_of_unread(analysis: &Analysis, start: Site, passed: &mut Vec<Site>) -> bool {
    let order = |site: Site| (analysis.cfg.rank(site.block), site.position);
    passed.clear();
    passed.push(start);
    let mut next = 0;
    while let Some(&site) = passed.get(next) {
        for &reader in analysis.function[site].dst.iter().flat_map(|dst| analysis.defs.uses(dst.id)) {
            let op = &analysis.function[reader].op;
            let is_later_step = matches!(op, Op::Binary { .. }) && order(reader) > order(start);
            if is_later_step
                || !matches!(op.effect(), Effect::Computes | Effect::Merges)
                || passed.len() > MAX_FOLLOWED
            {
                return false;
            }
            if !passed.contains(&reader) {
                passed.push(reader);
            }
        }
        next += 1;
    }
    true
}
