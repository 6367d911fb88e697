//! A PHI in a loop's body takes the value that a variable had before the loop, and so resets it.

use rustc_hash::FxHashMap;

use super::Context;
use crate::analysis::Sources;
use crate::diagnostic::{Code, quoted};
use crate::mir::Op;

pub fn check(cx: &mut Context<'_>, sources: &Sources<'_>) {
    let analysis = cx.analysis;
    let mut variables = FxHashMap::default();
    for (phi, dst) in sources.variables() {
        variables.extend(analysis.start_values(phi).into_iter().map(|start| ((phi, sources.of(start)), dst)));
    }
    for &block in analysis.cfg.reverse_postorder() {
        let Some(header) = analysis.loops.innermost(block).filter(|&header| header != block) else {
            continue;
        };
        for (site, inst) in cx.live_insts(block) {
            let Op::Phi { inputs, .. } = &inst.op else { break };
            if inst.dst.is_none_or(|dst| sources.of(dst.id) != dst.id) {
                continue;
            }
            let Some(phi) = inputs.iter().find_map(|input| analysis.updated_phi(header, input.value.id))
            else {
                continue;
            };
            let reset = inputs
                .iter()
                .find_map(|input| Some((input, *variables.get(&(phi, sources.of(input.value.id)))?)));
            let Some((input, variable)) = reset else { continue };
            let (value, from) = (input.value, input.block);
            let message = format!(
                "on the edge from {from} this PHI takes {value}, which {variable} had before the loop"
            );
            let hint = cx
                .fault(Code::PhiTakesStartValue, site, value.span, message)
                .about(value.id)
                .related(cx.function[phi].op_span, format!("the variable, in {}", quoted(cx.function, phi)));
            cx.report(
                hint.help(format!("unless the variable is meant to start again, take {variable} instead")),
            );
        }
    }
}
