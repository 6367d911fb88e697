//! The evidence and advice that follow a diagnostic's message.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum NoteKind {
    Evidence,
    /// What Hakorune's llvmlite backend does with the same fault.
    Strict,
    Help,
}

/// It displays with its kind in front: `note:`, `STRICT:` or `help:`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    pub text: String,
    /// Lines to show beneath it, where there is room.
    pub listing: Vec<String>,
}

impl Note {
    pub fn new(kind: NoteKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), listing: Vec::new() }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            NoteKind::Evidence => "note",
            NoteKind::Strict => "STRICT",
            NoteKind::Help => "help",
        };
        write!(f, "{kind}: {}", self.text)
    }
}
