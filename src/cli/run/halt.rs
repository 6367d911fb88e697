//! Reports why the interpreter stopped a program.

use anyhow::Result;

use super::loaded::Loaded;
use crate::cli::report::Sheets;
use crate::cli::terminal::say;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::runs::{Stopped, headline};
use crate::run::interpret::Cause;

pub fn report(loaded: &Loaded<'_>, stopped: &Stopped<'_>) -> Result<()> {
    let Loaded { run, input, module } = loaded;
    let texts = input.texts();
    let sheets = Sheets::new(&texts);
    let locate = |there: &Diagnostic| {
        let there = input.placed(module, vec![there.clone()]).remove(0);
        format!("at {}", sheets.address(there.file, there.span))
    };
    let advice = advice(&stopped.halt.cause);
    let found = advice.into_iter().fold(stopped.diagnostic(locate), Diagnostic::help);
    if found.code != Code::ProgramStopped || !run.options.format.is_prose() {
        return input.report_alone(&run.options, module, vec![found]);
    }
    let notes: String = found.notes.iter().map(|note| format!("\n  {note}")).collect();
    say(&(headline(stopped.program, stopped.halt) + &notes));
    Ok(())
}

fn advice(cause: &Cause) -> Option<&'static str> {
    match cause {
        Cause::StepLimit(_) => Some("if the program does end, raise --max-steps"),
        Cause::DepthLimit(_) => Some("if the recursion does end, raise --max-depth"),
        Cause::NeedsRuntime(_) => Some("link the program with Hakorune's runtime: --emit exe"),
        Cause::Error(_)
        | Cause::NoMethod(_)
        | Cause::Unknown(_)
        | Cause::Exhausted(_)
        | Cause::Fault(_)
        | Cause::StackFull => None,
    }
}
