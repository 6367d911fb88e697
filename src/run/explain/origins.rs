//! The operands of an instruction that has failed, and where each came from.

use std::rc::Rc;

use super::record::{Record, Role, Use};
use super::recorder::{Recorder, WINDOW};
use crate::diagnostic::quoted;
use crate::diagnostic::wording::{MAX_LISTED, abridged};
use crate::run::interpret::{Halt, Inputs, Limits, Machine, Program};

/// Runs the program again up to `halt`, and gives a sentence for each operand.
pub fn operand_origins<'a>(
    program: &'a Program<'a>,
    limits: Limits,
    inputs: &'a Inputs,
    halt: &Halt,
) -> Vec<String> {
    if inputs.files.are_forgotten() {
        return Vec::new();
    }
    // Only the end of the run is recorded, which is slow. Each step makes about two records.
    let unrecorded = Limits { steps: halt.steps.saturating_sub(WINDOW as u64 / 2), ..limits };
    let Some(mut machine) = Machine::new(program, unrecorded, inputs) else { return Vec::new() };
    while machine.next_effect().is_ok() {}
    machine.limits.steps = halt.steps;
    let mut run = Recorder::new(program, machine);
    loop {
        let step = run.step();
        run.machine.take_effect();
        if step.outcome.is_err() {
            return of_operands(&run, &step.record);
        }
    }
}

pub(super) fn of_operands(run: &Recorder<'_>, record: &Rc<Record>) -> Vec<String> {
    let mut uses = record.uses();
    uses.dedup_by_key(|used| used.operand.id);
    uses.iter().take(MAX_LISTED).map(|used| sentence(run, used)).collect()
}

fn sentence(run: &Recorder<'_>, used: &Use) -> String {
    let function = |record: &Record| &*run.analysis(record).function;
    let variable = used.chain().find_map(|used| used.source.variable.clone());
    let variable = variable.map(|name| format!(" (`{}`)", abridged(name))).unwrap_or_default();
    let mut text = format!("{}{variable} is {}", used.operand, used.source.value.summary());
    let origin = used.source.computation();
    if origin.role == Role::Computes {
        text += &format!(", from {}", quoted(function(&origin), origin.site));
        if origin.function != used.reader.function {
            text += &format!(" in {}", abridged(&function(&origin).name.node));
        }
        text += &origin.when.to_string();
    }
    let last_choice = used.chain().find_map(|used| {
        let Role::Phi { from } = used.source.role else { return None };
        let has_choice = run.analysis(&used.source).cfg.predecessors(used.source.site.block).len() > 1;
        has_choice.then_some((used.source, from))
    });
    if let Some((phi, from)) = last_choice {
        let function = function(&phi);
        text += &format!(
            "; `{}` took it on the edge from {}{}",
            abridged(&function[phi.site]),
            function[from].label,
            phi.when
        );
    }
    text
}
