//! Interprets two modules up to the first difference in what they do, and says why they differ.

use std::io;

use anyhow::{Context as _, Result};

use super::party::{Coverage, Party, Patience};
use super::stop::headline;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Span;
use crate::run::explain::{self, Account, Miswiring, Side};
use crate::run::interpret::{Cause, Contrast, Effect, Ending, Halt, Inputs, Limits, Machine, Program};
use crate::run::lockstep::{Happening, Lockstep, Verdict};

pub enum Comparison {
    Same(Agreement),
    /// `has_ended` is false if the first program was still running.
    Different {
        finding: Finding,
        has_ended: bool,
        /// After how many steps the side with the finding has come to its cause.
        step: u64,
    },
    /// One of them was stopped for a reason that says nothing about it.
    Unknown(Finding),
    /// The text of this side could not be read. Its module's faults say why.
    Unreadable(usize),
    /// This side is a library, or empty, so that an agreement would mean nothing.
    NothingToRun(usize),
}

pub struct Agreement {
    pub status: u8,
    /// That of `Inputs::call`.
    pub result: Option<String>,
    pub lines: usize,
    /// Of the first program.
    pub coverage: Coverage,
    /// The run-time error that stopped both.
    pub error: Option<String>,
    /// One that stopped only the source. All else is then told of the MIR, which went on.
    pub source_stop: Option<String>,
}

/// A diagnostic with spans in the text of one side.
pub struct Finding {
    pub side: usize,
    pub diagnostic: Diagnostic,
}

/// `agreed` gets each effect that both have had. `on_difference` is called before the search for its cause.
pub fn side_by_side(
    parties: [Party<'_>; 2],
    patience: Patience,
    inputs: &Inputs,
    mut agreed: impl FnMut(&Effect) -> io::Result<()>,
    on_difference: impl FnOnce(),
) -> Result<Comparison> {
    if let Some(side) = parties.iter().position(|party| !party.module.root.faults.is_empty()) {
        return Ok(Comparison::Unreadable(side));
    }
    let idle = parties.iter().position(|party| inputs.call.is_none() && party.has_nothing_to_run());
    if let Some(side) = idle.filter(|&side| parties[side].module.index.entry().is_none()) {
        return Ok(Comparison::NothingToRun(side));
    }
    let programs = parties.map(|party| party.module.interpreted());
    let (is_source, limits) = (parties.map(Party::is_source), patience.limits());
    let start = |side: usize| {
        let wanted = inputs.call.as_ref().map_or("main", |call| &call.function);
        Machine::new(&programs[side], limits, inputs)
            .with_context(|| format!("{} has no function `{wanted}`", parties[side].name))
    };
    let is_impatient = patience.steps.is_none() && is_source[0] != is_source[1];
    // Of a program's result only the status is seen.
    let is_call = inputs.call.as_ref().is_some_and(|call| call.function != "main");
    let mut lockstep = Lockstep { machines: [start(0)?, start(1)?], is_source, is_impatient, is_call };
    let mut lines = 0;
    let verdict = lockstep.run(|effect| {
        if let Effect::Print(text) = effect {
            lines += text.matches('\n').count();
        }
        agreed(effect)
    })?;
    let finding = |side: usize, (function, found): (usize, Diagnostic)| Finding {
        side,
        diagnostic: parties[side].module.in_file(function, found),
    };
    let agreement = |side: usize, ending: &Ending, source_stop| {
        let error = ending.halt().map(|halt| headline(&programs[side], halt));
        let (coverage, (status, result)) = (Coverage::of(&lockstep.machines[0]), conclusion(ending, inputs));
        Ok(Comparison::Same(Agreement { status, result, lines, coverage, error, source_stop }))
    };
    let happenings = match verdict {
        Verdict::Same(_) if let Some(side) = idle => return Ok(Comparison::NothingToRun(side)),
        Verdict::Same(ending) => return agreement(0, &ending, None),
        Verdict::Free(stop, ending) => {
            return agreement(usize::from(is_source[0]), &ending, Some(stop.cause.message()));
        }
        Verdict::Unknown(side, halt) => {
            return Ok(Comparison::Unknown(finding(side, cannot_compare(&programs[side], &halt, lines))));
        }
        Verdict::Different(happenings) => happenings,
    };
    let contrast = lockstep.contrast(&happenings);
    let steps = lockstep.machines.map(|machine| machine.steps());
    // A source cannot be wired wrongly, so the other is the suspect.
    let order = if is_source == [true, false] { [1, 0] } else { [0, 1] };
    let names = if is_source[0] == is_source[1] {
        parties.map(|party| party.name)
    } else {
        ["the MIR", "the source"]
    };
    let left_behind =
        contrast.filter(|it| it.root > 0 || !it.path.is_empty()).map(|Contrast { root, path, values }| {
            let root = if root == 0 { "the result".to_owned() } else { format!("argument {root}") };
            let [ours, theirs] = order.map(|side| &values[side]);
            format!("at `{path}` in {root}, {} leaves {ours} where {} leaves {theirs}", names[0], names[1])
        });
    let consequence =
        left_behind.clone().unwrap_or_else(|| consequence(names, order.map(|side| &happenings[side]), lines));
    let (function, found, step) = match happenings[order[0]].halt() {
        Some(Halt { cause: Cause::Fault(fault), stack, steps, .. }) => (
            stack[0].0,
            Diagnostic { code: Code::RunsDiffer, ..(**fault).clone() }.note(consequence),
            steps - 1,
        ),
        _ => {
            on_difference();
            let sides = [0, 1].map(|role| {
                let limits = Limits { steps: steps[order[role]], ..limits };
                Side { program: &programs[order[role]], limits, name: names[role] }
            });
            let Account { function, diagnostic, step, lead } =
                explain::account(sides, inputs).context("there is no entry function")?;
            // The runs have ended alike, so there is no parting of ways to tell of.
            if left_behind.is_some() && lead.miswiring == Miswiring::Path {
                (function, Diagnostic { message: consequence, ..diagnostic }, step)
            } else {
                (function, diagnostic.note(consequence), step)
            }
        }
    };
    Ok(Comparison::Different {
        finding: finding(order[0], (function, found)),
        has_ended: !happenings[0].is_still_running(),
        step,
    })
}

/// The exit status of a run. A function that returns has a result to print instead.
pub fn conclusion(ending: &Ending, inputs: &Inputs) -> (u8, Option<String>) {
    match (ending, &inputs.call) {
        (Ending::Returned(result), Some(_)) => (0, Some(result.written())),
        _ => (ending.status(), None),
    }
}

pub fn nothing_to_run() -> Diagnostic {
    Diagnostic::new(Code::CannotCompare, Span::default(), "nothing was compared: there is no program to run")
        .note("this is a library or an empty file, or its `main` does nothing")
}

fn consequence([suspect, reference]: [&str; 2], [ours, theirs]: [&Happening; 2], lines: usize) -> String {
    let lead = if lines == 0 {
        "before any output".to_owned()
    } else {
        format!("after {} of output", counted(lines, "line"))
    };
    format!("{lead}, {suspect} {ours} where {reference} {theirs}")
}

fn cannot_compare(program: &Program<'_>, halt: &Halt, lines: usize) -> (usize, Diagnostic) {
    let (position, site) = halt.stack[0];
    let message = format!("cannot compare the rest: {}", halt.cause.message());
    let found =
        Diagnostic::at_or_near(Code::CannotCompare, &program.functions[position].function, site, message);
    (position, found.note(format!("up to here the programs agree, in {} of output", counted(lines, "line"))))
}
