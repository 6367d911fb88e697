//! A PHI is in the entry block, where no edge has been taken yet.

use super::Context;
use crate::diagnostic::Code;
use crate::mir::Site;

/// Returns whether it reported the PHI.
pub fn check(cx: &mut Context<'_>, site: Site) -> bool {
    let inst = &cx.function[site];
    let Some(dst) = inst.dst.filter(|_| site.block == cx.analysis.cfg.entry) else { return false };
    let message =
        format!("the PHI for {dst} is in the entry block, so it has no value when the function starts");
    let fault = cx.with_predecessors(cx.fault(Code::PhiInEntry, site, inst.op_span, message), site.block);
    let (strict, help) = match cx.analysis.cfg.predecessors(site.block) {
        [] => ("silently take the PHI for a copy of an input", "use a `copy` in its place"),
        _ => (
            "fail in LLVM's verifier",
            "add an entry block that jumps here, and give the PHI an input for it",
        ),
    };
    cx.report(fault.about(dst.id).strict(strict).help(help));
    true
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn it_is_that_alone_wherever_it_stands() {
        check(
            "
            bb0:
                %1 = const 1
                %2 = phi
                ;    ^^^ phi-in-entry
                ret %2
            ",
        );
    }
}
