//! The texts that diagnostics point into.

use std::cell::OnceCell;
use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, FileId, Note, NoteKind};
use crate::mir::Span;
use crate::read::{Lines, Position};

#[derive(Default)]
pub struct Texts<'a> {
    /// The MIR.
    pub name: &'a str,
    pub text: &'a str,
    /// Whether the compiler has just made it, so that it is in no file.
    pub is_transient: bool,
    /// By `FileId`, with the main one last.
    pub sources: Vec<SourceText<'a>>,
}

pub struct SourceText<'a> {
    pub name: String,
    /// The same for every program that imports it.
    pub path: &'a Path,
    pub text: &'a str,
}

/// Those texts, divided into lines as they are needed.
pub struct Sheets<'a> {
    pub(super) texts: &'a Texts<'a>,
    mir: OnceCell<Lines<'a>>,
    sources: Vec<OnceCell<Lines<'a>>>,
}

impl Texts<'_> {
    pub(super) fn name_of(&self, file: Option<FileId>) -> &str {
        file.map_or(self.name, |file| &self.sources[file.index()].name)
    }

    pub(super) fn main_if_transient(&self) -> Option<FileId> {
        if self.is_transient { Some(FileId(self.sources.len().checked_sub(1)? as u32)) } else { None }
    }

    /// Beside a source, a line of JSON tells a person nothing. A miscompilation lists folded MIR in its place.
    pub(super) fn for_person(&self, diagnostic: &Diagnostic) -> Diagnostic {
        if diagnostic.file.is_none() || !self.text.trim_start().starts_with('{') {
            return diagnostic.clone();
        }
        let mut shown = diagnostic.clone();
        if shown.code == Code::Miscompiled {
            shown.related.retain(|related| related.file.is_some());
        }
        self.in_files(&shown)
    }

    /// A tool can be sent only to a file. What a diagnostic marks in transient MIR becomes notes.
    pub(super) fn in_files(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let mut moved = diagnostic.clone();
        let Some(main) = self.main_if_transient() else { return moved };
        if moved.file.is_none() {
            moved = moved.moved_to(main.at(Span::default()), "");
        }
        let in_mir = moved.related.extract_if(.., |related| related.file.is_none());
        let notes = in_mir
            .filter(|related| !related.is_edge)
            .map(|related| Note::new(NoteKind::Evidence, related.message));
        moved.notes.splice(..0, notes);
        moved
    }
}

impl<'a> Sheets<'a> {
    pub fn new(texts: &'a Texts<'a>) -> Self {
        Self { texts, mir: OnceCell::new(), sources: texts.sources.iter().map(|_| OnceCell::new()).collect() }
    }

    pub(super) fn name(&self, file: Option<FileId>) -> &'a str {
        self.texts.name_of(file)
    }

    pub(super) fn lines(&self, file: Option<FileId>) -> &Lines<'a> {
        match file.map(FileId::index) {
            None => self.mir.get_or_init(|| Lines::new(self.texts.text)),
            Some(file) => self.sources[file].get_or_init(|| Lines::new(self.texts.sources[file].text)),
        }
    }

    /// `file:line:column`.
    pub fn address(&self, file: Option<FileId>, span: Span) -> String {
        let Position { line, column } = self.lines(file).position(span.start);
        format!("{}:{line}:{column}", self.name(file))
    }

    pub(super) fn ends(&self, file: Option<FileId>, span: Span) -> (Position, Position) {
        let lines = self.lines(file);
        (lines.position(span.start), lines.position(span.end))
    }
}
