//! The values of a faulty function that a use can reach without their one definition.

use crate::analysis::Analysis;
use crate::mir::{BlockIdx, Op, PhiInput};

/// Each by its `Defs::number`, with the block that defines it.
pub fn bypassed(analysis: &Analysis) -> Vec<(u32, BlockIdx)> {
    let Analysis { function, cfg, defs, .. } = analysis;
    let mut values = Vec::new();
    for (site, inst) in cfg.reverse_postorder().iter().flat_map(|&block| function.insts_in(block)) {
        let Op::Phi { inputs, .. } = &inst.op else {
            inst.op.for_each_use(|used| {
                values.extend((!analysis.is_available_at(used.id, site)).then_some(used.id))
            });
            continue;
        };
        let is_bypassed = |input: &&PhiInput| {
            let from = cfg.position(input.block.id).filter(|&from| cfg.is_reachable(from));
            from.is_some_and(|from| !analysis.is_available_after(input.value.id, from))
        };
        values.extend(inputs.iter().filter(is_bypassed).map(|input| input.value.id));
    }
    values.sort_unstable();
    values.dedup();
    let located = |value| Some((defs.number(value)? as u32, defs.get(value)?.site()?.block));
    values.into_iter().filter(|&value| !defs.is_redefined(value)).filter_map(located).collect()
}
