//! A value has more than one definition.

use super::Context;
use crate::analysis::Def;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Op;

pub fn check(cx: &mut Context<'_>) {
    let defs = &cx.analysis.defs;
    for &again in &defs.redefinitions {
        let value = again.operand(cx.function);
        let Some(first) = defs.get(value.id) else { continue };
        let fault =
            Diagnostic::new(Code::DuplicateDef, value.span, format!("{value} is defined more than once"));
        let fault = match again.site() {
            Some(site) => fault.at(cx.function, site),
            None => fault.in_function(cx.function).label("repeated among the parameters"),
        };
        let is_copy =
            |def: Def| def.site().is_some_and(|site| matches!(cx.function[site].op, Op::Copy { .. }));
        let block = |def: Def| def.site().map(|site| site.block);
        let help = match is_copy(first) && is_copy(again) && block(first) != block(again) {
            true => "these look like edge copies, which stand in for a PHI; `--lenient` turns them into one",
            false => "give each definition its own id, and merge them with a PHI where paths meet",
        };
        let fault = cx.with_definition(fault.about(value.id), first, "first defined");
        cx.report(fault.strict("silently use whichever definition it lowered last").help(help));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn the_uses_of_the_value_are_not_blamed() {
        check(
            "
            bb0: br %0, label bb1, label bb2
            bb1: %1 = const 1; br label bb3
            bb2:
                %1 = const 2
              ; ^^ duplicate-def
                br label bb3
            bb3: ret %1
            ",
        );
    }
}
