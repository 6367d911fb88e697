//! Byte offsets as the protocol's lines and columns, and back.

use ropey::Rope;
use tower_lsp::ls_types::{Position, PositionEncodingKind, Range, TextDocumentContentChangeEvent};

use crate::mir::Span;

/// The unit in which the client counts columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    const ALL: [Self; 3] = [Self::Utf8, Self::Utf16, Self::Utf32];

    /// The first that the client offers. Every client knows UTF-16.
    pub fn negotiate(offered: &[PositionEncodingKind]) -> Self {
        let known = |kind: &PositionEncodingKind| Self::ALL.into_iter().find(|known| known.kind() == *kind);
        offered.iter().find_map(known).unwrap_or_default()
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }
}

/// Converts places in one text. Whatever is out of range is clamped.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    text: &'a Rope,
    encoding: Encoding,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a Rope, encoding: Encoding) -> Self {
        Self { text, encoding }
    }

    pub fn position(self, offset: u32) -> Position {
        let char = self.text.byte_to_char((offset as usize).min(self.text.len_bytes()));
        let line = self.text.char_to_line(char);
        let column = self.units_before(char) - self.units_before(self.text.line_to_char(line));
        Position::new(line as u32, column as u32)
    }

    pub fn range(self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position in the middle of a character means the start of that character.
    pub fn offset(self, position: Position) -> u32 {
        let line = position.line as usize;
        if line >= self.text.len_lines() {
            return self.text.len_bytes() as u32;
        }
        let (start, next) = (self.text.line_to_char(line), self.text.line_to_char(line + 1));
        let backwards = self.text.chars_at(next).reversed().take(next - start);
        let end = next - backwards.take_while(|char| matches!(char, '\r' | '\n')).count();
        let units = (self.units_before(start) + position.character as usize).min(self.units_before(end));
        let char = match self.encoding {
            Encoding::Utf8 => self.text.byte_to_char(units),
            Encoding::Utf16 => self.text.utf16_cu_to_char(units),
            Encoding::Utf32 => units,
        };
        self.text.char_to_byte(char) as u32
    }

    pub fn span(self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span { start: start.min(end), end: start.max(end) }
    }

    /// The bytes in place of which a change puts its text.
    pub fn replaced_by(self, change: &TextDocumentContentChangeEvent) -> std::ops::Range<usize> {
        change.range.map_or(0..self.text.len_bytes(), |range| self.span(range).range())
    }

    fn units_before(self, char: usize) -> usize {
        match self.encoding {
            Encoding::Utf8 => self.text.char_to_byte(char),
            Encoding::Utf16 => self.text.char_to_utf16_cu(char),
            Encoding::Utf32 => char,
        }
    }
}

/// Whether every place is the same in both. Editors add a last line ending, or drop it.
pub fn is_same_text(first: &Rope, second: &Rope) -> bool {
    let end = |text: &Rope| {
        let backwards = text.bytes_at(text.len_bytes()).reversed();
        text.len_bytes() - backwards.take_while(|byte| matches!(byte, b'\r' | b'\n')).count()
    };
    first.byte_slice(..end(first)) == second.byte_slice(..end(second))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a\r\n箱😀x\ry\u{2028}z\n";

    #[test]
    fn columns_count_in_the_negotiated_unit() {
        let text = Rope::from_str(TEXT);
        let x = TEXT.find('x').unwrap() as u32;
        for (encoding, column) in [(Encoding::Utf8, 7), (Encoding::Utf16, 3), (Encoding::Utf32, 2)] {
            let positions = Positions::new(&text, encoding);
            assert_eq!(positions.position(x), Position::new(1, column));
            assert_eq!(positions.offset(Position::new(1, column)), x);
            assert_eq!(positions.position(TEXT.find('z').unwrap() as u32).line, 2);
        }
    }

    #[test]
    fn what_is_out_of_range_is_clamped() {
        let text = Rope::from_str(TEXT);
        let positions = Positions::new(&text, Encoding::Utf16);
        assert_eq!(positions.offset(Position::new(0, u32::MAX)), 1);
        assert_eq!(positions.offset(Position::new(1, 2)), TEXT.find('😀').unwrap() as u32);
        assert_eq!(positions.offset(Position::new(3, 5)), TEXT.len() as u32);
        assert_eq!(positions.offset(Position::new(u32::MAX, 0)), TEXT.len() as u32);
        assert_eq!(positions.position(u32::MAX), Position::new(3, 0));
    }
}
