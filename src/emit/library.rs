//! Brings the runtime library into a program: the fast paths as IR to inline, and the rest as machine code.

use anyhow::{Result, anyhow, bail};
use inkwell::llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::module::Module;
use inkwell::values::{BasicValue, GlobalValue};
use rustc_hash::FxHashSet;

use crate::runtime::{self, Library};

/// Gives the optimiser the bodies of these helpers.
pub fn import(module: &Module<'_>, library: &Library, helpers: &FxHashSet<&str>) -> Result<()> {
    if helpers.is_empty() {
        return Ok(());
    }
    let mut inline_layer = std::ptr::null_mut();
    // SAFETY: the buffer is a copy, which the lazily read module takes over; `Module` then owns that.
    let inline_layer = unsafe {
        let bytes = library.bitcode;
        let buffer =
            LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), c"ny".as_ptr());
        if LLVMGetBitcodeModuleInContext2(module.get_context().raw(), buffer, &mut inline_layer) != 0 {
            bail!("internal error: LLVM cannot read the runtime library");
        }
        Module::new(inline_layer)
    };
    inline_layer.set_triple(&module.get_triple());
    // The linker reads the body of each function that the program declares, and only that of those.
    for function in inline_layer.get_functions() {
        let symbol = function.get_name().to_string_lossy().into_owned();
        if runtime::helper(&symbol).is_some() && !helpers.contains(&*symbol) {
            function.as_global_value().set_name("");
        }
    }
    module
        .link_in_module(inline_layer)
        .map_err(|error| anyhow!("internal error in the runtime library: {error}"))
}

/// The functions and variables that a module uses and does not define, with their names.
pub fn undefined<'ctx>(module: &Module<'ctx>) -> Vec<(String, GlobalValue<'ctx>)> {
    let symbols =
        module.get_functions().map(|function| function.as_global_value()).chain(module.get_globals());
    let used = symbols
        .filter(|symbol| symbol.is_declaration() && symbol.as_pointer_value().get_first_use().is_some());
    used.map(|symbol| (symbol.get_name().to_string_lossy().into_owned(), symbol)).collect()
}

/// Assembly that defines all that the module needs of the library, in local symbols.
pub fn assembly(module: &Module<'_>, library: &Library, with_stand_in: bool) -> String {
    let symbols = undefined(module).into_iter().map(|(name, _)| name);
    if with_stand_in { library.assembly_with_stand_in(symbols) } else { library.assembly(symbols) }
}
