//! A PHI reads an earlier PHI of its own block, on which the VM and LLVM disagree.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::analysis::Wiring;
use crate::diagnostic::Code;
use crate::mir::{BlockId, Op, Site};

pub fn check(cx: &mut Context<'_>, site: Site, wiring: &Wiring) {
    let analysis = cx.analysis;
    let mut kept_on: FxHashMap<Site, FxHashSet<BlockId>> = FxHashMap::default();
    let earlier_phi = wiring.wired.iter().find_map(|&(from, input)| {
        let def = analysis.defs.get(input.value.id)?;
        let earlier = def.site().filter(|def| def.block == site.block && def.position < site.position)?;
        let Op::Phi { inputs, .. } = &cx.function[earlier].op else { return None };
        // A PHI that keeps its value on this edge is the same before and after it is assigned.
        let keeps_value = kept_on
            .entry(earlier)
            .or_insert_with(|| {
                inputs.iter().filter(|own| own.value.id == input.value.id).map(|own| own.block.id).collect()
            })
            .contains(&input.block.id);
        (analysis.is_available_after(input.value.id, from) && !keeps_value).then_some((input, def))
    });
    let Some((input, def)) = earlier_phi else { return };
    let value = input.value;
    let message = format!(
        "this PHI reads {value}, an earlier PHI of {}, so the VM will give another result",
        cx.label(site.block)
    );
    let fault = cx.fault(Code::PhiOrderDependent, site, value.span, message).about(value.id);
    let fault = cx
        .with_definition(fault, def, "assigned first")
        .note(format!("compiled code assigns a block's PHIs at once; Hakorune's VM goes in order, and sees the new {value}"))
        .help(format!("copy {value} at the end of {}, and make the copy the input", input.block));
    cx.report(fault);
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_phi_that_keeps_its_value_may_be_read_by_a_later_one() {
        check(
            "
            bb0: br label bb1
            bb1: %1 = phi [%0, bb0], [%1, bb1]; %2 = phi [%0, bb0], [%1, bb1]; br label bb1
            ",
        );
    }
}
