//! The result: one file, whose first comment says what is wrong with it.

use anyhow::{Context as _, Result};

use super::behaviour::{self, Behaviour, Symptom};
use super::caller::{Form, with_main, with_mains};
use super::draft::Draft;
use super::fault::{Fault, Kind, Wanted};
use super::judge::{Judge, Step, persistently};
use crate::diagnostic::Code;
use crate::diagnostic::wording::listed;
use crate::mir::Printable;

/// If a draft no longer shows its fault, this many before it are tried.
const MOST_STEPS_BACK: usize = 8;

pub struct Report {
    pub text: String,
    /// Without the comment.
    pub lines: usize,
    /// False if the plain VM does not show the fault, although a proof does.
    pub stands_alone: bool,
}

/// Compiles the result once more, with its `main`.
pub fn confirmed(judge: &Judge<'_>, history: &[Step]) -> Result<Report> {
    let latest = || history.iter().rev().take(MOST_STEPS_BACK);
    for Step { draft, fault, .. } in latest() {
        let Some(call) = &fault.witness else { break };
        for whole in with_mains(draft, call) {
            if let Some(behaviours) = shown(judge, &whole)?
                && let Some(fault) = judge.confirm(&whole, fault)?
            {
                let unoptimized = shown(&judge.without_optimizer(), &whole)?.is_some();
                return Ok(Report::new(
                    judge,
                    &whole,
                    &Fault { behaviours: Some(behaviours), ..fault },
                    Some(unoptimized),
                ));
            }
        }
    }
    let again = latest()
        .map(|step| anyhow::Ok(judge.confirm(&step.draft, &step.fault)?.map(|fault| (&step.draft, fault))));
    let (draft, mut fault) = again
        .filter_map(Result::transpose)
        .next()
        .context("the fault comes and goes too often to be confirmed")??;
    let is_like = |_: &_, other: &mut Fault| Ok(other.kind == fault.kind);
    let wanted = Wanted { code: Some(fault.diagnostic.code), function: &|_| true };
    let unoptimized = judge.without_optimizer().find(draft, &wanted, is_like)?.is_some();
    fault.behaviours.take_if(|_| fault.witness.is_some());
    Ok(Report::new(judge, draft, &fault, Some(unoptimized)))
}

/// For a reduction that was stopped, and may start the compiler no more.
pub fn unconfirmed(judge: &Judge<'_>, Step { draft, fault, .. }: &Step) -> Report {
    let whole = fault.witness.as_ref().and_then(|call| with_main(draft, call, Form::Result));
    Report::new(judge, whole.as_ref().unwrap_or(draft), fault, None)
}

/// What `main` does in the source and in the MIR, if that differs.
fn shown(judge: &Judge<'_>, draft: &Draft) -> Result<Option<[Behaviour; 2]>> {
    let wanted = Wanted { code: Some(Code::RunsDiffer), function: &|_| true };
    let shows = |_: &_, fault: &mut Fault| {
        Ok(fault.behaviours.as_ref().map(behaviour::symptom) > Some(Symptom::Hidden))
    };
    persistently(|| Ok(judge.find(draft, &wanted, shows)?.and_then(|fault| fault.behaviours)))
}

impl Report {
    /// `unoptimized` tells whether `--no-optimize` has the fault too.
    fn new(judge: &Judge<'_>, draft: &Draft, fault: &Fault, unoptimized: Option<bool>) -> Self {
        let found = &fault.diagnostic;
        let mut comment = vec![format!("{}: {}", found.code, found.message)];
        let [expected, actual] = match (&fault.behaviours, &fault.kind) {
            (Some(behaviours), _) => behaviours.each_ref().map(|behaviour| format!("`main` {behaviour}")),
            (None, Kind::Miswired(_)) => {
                ["what the source does on that call", "no `main` was found that shows it"].map(String::from)
            }
            (None, Kind::Plain) => {
                ["MIR in valid SSA form", "`hakorune --backend mir --dump-mir` prints MIR that is not"]
                    .map(String::from)
            }
            (None, Kind::Crash(cause)) => ["MIR".to_owned(), cause.to_string()],
            (None, Kind::Refusal(_)) => ["MIR", "the compiler refuses the source"].map(String::from),
        };
        comment.extend([format!("Expected: {expected}"), format!("Actual: {actual}")]);
        comment.push(match unoptimized {
            Some(true) => "`--no-optimize` has the fault too.".to_owned(),
            Some(false) => "`--no-optimize` does not have the fault.".to_owned(),
            None => "The reduction was interrupted, so this file was not compiled again.".to_owned(),
        });
        comment.push(format!("Lowering route: {}", listed(fault.routes.iter())));
        // A path in the compiler's words is that of a temporary file.
        let tidy = |line: &String| {
            let words =
                line.split(' ').map(|word| word.rfind("/reduced.hako").map_or(word, |at| &word[at + 1..]));
            format!("// {}\n", Printable(&Vec::from_iter(words).join(" ")))
        };
        let text = String::from_iter(comment.iter().map(tidy)) + &judge.prologue + &draft.text;
        Self {
            text,
            lines: draft.lines(),
            stands_alone: fault.behaviours.is_some() || fault.witness.is_none(),
        }
    }
}
