//! Where in its source each part of the compiler's MIR is, and what the source calls its values.

mod diagnostics;
mod dump;
mod function;
mod lines;
mod pairing;
mod rejection;
#[cfg(test)]
mod tests;

pub use function::{FunctionPlaces, Spot};
pub use lines::CompilersLines;
pub use pairing::{Bond, Pairing};

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, FileSpan};
use crate::imports::Program;
use crate::mir::{Function, Name, Span, split_arity};
use crate::reference::{Reference, Translated};
use crate::sync::lock;
use crate::syntax::{SyntaxKind, span_of};

/// A function is paired when it is first asked about.
pub struct Places {
    program: Arc<Program>,
    reference: Arc<Reference>,
    positions: FxHashMap<Name, usize>,
    lines: Option<CompilersLines>,
    paired: Mutex<FxHashMap<Name, Arc<FunctionPlaces>>>,
}

impl Places {
    /// There are no `lines` for MIR that was compiled earlier.
    pub fn new(program: Arc<Program>, reference: Arc<Reference>, lines: Option<CompilersLines>) -> Self {
        let positions =
            reference.functions.iter().zip(0..).map(|(it, position)| (it.name().clone(), position));
        Self { positions: positions.collect(), program, reference, lines, paired: Mutex::default() }
    }

    /// What the source has for the function that MIR calls `name`.
    pub fn translated(&self, name: &str) -> Option<&Translated> {
        let entry = || self.positions.get("main").filter(|_| split_arity(name).0 == "Main.main");
        Some(&self.reference.functions[*self.positions.get(name).or_else(entry)?])
    }

    /// The name in the function's declaration; or that of its box, if the compiler has added it.
    pub fn declaration(&self, name: &str) -> Option<FileSpan> {
        let Translated { at, function, .. } = self.translated(name)?;
        Some(at.file.at(function.name.span.shifted(at.span.start)))
    }

    /// Of its function's outermost loops, the position of the first that a placed finding marks, and their number.
    pub fn loop_of(&self, found: &Diagnostic) -> Option<(usize, usize)> {
        let function = self.translated(found.place.function.as_ref()?)?.at;
        let holds = |outer: Span, inner: Span| outer.start <= inner.start && inner.end <= outer.end;
        let loops = self.program[function.file]
            .parse
            .syntax()
            .descendants()
            .filter(|node| node.kind() == SyntaxKind::Loop);
        let mut loops =
            Vec::from_iter(loops.map(|node| span_of(&node)).filter(|&span| holds(function.span, span)));
        loops.dedup_by(|later, earlier| holds(*earlier, *later));
        let marks = std::iter::once((found.file, found.span))
            .chain(found.related.iter().map(|it| (it.file, it.span)));
        let mut marks = marks.filter(|&(file, _)| file == Some(function.file));
        Some((marks.find_map(|(_, mark)| loops.iter().position(|&span| holds(span, mark)))?, loops.len()))
    }

    /// Nothing if the source has no such function, or one that has no translation.
    pub fn of(&self, compiled: &Arc<Function>) -> Option<Arc<FunctionPlaces>> {
        let name = &compiled.name.node;
        let translated = self.translated(name).filter(|translated| translated.refusal.is_none())?;
        if let Some(known) =
            lock(&self.paired).get(name).filter(|known| Arc::ptr_eq(&known.compiled, compiled))
        {
            return Some(Arc::clone(known));
        }
        let places = Arc::new(FunctionPlaces::new(compiled, translated, &self.program));
        lock(&self.paired).insert(name.clone(), Arc::clone(&places));
        Some(places)
    }
}
