//! A whole module as one LLVM module, with its entry and its exports.

use anyhow::{Result, anyhow, bail};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::values::FunctionValue;
use rustc_hash::FxHashSet;

use super::body;
use super::codegen::Codegen;
use super::dwarf::Dwarf;
use super::plan::{Plan, is_giant};
use super::scope::{Export, Program, ProgramOptions, Scope};
use crate::abi::ENTRY_SYMBOL;
use crate::analysis::ModuleIndex;
use crate::runtime;

/// A verified module, which only declares the helpers that it calls.
pub struct LoweredProgram<'ctx> {
    pub module: Module<'ctx>,
    /// The symbol of each MIR function, in module order.
    pub symbols: Vec<String>,
    /// The helpers that are worth inlining somewhere.
    pub hot_helpers: FxHashSet<&'static str>,
    /// Whether some function is too large for the optimising code generator.
    pub has_giant: bool,
}

pub fn lower_program<'ctx>(
    context: &'ctx Context,
    program: &Program<'_>,
    options: &ProgramOptions,
    is_optimised: bool,
) -> Result<LoweredProgram<'ctx>> {
    let exports = resolve_exports(program.index, &options.exports)?;
    let scope = Scope::new(program, &exports, options, is_optimised);
    let plan = Plan::new(&scope);
    let entry_origin = program.index.entry().and_then(|entry| scope.origin_of(&entry.name));
    let mut cg = Codegen::new(context, Some(&scope), options.style);
    if let (Some(origins), true) = (&options.origins, options.has_debug_info) {
        cg.dwarf = Some(Dwarf::new(context, &cg.module, origins, entry_origin, is_optimised)?);
    }
    let functions: Vec<_> = scope.functions.iter().map(|analysis| &analysis.function).collect();
    let functions: Vec<_> =
        functions.iter().map(|mir| cg.function(&mir.name.node, mir.params.len())).collect();
    let is_wanted = |position: &usize| options.for_reading || scope.kinds[*position].is_live;
    let (wanted, idle): (Vec<_>, Vec<_>) = (0..functions.len()).partition(is_wanted);

    match program.index.entry() {
        Some(entry) => cg.define_entry(entry, plan.recurses)?,
        None if functions.is_empty() => cg.define_dummy_entry()?,
        None => {}
    }
    exports.iter().try_for_each(|(symbol, callee)| cg.define_export(symbol, callee, plan.makes_garbage))?;
    for &position in &wanted {
        cg.is_hot.set(options.for_reading);
        body::lower(&cg, scope.functions[position], plan.functions[position].as_ref())?;
    }
    cg.define_dispatchers()?;
    let needed: FxHashSet<_> = cg.symbols.borrow().helpers.keys().copied().collect();

    // What cannot run is compiled all the same, but no time goes into making it fast.
    cg.is_hot.set(false);
    for &position in &idle {
        body::lower(&cg, scope.functions[position], None)?;
        cg.add_attributes(functions[position], &["noinline", "optnone"]);
    }
    cg.define_dispatchers()?;
    let kept: Vec<_> =
        if options.for_reading { wanted } else { idle }.iter().map(|&position| functions[position]).collect();
    keep_alive(&cg, &kept);
    functions.iter().for_each(|function| function.set_linkage(Linkage::Internal));

    trap_idle_helpers(&cg, &needed)?;
    if let Some(dwarf) = cg.dwarf.take() {
        dwarf.finish(&cg.module, entry_origin);
    }
    cg.verify().map_err(|error| anyhow!("internal error: LLVM rejected the module: {error}"))?;
    let symbols =
        functions.iter().map(|function| function.get_name().to_string_lossy().into_owned()).collect();
    let has_giant = scope.functions.iter().any(|analysis| is_giant(&analysis.function));
    Ok(LoweredProgram { has_giant, hot_helpers: cg.symbols.take().hot_helpers, module: cg.module, symbols })
}

fn resolve_exports<'a>(index: &'a ModuleIndex, names: &'a [String]) -> Result<Vec<Export<'a>>> {
    let mut exports: Vec<Export<'_>> = Vec::new();
    for name in names {
        let (_, callee) = index.named_by_user(name).map_err(|error| anyhow!("cannot export: {error}"))?;
        if name == ENTRY_SYMBOL || runtime::mentions(name) || name.starts_with("llvm.") || name.contains('\0')
        {
            bail!("cannot export `{name}`: the object needs that symbol for something else");
        }
        if exports.iter().all(|(symbol, _)| symbol != name) {
            exports.push((name, callee));
        }
    }
    Ok(exports)
}

/// Stops the optimiser from deleting functions that nothing calls.
fn keep_alive<'ctx>(cg: &Codegen<'ctx, '_>, functions: &[FunctionValue<'ctx>]) {
    if functions.is_empty() {
        return;
    }
    let pointers: Vec<_> =
        functions.iter().map(|function| function.as_global_value().as_pointer_value()).collect();
    let list = cg.ptr.const_array(&pointers);
    let global = cg.module.add_global(list.get_type(), None, "llvm.compiler.used");
    global.set_linkage(Linkage::Appending);
    global.set_section(Some("llvm.metadata"));
    global.set_initializer(&list);
}

/// Puts one trap in the place of all the helpers that only code which cannot run calls.
///
/// Hakorune adds such code to every module, and its helpers would bring much of the library into a small object.
fn trap_idle_helpers(cg: &Codegen<'_, '_>, needed: &FxHashSet<&str>) -> Result<()> {
    let mut idle = std::mem::take(&mut cg.symbols.borrow_mut().helpers);
    idle.retain(|name, _| !needed.contains(name));
    if idle.is_empty() {
        return Ok(());
    }
    let trap_type = cg.context.void_type().fn_type(&[], false);
    let trap = cg.module.add_function("ny.unreachable", trap_type, Some(Linkage::Internal));
    cg.add_attributes(trap, &["noinline", "optnone"]);
    cg.builder.position_at_end(cg.context.append_basic_block(trap, "entry"));
    cg.builder.build_call(cg.module.add_function("llvm.trap", trap_type, None), &[], "")?;
    cg.builder.build_unreachable()?;
    for helper in idle.into_values() {
        helper.replace_all_uses_with(trap);
        // SAFETY: the declaration has no uses left, and this was the last handle to it.
        unsafe { helper.delete() };
    }
    Ok(())
}
