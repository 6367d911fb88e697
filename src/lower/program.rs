//! A whole module as one LLVM module, with its entry, its exports and the helpers that it uses.

use anyhow::{Result, anyhow, bail};
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};
use inkwell::values::FunctionValue;
use rustc_hash::FxHashSet;

use super::codegen::Codegen;
use super::support::SUPPORT;
use super::{Style, body};
use crate::abi::ENTRY_SYMBOL;
use crate::analysis::{
    Analysis, EntryArgument, FunctionKinds, Kind, ModuleIndex, Root, Signature, Target, infer_program,
};
use crate::check::Verified;
use crate::mir::{Kinds, Name};

/// A module in which no function has an error.
pub struct Program<'a> {
    pub functions: Vec<Verified<'a>>,
    pub index: &'a ModuleIndex,
}

impl<'a> Program<'a> {
    /// The symbols that the program's own instructions call by name.
    pub fn externs(&self) -> impl Iterator<Item = &'a str> {
        let targets = self.functions.iter().flat_map(|function| function.analysis().targets.iter());
        targets.filter_map(|(_, target)| match target {
            Target::Runtime { symbol, .. } => Some(symbol.name),
            Target::Library { name, .. } => Some(name.as_str()),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct ProgramOptions {
    pub style: Style,
    /// Functions that get a global `i64(i64...)` wrapper.
    pub exports: Vec<String>,
    /// Whether the entry function gets the real command line, or an empty array.
    pub passes_argv: bool,
    /// Keeps every function whole and optimises it, whether or not it can run, for someone to read.
    pub for_reading: bool,
}

/// What the lowering of one function may know about all the others.
pub struct Scope<'a> {
    pub index: &'a ModuleIndex,
    /// Every kind that can occur in the program.
    pub universe: Kinds,
    /// Exports and externs, whose names no local function may take.
    pub global_symbols: FxHashSet<&'a str>,
    functions: Vec<&'a Analysis>,
    kinds: Vec<FunctionKinds>,
}

impl<'a> Scope<'a> {
    fn new(program: &Program<'a>, exports: &[(&'a str, &Signature)]) -> Self {
        let index = program.index;
        let functions: Vec<_> = program.functions.iter().map(|function| function.analysis()).collect();
        let root = |callee: &Signature, args| Some((index.position(&callee.name)?, args));
        let kind = |argument: &EntryArgument| match argument {
            EntryArgument::Instance(class) => Kind::instance_of(class),
            EntryArgument::CommandLine => Kinds::ARRAY.into(),
        };
        let entry =
            index.entry().and_then(|entry| root(entry, entry.entry_arguments().iter().map(kind).collect()));
        let exported = exports
            .iter()
            .filter_map(|(_, callee)| root(callee, vec![Kinds::INTEGER.into(); callee.param_count()]));
        let roots: Vec<Root> = entry.into_iter().chain(exported).collect();
        let (kinds, universe) = infer_program(&functions, index, &roots);

        let global_symbols = program.externs().chain(exports.iter().map(|&(symbol, _)| symbol)).collect();
        Self { index, universe, global_symbols, functions, kinds }
    }

    pub fn kinds(&self, name: &str) -> Option<&FunctionKinds> {
        self.index.position(name).map(|position| &self.kinds[position])
    }

    /// The kinds of a function's parameters and result.
    pub fn shape(&self, name: &str) -> Option<(Vec<Kinds>, Kinds)> {
        let position = self.index.position(name)?;
        let (analysis, kinds) = (self.functions[position], &self.kinds[position]);
        let params = analysis.function.params.iter().map(|param| kinds.values.get(analysis, param.id).set);
        Some((params.collect(), kinds.result.set))
    }
}

/// Returns the verified module, and the symbol that each MIR function has in it.
pub fn lower_program<'ctx>(
    context: &'ctx Context,
    program: &Program<'_>,
    options: &ProgramOptions,
) -> Result<(Module<'ctx>, Vec<String>)> {
    let exports = resolve_exports(program.index, &options.exports)?;
    let scope = Scope::new(program, &exports);
    let cg = Codegen::new(context, Some(&scope), options.style);
    let functions: Vec<_> = scope.functions.iter().map(|analysis| &analysis.function).collect();
    let functions: Vec<_> =
        functions.iter().map(|mir| cg.function(&mir.name.node, mir.params.len())).collect();
    let is_wanted = |position: &usize| options.for_reading || scope.kinds[*position].is_live;
    let (wanted, idle): (Vec<_>, Vec<_>) = (0..functions.len()).partition(is_wanted);

    match program.index.entry() {
        Some(entry) => cg.define_entry(entry, options.passes_argv)?,
        None if functions.is_empty() => cg.define_dummy_entry()?,
        None => {}
    }
    exports.iter().try_for_each(|(symbol, callee)| cg.define_export(symbol, callee))?;
    wanted.iter().try_for_each(|&position| body::lower(&cg, scope.functions[position]).map(drop))?;
    cg.define_dispatchers()?;
    let needed = SUPPORT.closure(cg.symbols.borrow().helpers.keys().map(Name::as_str));

    // What cannot run is compiled all the same, but no time goes into making it fast.
    for &position in &idle {
        body::lower(&cg, scope.functions[position])?;
        cg.add_attributes(functions[position], &["noinline", "optnone"]);
    }
    cg.define_dispatchers()?;
    let kept: Vec<_> =
        if options.for_reading { wanted } else { idle }.iter().map(|&position| functions[position]).collect();
    keep_alive(&cg, &kept);
    functions.iter().for_each(|function| function.set_linkage(Linkage::Internal));

    trap_idle_helpers(&cg, &needed)?;
    link_helpers(&cg, &needed)?;
    cg.verify().map_err(|error| anyhow!("internal error: LLVM rejected the module: {error}"))?;
    let symbols =
        functions.iter().map(|function| function.get_name().to_string_lossy().into_owned()).collect();
    Ok((cg.module, symbols))
}

fn resolve_exports<'a>(index: &'a ModuleIndex, names: &'a [String]) -> Result<Vec<(&'a str, &'a Signature)>> {
    let mut exports: Vec<(&str, &Signature)> = Vec::new();
    for name in names {
        let (_, callee) = index.named_by_user(name).map_err(|error| anyhow!("cannot export: {error}"))?;
        if name == ENTRY_SYMBOL || SUPPORT.contains(name) || name.starts_with("llvm.") || name.contains('\0')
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
/// Hakorune adds such code to every module, and its helpers would take most of a small program's build.
fn trap_idle_helpers(cg: &Codegen<'_, '_>, needed: &FxHashSet<&str>) -> Result<()> {
    let mut idle = std::mem::take(&mut cg.symbols.borrow_mut().helpers);
    idle.retain(|name, _| !needed.contains(name.as_str()));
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

fn link_helpers(cg: &Codegen<'_, '_>, needed: &FxHashSet<&str>) -> Result<()> {
    let text = MemoryBuffer::create_from_memory_range_copy(SUPPORT.text(needed).as_bytes(), "support");
    let internal = |error| anyhow!("internal error in the support library: {error}");
    let helpers = cg.context.create_module_from_ir(text).map_err(internal)?;
    cg.module.link_in_module(helpers).map_err(internal)?;
    let linked = needed.iter().filter_map(|name| cg.module.get_function(name));
    linked
        .filter(|helper| helper.count_basic_blocks() > 0)
        .for_each(|helper| helper.set_linkage(Linkage::Internal));
    Ok(())
}
