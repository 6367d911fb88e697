//! Says so when a program is given arguments that cannot reach it.

use super::terminal::say;
use crate::analysis::builtins::{Builtin, Constructor, Function};
use crate::analysis::{EntryArgument, NewObject, Target};
use crate::engine::CheckedModule;

pub fn warn_if_lost(module: &CheckedModule) {
    if are_lost(module) {
        say(
            "warning: the program will not see its arguments: the compiler has made `args` a new array in `main`\n  \
             help: run Hakorune's compiler with NYASH_BUILD_STATIC_MAIN_ENTRY=1, which keeps `args` a parameter",
        );
    }
}

fn are_lost(module: &CheckedModule) -> bool {
    let Some(entry) = module.index.entry() else { return false };
    let Some(function) = module.function_named(&entry.name) else { return false };
    let makes_array = Target::New(NewObject::Builtin(Constructor::Array));
    let first = function.unit.written.analysis.targets.iter().next();
    let mut all = module.functions.iter().flat_map(|function| function.unit.written.analysis.targets.iter());
    !entry.entry_arguments().contains(&EntryArgument::CommandLine)
        && first.is_some_and(|(site, target)| site.position == 0 && *target == makes_array)
        && all.all(|(_, target)| *target != Target::Builtin(Builtin::Function(Function::Argv)))
}
