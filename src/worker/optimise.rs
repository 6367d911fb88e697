//! The tasks in which LLVM optimises. Whoever asks has seen to it that the module's errors can be repaired.

use std::io::{self, Write};

use anyhow::{Context as _, Result};
use inkwell::context::Context;

use crate::emit::{self, Compilation, EmitOptions};
use crate::engine::CheckedModule;
use crate::ide::Listing;
use crate::lower::{Program, ProgramOptions};

const STACK_BYTES: usize = 256 << 20;

pub fn object(module: &CheckedModule) -> Result<()> {
    on_deep_stack(module, |program| {
        let mut stdout = io::stdout().lock();
        stdout.write_all(&emit::object(program, &EmitOptions::default())?)?;
        Ok(stdout.flush()?)
    })
}

pub fn listings(module: &CheckedModule, send: impl Fn(Listing) -> Result<()> + Send) -> Result<()> {
    on_deep_stack(module, move |program| {
        let readable = ProgramOptions { for_reading: true, ..ProgramOptions::default() };
        let (options, context) =
            (EmitOptions { program: readable, ..EmitOptions::default() }, Context::create());
        let compilation = Compilation::new(&context, program, &options)?.optimize()?;
        let symbols = compilation.symbols.clone();
        send(Listing { symbols: symbols.clone(), text: compilation.ir() })?;
        send(Listing { symbols, text: compilation.assembly()? })
    })
}

fn on_deep_stack(module: &CheckedModule, work: impl FnOnce(&Program<'_>) -> Result<()> + Send) -> Result<()> {
    let work = || work(&module.program().context("the module has errors")?);
    std::thread::scope(|scope| {
        let done = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?.join();
        done.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
