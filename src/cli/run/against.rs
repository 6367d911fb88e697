//! `--run A --against B`.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result};

use super::{Party, halt, interpret};
use crate::abi::RUN_TIME_ERROR;
use crate::cli::args::{Args, Format};
use crate::cli::input::Input;
use crate::cli::progress::Progress;
use crate::cli::report::Reporter;
use crate::cli::{Status, compile, say};
use crate::compiler;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::CheckedModule;
use crate::run::explain::{self, Side};
use crate::run::interpret::{Cause, Effect, Halt, Inputs, Limits, Machine, Program};
use crate::run::lockstep::{Happening, Lockstep, Verdict};

pub enum Outcome {
    Same {
        status: u8,
        lines: usize,
    },
    /// `has_ended` is false if the first program was still running.
    Different {
        has_ended: bool,
    },
    Unknown {
        status: u8,
    },
}

impl Outcome {
    pub fn status(&self) -> u8 {
        match *self {
            Outcome::Same { status, .. } | Outcome::Unknown { status } => status,
            Outcome::Different { .. } => Status::Disagreed as u8,
        }
    }
}

pub fn run(args: &Args, input: &Input, module: &CheckedModule, against: &Path) -> Result<ExitCode> {
    // As a reference, a source is what it says, not what the compiler makes of it.
    let reference = if compiler::is_source(against) {
        Input::syntax_tree(args, against)?
    } else {
        Input::open(args, against)?
    };
    let parties = [Party { input, module }, Party { input: &reference, module: &reference.check(args) }];
    let inputs = interpret::inputs(args);
    let outcome = compare(args, parties, &inputs, !args.as_child)?;
    if let Outcome::Same { status, lines } = outcome {
        if matches!(args.format, Format::Human | Format::Short) {
            let lines = counted(lines, "line");
            say(&format!(
                "{} and {} agree: {lines} of output, exit status {status}",
                input.name, reference.name
            ));
        }
        Reporter::on_stderr(args.format).finish_without_summary()?;
    }
    Ok(outcome.status().into())
}

/// Reports a diagnostic unless the two are the same. `performs` lets through the output that they agree on.
pub fn compare(args: &Args, parties: [Party<'_>; 2], inputs: &Inputs, performs: bool) -> Result<Outcome> {
    if let Some(party) = parties.iter().find(|party| !party.module.root.faults.is_empty()) {
        party.input.report_alone(args, party.module, party.module.root.faults.clone())?;
        return Ok(Outcome::Unknown { status: Status::NotStarted as u8 });
    }
    let programs = parties.map(|party| interpret::program(party.module));
    let (is_source, limits) = (parties.map(Party::is_source), interpret::limits(args));
    let start = |side: usize| {
        let name = &parties[side].input.name;
        compile::require_indexed_entry(programs[side].index).with_context(|| format!("cannot run {name}"))?;
        Machine::new(&programs[side], limits, inputs).context("there is no entry function")
    };
    let is_impatient = args.max_steps.is_none() && is_source[0] != is_source[1];
    let mut lockstep = Lockstep { machines: [start(0)?, start(1)?], is_source, is_impatient };
    let mut lines = 0;
    let verdict = lockstep.run(|effect| {
        if let Effect::Print(text) = effect {
            lines += text.matches('\n').count();
        }
        if performs { effect.perform(&mut io::stdout(), &mut io::stderr()) } else { Ok(()) }
    });
    match verdict? {
        Verdict::Same(ending) => {
            if performs && let Some(halt) = ending.halt() {
                say(&halt::headline(&programs[0], halt));
            }
            Ok(Outcome::Same { status: ending.status(), lines })
        }
        Verdict::Unknown(side, halt) => {
            parties[side].report(args, halt.stack[0].0, cannot_compare(&programs[side], &halt, lines))?;
            Ok(Outcome::Unknown { status: RUN_TIME_ERROR })
        }
        Verdict::Different(happenings) => {
            let steps = lockstep.machines.map(|machine| machine.steps());
            // A source cannot be wired wrongly, so the other is the suspect.
            let order = if is_source == [true, false] { [1, 0] } else { [0, 1] };
            let names = match is_source {
                [true, false] | [false, true] => ["the MIR", "the source"],
                _ => parties.map(|party| party.input.name.as_str()),
            };
            let sides = [0, 1].map(|role| {
                let side = order[role];
                Side {
                    program: &programs[side],
                    limits: Limits { steps: steps[side], ..limits },
                    name: names[role],
                }
            });
            let (function, found) = match happenings[order[0]].halt() {
                Some(Halt { cause: Cause::Fault(fault), stack, .. }) => {
                    (stack[0].0, Diagnostic { code: Code::RunsDiffer, ..(**fault).clone() })
                }
                _ => {
                    let _progress = Progress::spinner("The runs differ; following that back");
                    explain::difference(sides, inputs).context("there is no entry function")?
                }
            };
            parties[order[0]].report(
                args,
                function,
                found.note(consequence(names, order.map(|side| &happenings[side]), lines)),
            )?;
            Ok(Outcome::Different { has_ended: !happenings[0].is_still_running() })
        }
    }
}

fn consequence([suspect, reference]: [&str; 2], [ours, theirs]: [&Happening; 2], lines: usize) -> String {
    let lead = if lines == 0 {
        "before any output".to_owned()
    } else {
        format!("after {} of output", counted(lines, "line"))
    };
    format!("{lead}, {suspect} {ours} where {reference} {theirs}")
}

fn cannot_compare(program: &Program<'_>, halt: &Halt, lines: usize) -> Diagnostic {
    let (position, site) = halt.stack[0];
    let function = &*program.functions[position].function;
    let message = format!("cannot compare the rest: {}", halt.cause.message());
    Diagnostic::at_or_near(Code::CannotCompare, function, site, message)
        .note(format!("up to here the programs agree, in {} of output", counted(lines, "line")))
}
