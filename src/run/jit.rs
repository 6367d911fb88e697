//! Compiles a program in memory and runs it on the built-in runtime.

use anyhow::{Context as _, Result, anyhow};
use inkwell::context::Context;
use inkwell::module::Linkage;

use crate::abi::{ENTRY_SYMBOL, RUN_TIME_ERROR, stand_in};
use crate::emit::{Compilation, EmitOptions};
use crate::lower::Program;

/// Only the part that is touched takes memory.
const STACK_BYTES: usize = 256 << 20;

/// Returns the program's result. A run-time error, or a call of `exit`, ends this process.
pub fn run(program: &Program<'_>, options: &EmitOptions) -> Result<i64> {
    let context = Context::create();
    let module = Compilation::new(&context, program, options)?.optimize()?.module;
    let mut mappings = Vec::new();
    for function in module.get_functions().filter(|function| function.count_basic_blocks() == 0) {
        let name = function.get_name().to_string_lossy();
        match stand_in::address_of(&name) {
            Some(address) => mappings.push((function, address)),
            // No library can supply a weak symbol here, and this process's own must not.
            None if function.get_linkage() == Linkage::ExternalWeak => {
                let global = function.as_global_value().as_pointer_value();
                global.replace_all_uses_with(global.get_type().const_null());
            }
            None => {}
        }
    }
    let engine = module
        .create_jit_execution_engine(options.level.for_code_generation())
        .map_err(|error| anyhow!("cannot start LLVM's JIT: {error}"))?;
    for (function, address) in mappings {
        engine.add_global_mapping(&function, address);
    }
    // SAFETY: the lowering defines the entry symbol with this signature, and `engine` outlives the call.
    let entry = unsafe { engine.get_function::<unsafe extern "C" fn() -> i64>(ENTRY_SYMBOL)?.into_raw() };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        report_stack_overflow();
        // SAFETY: the code was built from checked MIR and has passed LLVM's verifier.
        stand_in::result_of(unsafe { entry() })
    });
    thread
        .context("cannot start the program's thread")?
        .join()
        .map_err(|_| anyhow!("the built-in runtime failed"))
}

/// Makes a memory fault a run-time error. In checked code only the end of the stack causes one.
fn report_stack_overflow() {
    extern "C" fn on_fault(_: libc::c_int) {
        const MESSAGE: &str = "error: the stack overflowed; the recursion is endless or too deep\n";
        // SAFETY: both calls are async-signal-safe, and the buffer is a constant.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(RUN_TIME_ERROR.into());
        }
    }
    // SAFETY: a zeroed `sigaction` is valid, and Rust gives each thread the alternate stack that this asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_fault as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_ONSTACK;
        libc::sigaction(libc::SIGSEGV, &action, std::ptr::null_mut());
    }
}
