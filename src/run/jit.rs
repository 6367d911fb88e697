//! Compiles a program in memory and runs it on the built-in runtime.

use anyhow::{Context as _, Result, anyhow};
use inkwell::context::Context;
use inkwell::module::Linkage;

use crate::abi::{ENTRY_SYMBOL, stand_in};
use crate::emit::{Compilation, EmitOptions, undefined};
use crate::lower::Program;
use crate::runtime;

/// Only the part that is touched takes memory.
const STACK_BYTES: usize = 256 << 20;

/// Returns the program's result. A run-time error, or a call of `exit`, ends this process.
pub fn run(program: &Program<'_>, options: &EmitOptions) -> Result<i64> {
    let context = Context::create();
    let Compilation { module, code_level, .. } = Compilation::new(&context, program, options)?.optimize()?;
    let mut mappings = Vec::new();
    for (name, symbol) in undefined(&module) {
        match runtime::resident_address(&name).or_else(|| stand_in::address_of(&name)) {
            Some(address) => mappings.push((symbol, address)),
            // No library can supply a weak symbol here, and this process's own must not.
            None if symbol.get_linkage() == Linkage::ExternalWeak => {
                let pointer = symbol.as_pointer_value();
                pointer.replace_all_uses_with(pointer.get_type().const_null());
            }
            None => {}
        }
    }
    let engine = module
        .create_jit_execution_engine(code_level.for_code_generation())
        .map_err(|error| anyhow!("cannot start LLVM's JIT: {error}"))?;
    for (symbol, address) in mappings {
        engine.add_global_mapping(&symbol.as_pointer_value(), address);
    }
    // SAFETY: the lowering defines the entry symbol with this signature, and `engine` outlives the call.
    let entry = unsafe { engine.get_function::<unsafe extern "C" fn() -> i64>(ENTRY_SYMBOL)?.into_raw() };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        // SAFETY: the code was built from checked MIR and has passed LLVM's verifier.
        stand_in::result_of(unsafe { entry() })
    });
    thread
        .context("cannot start the program's thread")?
        .join()
        .map_err(|_| anyhow!("the built-in runtime failed"))
}
