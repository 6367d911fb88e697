//! Reports why the interpreter stopped a program, and how it had come there.

use anyhow::Result;

use super::{Party, interpret};
use crate::cli::args::{Args, Format};
use crate::cli::say;
use crate::diagnostic::wording::{abridged, counted};
use crate::diagnostic::{self, Code, Diagnostic, Note, NoteKind};
use crate::mir::{Function, Printable, Site};
use crate::read::Lines;
use crate::run::explain;
use crate::run::interpret::{Cause, Halt, Inputs, Program};

/// How many calls are shown from each end of a deep stack.
const CALLS_AT_EACH_END: usize = 5;

pub fn report(
    args: &Args,
    Party { input, module }: Party<'_>,
    program: &Program<'_>,
    inputs: &Inputs,
    halt: Halt,
) -> Result<()> {
    let lines = Lines::new(&input.source.text);
    let origin = |function: usize| module.functions[function].span.start;
    let describe = |&(position, site): &(usize, Site)| {
        let function = &*program.functions[position].function;
        let (offset, what) = instruction(function, site);
        let place = match &input.compiled_from {
            // The compiler's MIR is in no file that the user could open.
            Some((source, map)) => {
                let there = Diagnostic::at_or_near(Code::ProgramStopped, function, site, String::new());
                format!("near {source}:{}", map.place(&there).line)
            }
            None => {
                let at = lines.position(origin(position) + offset);
                format!("at {}:{}:{}", input.name, at.line, at.column)
            }
        };
        format!("{}, {what} {place}", abridged(&function.name.node))
    };
    let mut notes = Vec::new();
    if matches!(halt.cause, Cause::Error(_) | Cause::NoMethod(_)) {
        notes = explain::operand_origins(program, interpret::limits(args), inputs, &halt);
    }
    notes.push(format!("the last blocks taken: {}", recent_blocks(&halt)));
    notes.extend(call_stack(&halt.stack, describe));
    let mut notes: Vec<_> = notes.into_iter().map(|text| Note::new(NoteKind::Evidence, text)).collect();
    notes.extend(advice(&halt.cause, args.is_for_editor()).map(|advice| Note::new(NoteKind::Help, advice)));

    let (position, site) = halt.stack[0];
    let fault = if let Cause::Fault(fault) = halt.cause {
        *fault
    } else if matches!(args.format, Format::Human | Format::Short) {
        let notes: Vec<_> = notes.iter().map(Note::to_string).collect();
        say(&format!("{}\n  {}", headline(program, &halt), notes.join("\n  ")));
        return Ok(());
    } else {
        let function = &program.functions[position].function;
        Diagnostic::at_or_near(Code::ProgramStopped, function, site, halt.cause.message().to_string())
    };
    let mut fault = fault.shifted(origin(position));
    fault.notes.extend(notes);
    if let Some(&(caller, site)) = halt.stack.get(1) {
        let span = program.functions[caller].function[site].op_span.shifted(origin(caller));
        fault = fault.related(span, "called from here");
    }
    input.report_alone(args, module, vec![fault])
}

/// For a run-time error, the very line that compiled code prints.
pub fn headline(program: &Program<'_>, halt: &Halt) -> String {
    let (position, site) = halt.stack[0];
    let function = &program.functions[position].function;
    let (message, name) = (halt.cause.message(), abridged(&function.name.node));
    match function.blocks.get(site.block.index()).filter(|_| !matches!(halt.cause, Cause::Exhausted(_))) {
        Some(block) => format!("error: {message} (in {}, {})", Printable(&name), block.label),
        None => format!("error: {message}"),
    }
}

/// The offset and the text of an instruction, or of its block if that has come to an end.
fn instruction(function: &Function, site: Site) -> (u32, String) {
    let Some(block) = function.blocks.get(site.block.index()) else {
        return (function.name.span.start, "the start".to_owned());
    };
    match block.insts.get(site.position as usize) {
        Some(inst) => (inst.span.start, diagnostic::quoted(function, site)),
        None => (block.label.span.start, format!("the end of {}", block.label)),
    }
}

fn recent_blocks(halt: &Halt) -> String {
    let earlier = (halt.earlier_blocks > 0).then(|| format!("({} more)", halt.earlier_blocks));
    earlier
        .into_iter()
        .chain(halt.recent_blocks.iter().map(ToString::to_string))
        .collect::<Vec<_>>()
        .join(" → ")
}

fn call_stack(stack: &[(usize, Site)], describe: impl Fn(&(usize, Site)) -> String) -> Vec<String> {
    let omitted = CALLS_AT_EACH_END..stack.len().saturating_sub(CALLS_AT_EACH_END);
    let note = |(depth, frame)| match depth {
        0 => Some(format!("in {}", describe(frame))),
        _ if !omitted.contains(&depth) => Some(format!("called from {}", describe(frame))),
        CALLS_AT_EACH_END => Some(format!("({} not shown)", counted(omitted.len(), "call"))),
        _ => None,
    };
    stack.iter().enumerate().filter_map(note).collect()
}

fn advice(cause: &Cause, is_for_editor: bool) -> Option<&'static str> {
    match cause {
        Cause::StepLimit(_) if is_for_editor => {
            Some("if the program does end, raise the setting `nyllvm.run.maxSteps`")
        }
        Cause::DepthLimit(_) if is_for_editor => None,
        Cause::NeedsRuntime(_) if is_for_editor => {
            Some("emit an object, and link it with Hakorune's runtime")
        }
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
