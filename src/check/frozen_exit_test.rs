//! A loop's exit branches on a comparison that was made before the loop, of a variable that the loop changes.

use rustc_hash::FxHashMap;

use super::Context;
use crate::analysis::Sources;
use crate::diagnostic::{Code, quoted};
use crate::mir::Op;

pub fn check(cx: &mut Context<'_>, sources: &Sources<'_>) {
    let (analysis, loops) = (cx.analysis, &cx.analysis.loops);
    let mut variables = FxHashMap::default();
    for (phi, dst) in sources.variables() {
        variables.extend(
            analysis.start_values(phi).into_iter().map(|start| ((phi.block, sources.of(start)), dst)),
        );
    }
    for &block in analysis.cfg.reverse_postorder() {
        let Some(header) = loops.innermost(block) else { continue };
        let Some((exit, cond, arms)) = analysis.branch(block) else { continue };
        let Some((test, Op::Compare { lhs, rhs, .. })) = sources.definition(cond) else { continue };
        if loops.contains(header, test.block) || arms.iter().all(|&arm| loops.contains(header, arm)) {
            continue;
        }
        let frozen = [lhs, rhs]
            .into_iter()
            .find_map(|start| Some((start, variables.get(&(header, sources.of(start.id)))?)));
        let Some((start, variable)) = frozen else { continue };
        let message = format!(
            "this exit tests {start} as it was before the loop, not {variable}, which the loop changes"
        );
        let hint = cx
            .fault(Code::FrozenExitTest, exit, cx.function[exit].op_span, message)
            .about(cond)
            .related(start.span, format!("compared once, in {}", quoted(cx.function, test)));
        cx.report(
            hint.help(format!("if it is meant to follow the variable, compare {variable} inside the loop")),
        );
    }
}
