//! Where the lines of a saved source are in its edited buffer, and back.

use std::time::{Duration, Instant};

use ropey::Rope;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};
use tower_lsp::ls_types::{Position, Range};

/// After this long, more lines count as edited than need be.
const PATIENCE: Duration = Duration::from_millis(20);

/// The default is that of a buffer without edits.
#[derive(Default)]
pub struct Alignment(Vec<DiffOp>);

impl Alignment {
    pub fn new(saved: &Rope, typed: &Rope) -> Self {
        if saved == typed {
            return Self::default();
        }
        let lines =
            |text: &Rope| Vec::from_iter(text.lines().map(|line| line.to_string().trim_end().to_owned()));
        let deadline = Some(Instant::now() + PATIENCE);
        Self(capture_diff_slices_deadline(Algorithm::Myers, &lines(saved), &lines(typed), deadline))
    }

    /// A place on a line that has been edited stays about where that was.
    pub fn in_buffer(&self, saved: Range) -> Range {
        let moved = |at: Position| {
            let line = at.line as usize;
            let Some(run) = self.0.iter().find(|run| run.old_range().contains(&line)) else { return at };
            let (old, new) = (run.old_range(), run.new_range());
            Position { line: (new.start + (line - old.start).min(new.len().saturating_sub(1))) as u32, ..at }
        };
        let start = moved(saved.start);
        Range::new(start, moved(saved.end).max(start))
    }

    /// Nothing on a line that has been edited.
    pub fn in_saved(&self, typed: Position) -> Option<Position> {
        let line = typed.line as usize;
        let Some(run) = self.0.iter().find(|run| run.new_range().contains(&line)) else { return Some(typed) };
        let line = (run.old_range().start + line - run.new_range().start) as u32;
        (run.tag() == DiffTag::Equal).then_some(Position { line, ..typed })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_move_with_the_edits_above_them() {
        let alignment = Alignment::new(&"a\nb\nc\n".into(), &"new\r\na\r\nB\r\nc\r\n".into());
        let at = |line| Position::new(line, 1);
        assert_eq!(alignment.in_buffer(Range::new(at(1), at(2))), Range::new(at(2), at(3)));
        assert_eq!(
            [0, 1, 2, 3].map(|line| alignment.in_saved(at(line))),
            [None, Some(at(0)), None, Some(at(2))]
        );
    }
}
