//! The calls and loop turns at which two runs are kept in step.

use crate::analysis::Analysis;
use crate::mir::Op;
use crate::run::interpret::{Edge, Event, Program};

/// One side's. What does not cut its run is a part of the stretch that it is in.
pub struct Cuts<'a> {
    program: &'a Program<'a>,
    /// For each function, the other side's of that name.
    twins: Vec<Option<&'a Analysis>>,
    calls: Vec<bool>,
    is_reference: bool,
}

impl<'a> Cuts<'a> {
    /// For the suspect, and for the reference.
    pub fn of(programs: [&'a Program<'a>; 2]) -> [Self; 2] {
        [0, 1].map(|side| {
            let (program, other) = (programs[side], programs[1 - side]);
            let twin =
                |own: &&Analysis| Some(other.functions[other.index.position(&own.function.name.node)?]);
            let twins: Vec<_> = program.functions.iter().map(twin).collect();
            let calls = (program.functions.iter().zip(&twins))
                .map(|(own, twin)| twin.is_some_and(|twin| !is_formula(own) || !is_formula(twin)));
            Self { program, calls: calls.collect(), twins, is_reference: side == 1 }
        })
    }

    /// A function that only one side has does not cut. Nor does a mere formula, which a compiler may call in vain.
    pub fn at_call(&self, function: usize) -> bool {
        self.calls[function]
    }

    /// Whether a step of `function` ends a stretch. A call counts as the callee's first step.
    pub fn at_event(&self, function: usize, event: Event<'_>) -> bool {
        match event {
            Event::Ran => false,
            Event::Acted => true,
            Event::Took(edge) => self.at_call(function) && self.at_edge(function, edge),
            Event::Entered | Event::Returned => self.at_call(function),
        }
    }

    /// A loop that is deeper than any of the suspect's has been dropped, and its turns have no partners.
    pub fn at_edge(&self, function: usize, edge: &Edge) -> bool {
        let depth = self.program.functions[function].loops.depth(edge.to);
        let is_dropped = |twin: &Analysis| self.is_reference && depth > twin.loops.greatest_depth();
        edge.is_back && !self.twins[function].is_some_and(is_dropped)
    }
}

fn is_formula(analysis: &Analysis) -> bool {
    let does_more =
        |op: &Op| matches!(op, Op::Call { .. } | Op::FieldSet { .. } | Op::Branch { .. } | Op::Select { .. });
    analysis.loops.headers().is_empty() && !analysis.function.insts().any(|(_, inst)| does_more(&inst.op))
}
