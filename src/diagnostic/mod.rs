//! What the reader and the checks report. The command line and the server each render these.

mod code;
mod file;
pub mod flood;
#[cfg(test)]
mod manual;
mod note;
mod subject;
pub mod wording;

pub use code::Code;
pub use file::{FileId, FileSpan};
pub use note::{Note, NoteKind};

use crate::mir::{BlockId, BlockIdx, Function, Name, Site, Span, ValueId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    /// The source file that `span` lies in. Without one, it lies in the text that was checked: the MIR.
    pub file: Option<FileId>,
    /// The offending token.
    pub span: Span,
    /// A few words to print under that token.
    pub label: String,
    pub related: Vec<Related>,
    pub notes: Vec<Note>,
    pub place: Place,
    /// What it is about, in words that survive a recompile: a callee, a field, an operator or a variable.
    pub subject: Option<Name>,
    /// The blocks of a path that avoids a definition, or of the edge on which a PHI took a wrong value.
    pub path: Vec<BlockId>,
    /// The input that shows a miscompilation, as reports give it.
    pub witness: Option<Box<serde_json::Value>>,
    /// The rule by which the compiler has lowered the loop that it is in.
    pub route: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Related {
    /// As in [`Diagnostic::file`].
    pub file: Option<FileId>,
    pub span: Span,
    pub message: String,
    /// Whether it is a jump that a note lists too, so that an excerpt need not quote it.
    pub is_edge: bool,
}

/// Where a diagnostic is, in MIR's own terms.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Place {
    pub function: Option<Name>,
    pub block: Option<BlockId>,
    /// The index in the written block.
    pub index: Option<u32>,
    pub value: Option<ValueId>,
    /// The same instruction in the typed function.
    pub site: Option<Site>,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Hint => "hint",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.default_severity(),
            message: message.into(),
            file: None,
            span,
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
            place: Place::default(),
            subject: None,
            path: Vec::new(),
            witness: None,
            route: None,
        }
    }

    pub fn in_source(code: Code, at: FileSpan, message: impl Into<String>) -> Self {
        Self { file: Some(at.file), ..Self::new(code, at.span, message) }
    }

    /// At the instruction at `site`; or at the function, if that is past the end of its block.
    pub fn at_or_near(code: Code, function: &Function, site: Site, message: String) -> Self {
        match function
            .blocks
            .get(site.block.index())
            .and_then(|block| block.insts.get(site.position as usize))
        {
            Some(inst) => Self::new(code, inst.op_span, message).at(function, site),
            None => Self::new(code, function.name.span, message).in_function(function),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn in_function(mut self, function: &Function) -> Self {
        self.place.function = Some(function.name.node.clone());
        self
    }

    pub fn in_block(mut self, function: &Function, block: BlockIdx) -> Self {
        let block = &function[block];
        self.place.block = Some(block.written_id());
        if let Some(whole) = block.part_of {
            self = self.note(format!("{} is a part of {whole}, which `while` divides", block.label));
        }
        self.in_function(function)
    }

    /// Places the diagnostic at an instruction, and quotes that in compact form as the label.
    pub fn at(mut self, function: &Function, site: Site) -> Self {
        self.place.index = Some(function[site].index);
        self.place.site = Some(site);
        self.label = quoted(function, site);
        self.subject = self.subject.or_else(|| subject::of(&function[site].op));
        self.in_block(function, site.block)
    }

    pub fn about(mut self, value: ValueId) -> Self {
        self.place.value = Some(value);
        self
    }

    pub fn with_subject(mut self, subject: impl Into<Name>) -> Self {
        self.subject = Some(subject.into());
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related { file: None, span, message: message.into(), is_edge: false });
        self
    }

    pub fn related_in_source(mut self, at: FileSpan, message: impl Into<String>) -> Self {
        self.related.push(Related {
            file: Some(at.file),
            span: at.span,
            message: message.into(),
            is_edge: false,
        });
        self
    }

    /// Moves the main place from the MIR to a source. What it marked there becomes the first related place.
    pub fn moved_to(mut self, at: FileSpan, label: impl Into<String>) -> Self {
        let message = match std::mem::replace(&mut self.label, label.into()) {
            old if old.is_empty() => "in the MIR".to_owned(),
            old => format!("in the MIR, {old}"),
        };
        self.related.insert(0, Related { file: self.file, span: self.span, message, is_edge: false });
        Self { file: Some(at.file), span: at.span, ..self }
    }

    pub fn related_edge(mut self, span: Span, message: String) -> Self {
        self.related.push(Related { file: None, span, message, is_edge: true });
        self
    }

    /// Gives the last note lines to show beneath it.
    pub fn listing(mut self, lines: Vec<String>) -> Self {
        if let Some(note) = self.notes.last_mut() {
            note.listing = lines;
        }
        self
    }

    pub fn note(self, text: impl AsRef<str>) -> Self {
        self.with_note(NoteKind::Evidence, text.as_ref())
    }

    /// What Hakorune's llvmlite backend does with such a fault, as seen by running both of its versions.
    pub fn strict(self, old_backend_would: &str) -> Self {
        self.with_note(NoteKind::Strict, &format!("the llvmlite backend would {old_backend_would}"))
    }

    pub fn help(self, text: impl AsRef<str>) -> Self {
        self.with_note(NoteKind::Help, text.as_ref())
    }

    pub fn note_before_help(&mut self, text: String) {
        let position =
            self.notes.iter().position(|note| note.kind == NoteKind::Help).unwrap_or(self.notes.len());
        self.notes.insert(position, Note::new(NoteKind::Evidence, text));
    }

    fn with_note(mut self, kind: NoteKind, text: &str) -> Self {
        self.notes.push(Note::new(kind, text));
        self
    }

    /// Turns spans of the MIR that count from a function's first byte, `origin`, into spans of its text.
    pub fn shifted(mut self, origin: u32) -> Self {
        if self.file.is_none() {
            self.span = self.span.shifted(origin);
        }
        for related in self.related.iter_mut().filter(|related| related.file.is_none()) {
            related.span = related.span.shifted(origin);
        }
        self
    }
}

/// An instruction in compact form, with its block: ``bb5: `v12 = v10 + v3` ``.
pub fn quoted(function: &Function, site: Site) -> String {
    format!("{}: `{}`", function[site.block].label, wording::abridged(&function[site]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_places_in_the_mir_move_with_their_function() {
        let (statement, update) = (FileId(1).at(Span::new(5, 9)), FileId(0).at(Span::new(1, 2)));
        let found = Diagnostic::new(Code::NotDominated, Span::new(3, 4), "lost")
            .moved_to(statement, "read here")
            .related_in_source(update, "assigned here")
            .shifted(100);
        assert_eq!((found.file, found.span), (Some(statement.file), statement.span));
        let related = Vec::from_iter(found.related.iter().map(|related| (related.file, related.span)));
        assert_eq!(related, [(None, Span::new(103, 104)), (Some(update.file), update.span)]);
    }
}
