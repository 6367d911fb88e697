//! A checked function, or a whole checked module, as LLVM IR.
//!
//! One lowering serves two scopes. Checks and hovers put one function in a throwaway module that
//! only declares its helpers and callees. Emission puts all functions in one module, with kinds
//! inferred across it, and follows a plan that says what to inline and where to collect.

mod body;
mod builtins;
mod calls;
mod codegen;
mod constants;
mod dispatch;
mod dwarf;
mod entry;
mod listing;
mod origins;
mod plan;
mod program;
mod scope;
mod value;

pub use listing::{FunctionIr, LineOrigin};
pub use origins::{FunctionOrigin, Origins};
pub use program::{LoweredProgram, lower_program};
pub use scope::{Program, ProgramOptions, Style};

use anyhow::Result;
use inkwell::context::Context;
use inkwell::module::Module;

use crate::check::Verified;
use body::Lowered;
use codegen::Codegen;

/// Lowers one function and runs LLVM's verifier on it. An error is always our own bug.
pub fn verify_function(function: Verified<'_>) -> Result<()> {
    lower_alone(function, Style::Nameless, |_, _| ())
}

/// The readable IR of one function, with the origin of each line.
pub fn function_ir(function: Verified<'_>) -> Result<FunctionIr> {
    lower_alone(function, Style::Readable, |_, lowered| {
        FunctionIr::new(&function.analysis().function, lowered)
    })
}

/// The readable IR of one function, as a module that also declares what the function refers to.
pub fn function_module_text(function: Verified<'_>) -> Result<String> {
    lower_alone(function, Style::Readable, |module, _| module.print_to_string().to_string())
}

/// Lowers and verifies a function in a throwaway module, and gives what `read` takes from that.
fn lower_alone<T>(
    function: Verified<'_>,
    style: Style,
    read: impl FnOnce(&Module<'_>, &Lowered<'_>) -> T,
) -> Result<T> {
    let context = Context::create();
    let codegen = Codegen::new(&context, None, style);
    let lowered = body::lower(&codegen, function.analysis(), None)?;
    codegen.verify()?;
    Ok(read(&codegen.module, &lowered))
}
