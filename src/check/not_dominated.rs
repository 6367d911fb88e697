//! A value is used where some path has not defined it.

use super::Context;
use crate::analysis::Def;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{BlockIdx, Operand, Site};

pub fn check(cx: &mut Context<'_>, site: Site, used: Operand) {
    let Some(def) = cx.analysis.defs.get(used.id) else { return };
    if def.site().is_some_and(|def| cx.comes_later_in_block(def, site)) {
        return;
    }
    let message = format!("{used} is not defined on every path to {}", cx.label(site.block));
    let fault = cx.fault(Code::NotDominated, site, used.span, message).about(used.id);
    if let Some(fault) = explain(cx, fault, def, site.block, None) {
        let help = match cx.analysis.cfg.predecessors(site.block) {
            [_, _, ..] => format!(
                "merge it with a PHI in {}, giving a value for each predecessor",
                cx.label(site.block)
            ),
            _ => "merge it with a PHI where the paths meet".to_owned(),
        };
        let earlier = def.site().and_then(|def| common_dominator(cx, def.block, site.block));
        let help =
            earlier.map_or(help.clone(), |block| format!("{help}, or define it in {}", cx.label(block)));
        cx.report(fault.strict(&format!("use 0 for {used} on that path")).help(help));
    }
}

/// Adds the definition and a way around it. Gives nothing if another fault is the likely cause.
pub fn explain(
    cx: &mut Context<'_>,
    fault: Diagnostic,
    def: Def,
    goal: BlockIdx,
    beyond: Option<BlockIdx>,
) -> Option<Diagnostic> {
    let site = def.site()?;
    if !cx.has_sound_edges && !cx.analysis.cfg.is_reachable(site.block) {
        return None;
    }
    let fault = cx.with_definition(fault, def, "defined only");
    Some(cx.with_path(fault, site.block, goal, beyond))
}

/// The nearest block above the definition that dominates the use, if it is not far.
fn common_dominator(cx: &Context<'_>, def: BlockIdx, used: BlockIdx) -> Option<BlockIdx> {
    let dominators = &cx.analysis.dominators;
    dominators
        .chain(def)
        .take(256)
        .find(|&block| dominators.dominates(block, used))
        .filter(|&block| block != def)
}
