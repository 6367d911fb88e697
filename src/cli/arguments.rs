//! The compiler makes `args` a new array in `main`. This finds it, or says that arguments cannot reach it.

use super::terminal::say;
use crate::analysis::builtins::{Builtin, Constructor, Function};
use crate::analysis::{Analysis, EntryArgument, NewObject, Target};
use crate::engine::{CheckedModule, Origin};
use crate::mir::{Callee, Inst, Op, Site};

/// The instruction that makes `args`, if the source's `main` has that parameter.
pub fn inlined(Origin { unit, places, .. }: &Origin, module: &CheckedModule) -> Option<Site> {
    fn first_object(function: &crate::mir::Function) -> Option<(Site, &Inst)> {
        let is_new =
            |(_, inst): &(Site, &Inst)| matches!(inst.op, Op::Call { callee: Callee::Constructor(_), .. });
        function.insts_in(function.entry_block()).find(is_new)
    }
    let entry = module.index.entry().filter(|entry| entry.name == "main")?;
    let written = places.translated(&entry.name).filter(|written| written.refusal.is_none())?;
    let span = first_object(&written.function)?.1.span.shifted(written.at.span.start);
    if unit.program.files[written.at.file.index()].text.get(span.range()) != Some("args") {
        return None;
    }
    Some(first_object(&module.function_named(&entry.name)?.unit.verified()?.analysis().function)?.0)
}

pub fn warn_if_lost(module: &CheckedModule) {
    if are_lost(module) {
        say(
            "warning: the program will not see its arguments: the compiler has made `args` a new array in `main`\n  \
             help: run Hakorune's compiler with NYASH_BUILD_STATIC_MAIN_ENTRY=1, which keeps `args` a parameter",
        );
    }
}

/// Nobody has said that there will be arguments, but the array is read and never filled, as only `args` is.
pub fn warn_if_surely_lost(module: &CheckedModule) {
    let entry = module.index.entry().and_then(|entry| module.function_named(&entry.name));
    let Some(Analysis { function, defs, .. }) = entry.map(|entry| &entry.unit.written.analysis) else {
        return;
    };
    let Some(array) =
        function.blocks.get(function.entry_block().index()).and_then(|block| block.insts.first()?.dst)
    else {
        return;
    };
    let methods = function.insts().filter_map(|(_, inst)| {
        let Op::Call { callee: Callee::Method { name, receiver: Some(receiver), .. }, .. } = &inst.op else {
            return None;
        };
        (defs.origin(receiver.id) == array.id && name.node != "birth").then_some(name.node.as_str())
    });
    let methods: Vec<_> = methods.collect();
    if !methods.is_empty()
        && methods.iter().all(|name| matches!(*name, "get" | "length" | "len" | "size" | "isEmpty"))
    {
        warn_if_lost(module);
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
