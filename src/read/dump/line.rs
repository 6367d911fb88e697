//! The tokens of one line, with a `malformed` diagnostic for each misfit.

use std::num::NonZeroU32;
use std::str::FromStr;

use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::abridged;
use crate::mir::{BlockId, Label, Name, Operand, Printable, Span, Spanned, ValueId};
use crate::read::fields::{Read, malformed};

/// A page copies indentation as no-break spaces.
pub fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{a0}' | '\u{feff}')
}

/// Whether `text` starts with a line such as `define i64 @main() {`.
pub fn is_heading(text: &str) -> bool {
    let text = text.trim_start_matches(is_blank);
    let line = || &text[..text.find(['\n', '\r']).unwrap_or(text.len())];
    text.starts_with("define ") && line().contains(" @") && line().contains('(')
}

/// A place in a function's text. Offsets and spans count from the function's first byte.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From the function's first byte to the end of the file.
    pub text: &'a str,
    /// Just past the last token that was taken.
    pub at: usize,
    pub end: usize,
    /// The byte that ends a line. A string may hold the other one.
    newline: u8,
}

impl<'a> Line<'a> {
    pub fn first(text: &'a str) -> Self {
        let ending = text.find(['\n', '\r']).map_or("", |at| &text[at..]);
        let newline = if ending.starts_with('\r') && !ending.starts_with("\r\n") { b'\r' } else { b'\n' };
        Self { text, at: 0, end: 0, newline }.starting_at(0)
    }

    /// How the function's lines end.
    pub fn ending(&self) -> &'static str {
        match (self.newline, Self::first(self.text).rest().ends_with('\r')) {
            (b'\r', _) => "\r",
            (_, true) => "\r\n",
            (_, false) => "\n",
        }
    }

    pub fn following(&self) -> Option<Self> {
        (self.end + 1 < self.text.len()).then(|| self.starting_at(self.end + 1))
    }

    fn starting_at(self, at: usize) -> Self {
        let length = memchr::memchr(self.newline, &self.text.as_bytes()[at..]);
        Self { at, end: length.map_or(self.text.len(), |length| at + length), ..self }
    }

    /// What has not been taken, from the next token on.
    pub fn rest(&self) -> &'a str {
        self.text[self.at..self.end].trim_start_matches(is_blank)
    }

    /// Where the next token starts.
    pub fn next_start(&self) -> usize {
        self.end - self.rest().len()
    }

    /// Whether nothing is left but a comment.
    pub fn is_done(&self) -> bool {
        let rest = self.rest();
        rest.starts_with(';') || rest.trim_end().is_empty()
    }

    pub fn finish(&self) -> Read<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn take(&mut self, length: usize) -> Spanned<&'a str> {
        let start = self.next_start();
        self.at = start + length;
        Spanned { node: &self.text[start..self.at], span: Span::new(start, self.at) }
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> Spanned<&'a str> {
        let rest = self.rest();
        self.take(rest.find(|c| !belongs(c)).unwrap_or(rest.len()))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.take(token.len());
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Read<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn word(&mut self) -> Spanned<&'a str> {
        self.take_while(|c| c.is_ascii_alphanumeric() || c == '_' || c == '.')
    }

    /// A name, which runs up to a space or one of `ends`.
    pub fn name(&mut self, what: &str, ends: &[char]) -> Read<Spanned<Name>> {
        let before = *self;
        let name = self.take_while(|c| !c.is_whitespace() && !ends.contains(&c));
        if name.node.is_empty() {
            return Err(before.expected(what));
        }
        Ok(Spanned { node: name.node.into(), span: name.span })
    }

    /// The number that follows `prefix`. Nothing is taken unless there is one.
    fn numbered<T: FromStr>(&mut self, prefix: &str) -> Option<(T, Span)> {
        let rest = self.rest().strip_prefix(prefix)?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let number = rest[..digits].parse().ok()?;
        Some((number, self.take(prefix.len() + digits).span))
    }

    pub fn tag(&mut self) -> Read<i64> {
        self.numbered("tag=").map(|(tag, _)| tag).ok_or_else(|| self.expected("a tag, such as `tag=0`"))
    }

    pub fn optional_value(&mut self) -> Option<Operand> {
        self.numbered("%").map(|(id, span)| Operand { id: ValueId(id), span })
    }

    pub fn value(&mut self) -> Read<Operand> {
        self.optional_value().ok_or_else(|| self.expected("a value (`%0` to `%4294967295`)"))
    }

    pub fn value_after(&mut self, token: &str) -> Read<Operand> {
        self.expect(token)?;
        self.value()
    }

    pub fn label(&mut self) -> Read<Label> {
        let label = self.numbered("bb").map(|(id, span)| Label { id: BlockId(id), span });
        label.ok_or_else(|| self.expected("a block (`bb0` to `bb4294967295`)"))
    }

    /// Takes `bb5:`, if that is next.
    pub fn block_heading(&mut self) -> Option<Label> {
        let mut ahead = *self;
        let (id, span) = ahead.numbered("bb")?;
        ahead.eat(":").then(|| {
            *self = ahead;
            Label { id: BlockId(id), span }
        })
    }

    /// Takes the `58:` before an instruction, if there is one. Line 1 stands for an unknown line.
    pub fn source_line(&mut self) -> Option<Option<NonZeroU32>> {
        let mut ahead = *self;
        let (number, _) = ahead.numbered::<u32>("")?;
        ahead.eat(":").then(|| {
            *self = ahead;
            NonZeroU32::new(number).filter(|number| number.get() > 1)
        })
    }

    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        if self.is_done() {
            let last = self.text.floor_char_boundary(self.at.saturating_sub(1));
            return malformed(
                Span::new(last, self.at),
                format!("expected {what}, found the end of the line"),
            );
        }
        let mut ahead = *self;
        let word = ahead.take_while(|c| c.is_alphanumeric() || matches!(c, '%' | '_' | '-'));
        let first = self.rest().chars().next().map_or(0, char::len_utf8);
        let found = if word.node.is_empty() { ahead.take(first) } else { word };
        malformed(found.span, format!("expected {what}, found `{}`", abridged(Printable(found.node))))
    }
}
