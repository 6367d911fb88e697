//! The compiler's own line numbers, which count in the text that it has merged, and are approximate.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, FileSpan};
use crate::imports::{File, Program};
use crate::mir::{BlockId, Name, Span, ValueId};
use crate::read::{Lines, read_module};

pub struct CompilersLines {
    dump: String,
    merged_lines: Option<usize>,
    /// Read from `dump` when they are first needed.
    by_subject: OnceLock<FxHashMap<(Name, Subject), usize>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Instruction(BlockId, u32),
    Definition(ValueId),
    Block(BlockId),
}

impl CompilersLines {
    /// `merged` is the text that the compiler has parsed, if it has put anything in front of the source.
    pub fn new(dump: String, merged: Option<&str>) -> Self {
        Self { dump, merged_lines: merged.map(|merged| merged.lines().count()), by_subject: OnceLock::new() }
    }

    /// The instruction's own line; else that of its value's definition; else any in its block.
    pub(super) fn near(&self, program: &Program, function: FileSpan, found: &Diagnostic) -> Option<FileSpan> {
        let (place, lines) = (&found.place, self.by_subject.get_or_init(|| lines_of(&self.dump)));
        let subjects = [
            place.block.zip(place.index).map(|(block, index)| Subject::Instruction(block, index)),
            place.value.map(Subject::Definition),
            place.block.map(Subject::Block),
        ];
        let line =
            |subject| unmerged(program, self.merged_lines, *lines.get(&(place.function.clone()?, subject))?);
        let is_within = |line: &FileSpan| {
            line.file == function.file
                && line.span.end > function.span.start
                && line.span.start < function.span.end
        };
        subjects.into_iter().flatten().filter_map(line).find(is_within)
    }
}

/// The line of a file that the compiler knows by the number `line`. The one after a file's last is its end.
///
/// The files follow each other without their `using` lines, and with one blank line between.
pub(super) fn unmerged(program: &Program, merged_lines: Option<usize>, line: usize) -> Option<FileSpan> {
    let span = |file: &File, line: usize| {
        let lines = Lines::new(&file.text);
        if line <= length(file) { trimmed(&file.text, lines.range(line)) } else { end_of(&file.text) }
    };
    let main = program.main();
    let Some(total) = merged_lines else {
        return (1..=length(&program[main]) + 1).contains(&line).then(|| main.at(span(&program[main], line)));
    };
    let room = |file: &File| (length(file) - file.usings.len()).max(1) + 1;
    let is_as_ours = program.merged.iter().map(|&file| room(&program[file])).sum::<usize>() == total + 1;
    // Whatever else the compiler may have merged, the main file comes last.
    let mut start = total + 2;
    for &id in program.merged.iter().rev().take(if is_as_ours { usize::MAX } else { 1 }) {
        start = start.checked_sub(room(&program[id]))?;
        if (start..start + room(&program[id])).contains(&line) {
            let own = program[id]
                .usings
                .iter()
                .fold(line - start + 1, |own, using| own + usize::from(using.line <= own));
            return Some(id.at(span(&program[id], own)));
        }
    }
    None
}

fn length(file: &File) -> usize {
    let is_ended = file.text.is_empty() || file.text.ends_with(['\n', '\r']);
    Lines::new(&file.text).position(file.text.len() as u32).line - usize::from(is_ended)
}

/// The last character that is not blank.
fn end_of(text: &str) -> Span {
    let end = text.trim_end().len();
    Span::new(text.floor_char_boundary(end.saturating_sub(1)), end)
}

pub(super) fn trimmed(text: &str, range: Range<usize>) -> Span {
    let part = text[range.clone()].trim_end();
    Span::new(range.start + part.len() - part.trim_start().len(), range.start + part.len())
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
