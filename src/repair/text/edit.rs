//! A replacement of some bytes of a file.

use crate::mir::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

impl TextEdit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}

/// Applies edits that do not overlap to `text`, which their spans place at `origin`.
pub fn apply(text: &str, origin: u32, mut edits: Vec<TextEdit>) -> String {
    edits.sort_by_key(|edit| edit.span);
    let mut edited = String::with_capacity(text.len());
    let mut done = 0;
    for edit in edits {
        edited.push_str(&text[done..(edit.span.start - origin) as usize]);
        edited.push_str(&edit.text);
        done = (edit.span.end - origin) as usize;
    }
    edited + &text[done..]
}
