//! A change to a document's text, and what it does to the spans around it.

use std::ops::Range;

use ropey::Rope;

use crate::mir::Span;

/// The bytes from `start` to `old_end` were replaced by ones that end at `new_end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edit {
    start: u32,
    old_end: u32,
    new_end: u32,
}

impl Edit {
    /// Replaces `range`, and describes only the part that differs.
    ///
    /// Some editors send a whole line, or the whole file, for a change of one character.
    pub fn apply(text: &mut Rope, range: Range<usize>, replacement: &str) -> Option<Self> {
        let old = String::from(text.byte_slice(range.clone()));
        let same = old.bytes().zip(replacement.bytes()).take_while(|(old, new)| old == new).count();
        let prefix = old.floor_char_boundary(same);
        let (old, new) = (&old[prefix..], &replacement[prefix..]);
        let same = old.bytes().rev().zip(new.bytes().rev()).take_while(|(old, new)| old == new).count();
        let suffix = old.len() - old.ceil_char_boundary(old.len() - same);
        let (start, old_end, new) = (range.start + prefix, range.end - suffix, &new[..new.len() - suffix]);
        if start == old_end && new.is_empty() {
            return None;
        }
        let chars = text.byte_to_char(start)..text.byte_to_char(old_end);
        text.remove(chars.clone());
        text.insert(chars.start, new);
        Some(Self { start: start as u32, old_end: old_end as u32, new_end: (start + new.len()) as u32 })
    }

    /// Whether the edit leaves the first and last bytes of `span`, and all around it, as they were.
    pub fn is_inside(self, span: Span) -> bool {
        span.start < self.start && self.old_end < span.end
    }

    pub fn touches(self, span: Span) -> bool {
        span.start < self.old_end && self.start < span.end
    }

    /// Where the text of `span`, or what is left of it, is after the edit.
    pub fn moved(self, span: Span) -> Span {
        let after = |offset: u32| offset - self.old_end + self.new_end;
        let start = match span.start {
            start if start >= self.old_end => after(start),
            start if start <= self.start => start,
            _ => self.new_end,
        };
        let end = match span.end {
            end if end <= self.start => end,
            end if end >= self.old_end => after(end),
            _ => self.start,
        };
        Span { start, end: end.max(start) }
    }
}
