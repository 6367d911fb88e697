//! The optimisation pipeline.

use anyhow::{Result, anyhow};
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;

use super::OptLevel;

pub fn run(module: &Module<'_>, machine: &TargetMachine, level: OptLevel) -> Result<()> {
    let pipeline = match level {
        OptLevel::O0 => return Ok(()),
        OptLevel::O1 => "default<O1>",
        OptLevel::O2 => "default<O2>",
        OptLevel::O3 => "default<O3>",
    };
    module
        .run_passes(pipeline, machine, PassBuilderOptions::create())
        .map_err(|error| anyhow!("internal error: LLVM could not optimise the module: {error}"))
}
