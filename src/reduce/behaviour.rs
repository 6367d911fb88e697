//! What a program does when it is run, as far as a user of the plain VM would see.

use std::{fmt, io};

use super::draft::Draft;
use super::mixes;
use crate::diagnostic::Severity;
use crate::diagnostic::wording::abridged;
use crate::engine::{CheckedModule, Mode};
use crate::imports;
use crate::mir::{Function, split_arity};
use crate::read::ReadModule;
use crate::run::interpret::{
    Argument, Call, Cause, Effect, Ending, Inputs, Limits, Machine, Program, StandIns,
};

/// A program that is to show a fault ends within this many steps.
pub const MOST_STEPS: u64 = 2_000_000;
/// The same for a function on small arguments.
const MOST_STEPS_OF_A_SAMPLE: u64 = 10_000;

#[derive(Clone, PartialEq, Eq)]
pub struct Behaviour {
    /// With the result of a call as its last line.
    printed: String,
    end: End,
}

#[derive(Clone, PartialEq, Eq)]
enum End {
    Status(u8),
    Error(String),
    Never,
    /// It needs what only Hakorune's runtime has.
    Unknown,
}

/// How plainly a fault shows, the plainest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symptom {
    Hidden,
    Endless,
    Seen,
}

/// How much is wrong with a source by itself. No step of a reduction may add to any count.
#[derive(Clone, Copy)]
pub struct Flaws {
    /// What has no translation, and the errors and warnings of the translation.
    written: usize,
    mixes: usize,
    endless_runs: usize,
    functions_that_only_fail: usize,
}

/// No file is written, and there is no input.
pub fn inputs(call: Option<&Call>) -> Inputs {
    let mut inputs = Inputs::new(io::empty());
    inputs.advice_on_writing = Some("a reduction writes no files");
    inputs.call = call.cloned();
    inputs
}

pub fn of_both([source, mir]: [&CheckedModule; 2], call: Option<&Call>) -> Option<[Behaviour; 2]> {
    let (expected, steps) = run(&source.interpreted(), &inputs(call), MOST_STEPS)?;
    // The compiler's MIR has many more copies than the reference.
    Some([expected, run(&mir.interpreted(), &inputs(call), steps * 20 + MOST_STEPS_OF_A_SAMPLE)?.0])
}

pub fn symptom([expected, actual]: &[Behaviour; 2]) -> Symptom {
    match (&expected.end, &actual.end) {
        (End::Status(_), End::Never) => Symptom::Endless,
        (End::Status(_), End::Status(_) | End::Error(_)) if expected != actual => Symptom::Seen,
        _ => Symptom::Hidden,
    }
}

fn run<'a>(program: &'a Program<'a>, inputs: &'a Inputs, steps: u64) -> Option<(Behaviour, u64)> {
    let mut machine = Machine::new(program, Limits { steps, ..Limits::DEFAULT }, inputs)?;
    let mut printed = String::new();
    let ending = loop {
        match machine.next_effect() {
            Ok(Effect::Print(line)) => printed += &line,
            Ok(_) => {}
            Err(ending) => break ending,
        }
    };
    let end = match (&ending, ending.halt().map(|halt| &halt.cause)) {
        (Ending::Returned(result), _) if inputs.call.is_some() => {
            printed += &format!("{}\n", result.text().unwrap_or_default());
            End::Status(0)
        }
        (_, None) => End::Status(ending.status()),
        (_, Some(Cause::StepLimit(_) | Cause::DepthLimit(_) | Cause::StackFull)) => End::Never,
        (_, Some(Cause::NeedsRuntime(_))) => End::Unknown,
        (_, Some(cause)) => End::Error(cause.message()),
    };
    Some((Behaviour { printed, end }, machine.steps()))
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.printed {
            "" => f.write_str("prints nothing")?,
            printed => write!(f, "prints {}", abridged(format_args!("{printed:?}")))?,
        }
        match &self.end {
            End::Status(status) => write!(f, " and exits with {status}"),
            End::Error(message) => write!(f, " and stops: {message}"),
            End::Never => f.write_str(" and does not end"),
            End::Unknown => f.write_str(" and then needs Hakorune's runtime"),
        }
    }
}

impl Flaws {
    /// Runs `main`, and those of the written functions that `is_sampled`, on a few small arguments.
    pub fn of(draft: &Draft, is_sampled: impl Fn(&str) -> bool) -> Self {
        let reference = imports::Program::alone("", &draft.text).reference_given(&[]);
        let module = CheckedModule::new(ReadModule::of_reference(&reference), Mode::Strict);
        let refusals = reference.functions.iter().filter(|it| it.is_written && it.refusal.is_some()).count();
        let written =
            refusals + module.diagnostics().iter().filter(|found| found.severity > Severity::Hint).count();
        let program = module.interpreted();
        let mixes = mixes::count(&draft.parse.syntax());
        let mut flaws = Self { written, mixes, endless_runs: 0, functions_that_only_fail: 0 };
        for function in reference
            .functions
            .iter()
            .filter(|it| it.is_written && (it.name() == "main" || is_sampled(it.name())))
        {
            let ends = samples(&function.function).into_iter().filter_map(|call| {
                let mut inputs = inputs(Some(&call));
                inputs.stand_ins = Some(StandIns::default());
                Some(run(&program, &inputs, MOST_STEPS_OF_A_SAMPLE)?.0.end)
            });
            let ends = Vec::from_iter(ends);
            flaws.endless_runs += usize::from(ends.contains(&End::Never));
            flaws.functions_that_only_fail +=
                usize::from(ends.iter().all(|end| matches!(end, End::Error(_))));
        }
        flaws
    }

    pub fn are_within(self, other: Self) -> bool {
        self.written <= other.written
            && self.mixes <= other.mixes
            && self.endless_runs <= other.endless_runs
            && self.functions_that_only_fail <= other.functions_that_only_fail
    }
}

fn samples(function: &Function) -> Vec<Call> {
    let (path, arity) = split_arity(&function.name.node);
    let (number, text) = (Argument::Integer, || Argument::String("ab".to_owned()));
    let arity = arity.unwrap_or(0);
    let owner = path.rsplit_once('.').filter(|_| function.params.len() > arity);
    let receiver = owner.map(|(class, _)| Argument::Box { class: class.into(), fields: Default::default() });
    let list = Argument::Array(vec![number(1)]);
    let mut calls = Vec::from_iter(
        [(number(3), number(2)), (text(), number(1)), (text(), text()), (list, number(0))].map(
            |(first, rest)| {
                let arguments = std::iter::once(first).chain(std::iter::repeat(rest)).take(arity);
                Call {
                    function: function.name.node.to_string(),
                    arguments: receiver.clone().into_iter().chain(arguments).collect(),
                }
            },
        ),
    );
    calls.dedup();
    calls
}
