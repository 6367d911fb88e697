//! `--run`.

mod against;
mod compare;
mod halt;
mod interpret;

use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};

use super::args::Args;
use super::input::Input;
use super::{Status, arguments, compile, dumps, untyped};
use crate::abi::stand_in::{SETTING, Setting};
use crate::diagnostic::Diagnostic;
use crate::engine::CheckedModule;
use crate::read::Syntax;
use crate::run;

/// A program to run, and the file that reports about it point into.
#[derive(Clone, Copy)]
struct Party<'a> {
    input: &'a Input,
    module: &'a CheckedModule,
}

impl Party<'_> {
    fn is_source(self) -> bool {
        self.module.root.syntax == Syntax::Tree
    }

    /// `found` is in the function at this position, and its spans count from there.
    fn report(self, args: &Args, function: usize, found: Diagnostic) -> Result<()> {
        self.input.report_alone(
            args,
            self.module,
            vec![found.shifted(self.module.functions[function].span.start)],
        )
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let interprets = args.interpret || args.trace.is_some();
    if args.function.is_some() && args.trace.is_none() {
        bail!("under --run, --function goes with --trace: it picks the function to trace");
    }
    if (args.max_steps.is_some() || args.max_depth.is_some())
        && !interprets
        && !args.compare
        && args.against.is_none()
    {
        bail!("--max-steps and --max-depth limit the interpreter; add --interpret");
    }
    let input = Input::open(args, &args.single_input()?)?;
    let module = input.check(args);
    if !args.arguments.is_empty() && !args.as_child && input.compiled_from.is_none() {
        arguments::warn_if_lost(&module);
    }
    untyped::warn_of_division(args, &module);
    if let Some(folder) = &args.folder {
        std::env::set_current_dir(folder).with_context(|| format!("cannot enter {}", folder.display()))?;
    }
    if let Some(reference) = &args.against {
        return against::run(args, &input, &module, reference);
    }
    if args.compare {
        return compare::run(args, Party { input: &input, module: &module });
    }
    if interprets {
        return interpret::run(args, &input, &module);
    }
    let has_errors = !args.as_child && input.report(args, &module)?;
    let Some(program) = module.program().filter(|_| !has_errors) else {
        return Ok(Status::NotStarted.into());
    };
    compile::require_entry(&program)?;
    if !args.as_child {
        dumps::phi_trace(&program, false)?;
    }
    SETTING.get_or_init(|| Setting { arguments: args.arguments.clone(), replicas: args.replicas.clone() });
    let result = run::jit::run(&program, &compile::options(args)?)?;
    Ok(ExitCode::from(result as u8))
}
