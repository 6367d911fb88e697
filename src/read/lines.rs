//! Byte offsets as lines and columns.

use std::ops::Range;

use serde::Serialize;

/// Characters are counted from the nearest multiple of this, so a one-line file costs no more.
const STRIDE: usize = 256;

/// Both count from 1, and the column counts Unicode scalar values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

pub struct Lines<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
    chars_before_stride: Vec<usize>,
}

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let totals = bytes.chunks(STRIDE).scan(0, |total, chunk| {
            *total += count_chars(chunk);
            Some(*total)
        });
        Self {
            text,
            starts: std::iter::once(0).chain(ends.map(|at| at + 1)).collect(),
            chars_before_stride: std::iter::once(0).chain(totals).collect(),
        }
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = (offset as usize).min(self.text.len());
        let line = self.starts.partition_point(|&start| start <= offset);
        Position { line, column: self.chars_before(offset) - self.chars_before(self.starts[line - 1]) + 1 }
    }

    /// The bytes of a line, without its ending.
    pub fn range(&self, line: usize) -> Range<usize> {
        let (start, end) = (self.starts[line - 1], self.starts.get(line).copied().unwrap_or(self.text.len()));
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a str> {
        (1..=self.starts.len()).map(|line| &self.text[self.range(line)])
    }

    fn chars_before(&self, offset: usize) -> usize {
        self.chars_before_stride[offset / STRIDE]
            + count_chars(&self.text.as_bytes()[offset / STRIDE * STRIDE..offset])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_after_any_line_ending() {
        let text = format!("a\r\nb\r{}x\n", "箱🙂".repeat(100));
        let lines = Lines::new(&text);
        assert_eq!(lines.position(3), Position { line: 2, column: 1 });
        assert_eq!(lines.position(text.find('x').unwrap() as u32), Position { line: 3, column: 201 });
        assert_eq!(&text[lines.range(1)], "a");
    }
}
