//! The lines that one diagnostic quotes, made fit for a terminal.
//!
//! Long lines are cut to a window around each label, and control characters are replaced. To the
//! renderer the excerpt is a small file whose lines carry the numbers of the real ones.

use std::ops::Range;

use codespan_reporting::files::{Error, Files};

use crate::mir::Span;
use crate::read::Lines;

/// A line of up to this many bytes is shown whole.
const WHOLE_LINE: usize = 160;
/// Otherwise this many are shown on each side of a label.
const MARGIN: usize = 40;

pub struct Excerpt {
    name: String,
    text: String,
    rows: Vec<Row>,
}

/// One for each file that a diagnostic marks.
pub struct Excerpts(pub Vec<Excerpt>);

struct Row {
    /// Where the row is in the excerpt.
    range: Range<usize>,
    line: usize,
    /// The real column of the row's first character.
    column: usize,
    /// The bytes of the file that it shows.
    window: Range<usize>,
    /// Where those start in the excerpt, after any ellipsis.
    content_start: usize,
}

impl Excerpt {
    /// Returns the excerpt, and where in it each of `spans` is.
    pub fn new(name: String, lines: &Lines<'_>, spans: &[Span]) -> (Self, Vec<Range<usize>>) {
        let mut excerpt = Self { name, text: String::new(), rows: Vec::new() };
        let mut order: Vec<usize> = (0..spans.len()).collect();
        order.sort_by_key(|&position| spans[position]);
        let mut ranges = vec![0..0; spans.len()];
        for position in order {
            let span = spans[position];
            let line = lines.position(span.start).line;
            let whole = lines.range(line);
            let start = (span.start as usize).min(whole.end);
            let end = lines
                .text
                .floor_char_boundary((span.end as usize).clamp(start, whole.end.min(start + WHOLE_LINE)));
            if excerpt.rows.last().is_none_or(|row| row.line != line || row.window.end < end) {
                excerpt.bridge_gap(lines, line);
                excerpt.push_row(lines, line, start..end);
            }
            let row = &excerpt.rows[excerpt.rows.len() - 1];
            let place = |offset: usize| row.content_start + offset - row.window.start;
            ranges[position] = place(start)..place(end);
        }
        (excerpt, ranges)
    }

    /// The renderer shows a gap of one line, and marks a longer one without reading it.
    fn bridge_gap(&mut self, lines: &Lines<'_>, next: usize) {
        let Some(last) = self.rows.last().map(|row| row.line) else { return };
        for line in (last + 1..next).take(2) {
            let start = lines.range(line).start;
            self.push_row(lines, line, start..start);
        }
    }

    fn push_row(&mut self, lines: &Lines<'_>, line: usize, focus: Range<usize>) {
        let whole = lines.range(line);
        let window = match whole.len() <= WHOLE_LINE {
            true => whole.clone(),
            false => {
                let start =
                    lines.text.floor_char_boundary(focus.start.saturating_sub(MARGIN).max(whole.start));
                start..lines.text.ceil_char_boundary((focus.end + MARGIN).min(whole.end))
            }
        };
        let start = self.text.len();
        let is_cut = window.start > whole.start;
        self.text.push_str(if is_cut { "…" } else { "" });
        let content_start = self.text.len();
        // Each replacement has the length of what it replaces, so offsets carry over.
        self.text.extend(lines.text[window.clone()].chars().map(|c| match c {
            '\t' => c,
            _ if c.is_ascii_control() => '?',
            _ if c.is_control() => '¿',
            _ => c,
        }));
        self.text.push_str(if window.end < whole.end { "…\n" } else { "\n" });
        let column = lines.position(window.start as u32).column - usize::from(is_cut);
        self.rows.push(Row { range: start..self.text.len(), line, column, window, content_start });
    }

    fn row(&self, index: usize) -> Result<&Row, Error> {
        self.rows.get(index).ok_or(Error::LineTooLarge { given: index, max: self.rows.len() })
    }
}

impl<'a> Files<'a> for Excerpts {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].name)
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].text)
    }

    fn line_index(&'a self, id: usize, offset: usize) -> Result<usize, Error> {
        Ok(self.0[id].rows.partition_point(|row| row.range.start <= offset) - 1)
    }

    fn line_range(&'a self, id: usize, index: usize) -> Result<Range<usize>, Error> {
        Ok(self.0[id].row(index)?.range.clone())
    }

    fn line_number(&'a self, id: usize, index: usize) -> Result<usize, Error> {
        Ok(self.0[id].row(index)?.line)
    }

    fn column_number(&'a self, id: usize, index: usize, offset: usize) -> Result<usize, Error> {
        let row = self.0[id].row(index)?;
        Ok(row.column + self.0[id].text[row.range.start..offset].chars().count())
    }
}
