//! Compiles a program in memory and runs it on the stand-in for the kernel.

mod perf_map;

use std::ffi::{CString, c_char};

use anyhow::{Context as _, Result, anyhow};
use inkwell::module::Linkage;

use crate::abi::ENTRY_SYMBOL;
use crate::abi::stand_in::SETTING;
use crate::emit::{Compilation, EmitOptions, nameless_context, undefined};
use crate::lower::Program;
use crate::runtime;
use perf_map::PerfMap;

type Entry = unsafe extern "C" fn() -> i64;
/// `run_program` in `runtime/core/stand_in.c`.
type Starter = unsafe extern "C" fn(Entry, *const *const c_char) -> i64;

/// Returns the program's result. A run-time error, or a call of `exit`, ends this process.
pub fn run(program: &Program<'_>, options: &EmitOptions) -> Result<i64> {
    let context = nameless_context();
    let Compilation { module, code_level, .. } = Compilation::new(&context, program, options)?.optimize()?;
    let mut mappings = Vec::new();
    for (name, symbol) in undefined(&module) {
        match runtime::resident_address(&name) {
            Some(address) => mappings.push((symbol, address)),
            // No library can supply a weak symbol here, and this process's own must not.
            None if symbol.get_linkage() == Linkage::ExternalWeak => {
                let pointer = symbol.as_pointer_value();
                pointer.replace_all_uses_with(pointer.get_type().const_null());
            }
            None => {}
        }
    }
    let perf_map = PerfMap::is_asked_for().then(|| PerfMap::prepare(&module)).transpose()?;
    let engine = module
        .create_jit_execution_engine(code_level.for_code_generation())
        .map_err(|error| anyhow!("cannot start LLVM's JIT: {error}"))?;
    for (symbol, address) in mappings {
        engine.add_global_mapping(&symbol.as_pointer_value(), address);
    }
    // SAFETY: the lowering defines the entry symbol with this signature, and `engine` outlives the call.
    let entry = unsafe { engine.get_function::<Entry>(ENTRY_SYMBOL)?.into_raw() };
    if let Some(map) = perf_map {
        map.write(&engine)?;
    }
    start(entry)
}

fn start(entry: Entry) -> Result<i64> {
    let arguments = SETTING.get().into_iter().flat_map(|setting| &setting.arguments);
    let arguments: Result<Vec<_>, _> = arguments.map(|argument| CString::new(argument.as_str())).collect();
    let arguments = arguments.context("an argument must not contain NUL")?;
    let list: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).chain([std::ptr::null()]).collect();
    let starter =
        runtime::resident_address("ny.run_program").context("the runtime library cannot start a program")?;
    // SAFETY: that is the library's signature, and the code was built from checked MIR and has been verified.
    Ok(unsafe { std::mem::transmute::<usize, Starter>(starter)(entry, list.as_ptr()) })
}
