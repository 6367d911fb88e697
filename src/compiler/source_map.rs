//! From a place in the MIR back to a line of the source, as nearly as the dump allows.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::declarations::Declarations;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Diagnostic, Note, NoteKind};
use crate::mir::{BlockId, Name, Printable, Span, ValueId};
use crate::read::{Lines, read_module};

/// May's compiler puts operator boxes in front of every program. This is their length, and one of their functions.
const PRELUDE_LINES: usize = 46;
const PRELUDE_FUNCTION: &str = "AddOperator.apply/2";

pub struct SourceMap {
    pub source: String,
    /// Each line of the source, without the blanks around it.
    lines: Vec<Span>,
    /// How many lines the compiler put in front, and the lines of the source that follow them.
    lines_in_front: usize,
    kept: Vec<usize>,
    declarations: Declarations,
    dump: String,
    /// Read from `dump` when a diagnostic first needs them.
    dump_lines: OnceLock<FxHashMap<(Name, Subject), usize>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Instruction(BlockId, u32),
    Definition(ValueId),
    Block(BlockId),
}

/// Where a diagnostic is in the source.
pub struct SourcePlace {
    /// Counts from 1.
    pub line: usize,
    pub span: Span,
    /// A sentence that says so, and how surely.
    pub wording: String,
}

impl SourceMap {
    /// `merged` is the text that the compiler parsed, if it has told.
    pub(super) fn new(source: String, merged: Option<&str>, dump: String) -> Self {
        let index = Lines::new(&source);
        let trimmed = |line| {
            let range = index.range(line);
            let text = source[range.clone()].trim_end();
            Span::new(range.start + text.len() - text.trim_start().len(), range.start + text.len())
        };
        let lines: Vec<_> = (1..=index.position(source.len() as u32).line).map(trimmed).collect();
        let declarations = Declarations::of(&source);
        let has_prelude = dump.contains(PRELUDE_FUNCTION) && declarations.line(PRELUDE_FUNCTION).is_none();
        // A compiler that puts text in front also takes the `using` lines out.
        let is_merged = merged.is_some() || has_prelude;
        let is_kept = |&line: &usize| !is_merged || !source[lines[line - 1].range()].starts_with("using ");
        let kept: Vec<_> = (1..=source.lines().count().min(lines.len())).filter(is_kept).collect();
        let lines_in_front = match merged {
            Some(merged) => merged.lines().count().saturating_sub(kept.len()),
            None => PRELUDE_LINES * usize::from(has_prelude),
        };
        Self { source, lines, lines_in_front, kept, declarations, dump, dump_lines: OnceLock::new() }
    }

    /// The line of the source that the compiler knows by `line`, unless that is in another file.
    pub(super) fn own_line(&self, line: usize) -> Option<usize> {
        self.kept.get(line.checked_sub(self.lines_in_front + 1)?).copied()
    }

    pub(super) fn span_of_compilers_line(&self, line: Option<usize>) -> Span {
        self.lines[line.and_then(|line| self.own_line(line)).unwrap_or(1) - 1]
    }

    /// The line that declares a function.
    pub fn declaration(&self, function: &str) -> Option<Span> {
        self.lines.get(self.declarations.line(function)? - 1).copied()
    }

    pub fn place(&self, diagnostic: &Diagnostic) -> SourcePlace {
        let at = |line: usize, wording| SourcePlace {
            line,
            span: self.lines[line.min(self.lines.len()) - 1],
            wording,
        };
        let Some(function) = &diagnostic.place.function else {
            return at(1, "this is about the whole module".into());
        };
        let name = abridged(Printable(function));
        let Some(declared) = self.declarations.line(function) else {
            let using = self.lines.iter().position(|line| self.source[line.range()].starts_with("using "));
            let wording =
                format!("`{name}` is not in this file: it comes from a `using`, or from the compiler");
            return at(using.map_or(1, |position| position + 1), wording);
        };
        match self.nearest_line(function, diagnostic).filter(|&line| line >= declared) {
            Some(line) => at(
                line,
                format!(
                    "near line {line} of the source (the compiler's lines are approximate); `{name}` is declared at line {declared}"
                ),
            ),
            None => at(
                declared,
                format!(
                    "`{name}` is declared at line {declared} of the source; the compiler gives no nearer line"
                ),
            ),
        }
    }

    /// The same diagnostic, with a first note that quotes its line of the source, `file`.
    pub fn with_source_line(&self, file: &str, diagnostic: &Diagnostic) -> Diagnostic {
        let SourcePlace { line, span, wording } = self.place(diagnostic);
        let listing = vec![format!("{file}:{line}: {}", abridged(&self.source[span.range()]))];
        let mut told = diagnostic.clone();
        told.notes.insert(0, Note { listing, ..Note::new(NoteKind::Evidence, wording) });
        told
    }

    /// The same diagnostic with spans of the source. What it pointed to in the MIR becomes notes.
    pub fn on_source(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let SourcePlace { span, wording, .. } = self.place(diagnostic);
        let mut moved = Diagnostic { span, related: Vec::new(), ..diagnostic.clone() };
        let related = diagnostic
            .related
            .iter()
            .filter(|related| !related.is_edge)
            .map(|related| related.message.clone());
        let label = (!diagnostic.label.is_empty()).then(|| format!("in the MIR: {}", diagnostic.label));
        let notes = [wording].into_iter().chain(label).chain(related);
        moved.notes.splice(..0, notes.map(|text| Note::new(NoteKind::Evidence, text)));
        moved
    }

    /// The instruction's own line; else that of its value's definition; else any in its block.
    fn nearest_line(&self, function: &Name, diagnostic: &Diagnostic) -> Option<usize> {
        let place = &diagnostic.place;
        let subjects = [
            place.block.zip(place.index).map(|(block, index)| Subject::Instruction(block, index)),
            place.value.map(Subject::Definition),
            place.block.map(Subject::Block),
        ];
        let lines = self.dump_lines.get_or_init(|| lines_of(&self.dump));
        subjects
            .into_iter()
            .flatten()
            .find_map(|subject| self.own_line(*lines.get(&(function.clone(), subject))?))
    }
}

fn lines_of(dump: &str) -> FxHashMap<(Name, Subject), usize> {
    let mut lines = FxHashMap::default();
    for function in read_module(dump).functions.iter().map(|read| &read.function) {
        for (site, inst) in function.insts() {
            let (Some(line), block) = (inst.line, function[site.block].label.id) else { continue };
            let definition = inst.dst.map(|dst| Subject::Definition(dst.id));
            for subject in
                [Subject::Instruction(block, inst.index), Subject::Block(block)].into_iter().chain(definition)
            {
                lines.entry((function.name.node.clone(), subject)).or_insert(line.get() as usize);
            }
        }
    }
    lines
}
