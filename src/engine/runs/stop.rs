//! Why the interpreter stopped a program, and how it had come there.

use crate::diagnostic::wording::{abridged, counted};
use crate::diagnostic::{self, Code, Diagnostic};
use crate::engine::module::CheckedModule;
use crate::mir::{Function, Printable, Site, Span};
use crate::run::explain;
use crate::run::interpret::{Cause, Halt, Inputs, Limits, Program};

/// How many calls are shown from each end of a deep stack.
const CALLS_AT_EACH_END: usize = 5;

pub struct Stopped<'a> {
    pub module: &'a CheckedModule,
    pub program: &'a Program<'a>,
    pub limits: Limits,
    pub inputs: &'a Inputs,
    pub halt: &'a Halt,
}

impl Stopped<'_> {
    /// The fault that was reached, or else `program-stopped`.
    ///
    /// `locate` says where a diagnostic with spans of the module's text is, as in "at a.json:3:5".
    pub fn diagnostic(&self, locate: impl Fn(&Diagnostic) -> String) -> Diagnostic {
        let Self { module, program, limits, inputs, halt } = *self;
        let origin = |function: usize| module.functions[function].span.start;
        let describe = |&(position, site): &(usize, Site)| {
            let function = &*program.functions[position].function;
            let (span, what) = instruction(function, site);
            let there = Diagnostic::at_or_near(Code::ProgramStopped, function, site, String::new());
            let place = locate(&Diagnostic { span, ..there }.shifted(origin(position)));
            format!("{}, {what} {place}", abridged(&function.name.node))
        };
        let mut notes = Vec::new();
        if matches!(halt.cause, Cause::Error(_) | Cause::NoMethod(_)) {
            notes = explain::operand_origins(program, limits, inputs, halt);
        }
        notes.push(format!("the last blocks taken: {}", recent_blocks(halt)));
        notes.extend(call_stack(&halt.stack, describe));

        let (position, site) = halt.stack[0];
        let found = if let Cause::Fault(fault) = &halt.cause {
            (**fault).clone()
        } else {
            let function = &program.functions[position].function;
            Diagnostic::at_or_near(Code::ProgramStopped, function, site, halt.cause.message())
        };
        let found = notes.into_iter().fold(found.shifted(origin(position)), Diagnostic::note);
        let Some(&(caller, site)) = halt.stack.get(1) else { return found };
        found.related(
            program.functions[caller].function[site].op_span.shifted(origin(caller)),
            "called from here",
        )
    }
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

/// The span and the text of an instruction, or of its block if that has come to an end.
fn instruction(function: &Function, site: Site) -> (Span, String) {
    let Some(block) = function.blocks.get(site.block.index()) else {
        return (function.name.span, "the start".to_owned());
    };
    match block.insts.get(site.position as usize) {
        Some(inst) => (inst.span, diagnostic::quoted(function, site)),
        None => (block.label.span, format!("the end of {}", block.label)),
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
