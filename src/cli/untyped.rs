//! Says so when a dump's result may hang on a type that the dump does not give.

use super::command::Options;
use super::terminal::say;
use crate::engine::{CheckedModule, FunctionEntry};
use crate::mir::{BinaryOp, Op, Printable};

/// A whole float and an integer print alike. Taking one for the other stops the program or changes nothing,
/// except where both operands of a division are mistaken.
pub fn warn_of_division(options: &Options, module: &CheckedModule) {
    if options.format.is_prose()
        && let Some(division) = first_division(module)
    {
        say(&format!(
            "warning: the dump gives no type for the divisor of {division}, so it is taken for an integer\n  \
             help: if the source has a float there, the result may be wrong; May's compiler prints the type"
        ));
    }
}

/// The first division by a number that has no type, in words.
pub fn first_division(module: &CheckedModule) -> Option<String> {
    module.functions.iter().find_map(division_in)
}

fn division_in(entry: &FunctionEntry) -> Option<String> {
    let analysis = &entry.unit.written.analysis;
    let function = &analysis.function;
    function.insts().find_map(|(_, inst)| {
        let Op::Binary { op: BinaryOp::Div, lhs, rhs, .. } = inst.op else { return None };
        let is_untyped = function.untyped_numbers.contains(&analysis.defs.origin(rhs.id));
        is_untyped.then(|| format!("`{lhs} / {rhs}` in `{}`", Printable(&function.name.node)))
    })
}
