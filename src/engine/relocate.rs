//! Finds the functions that an edit only seemed to touch, in a file that cannot be parsed.
//!
//! An edit is known only by its first and last differences. It covers any function between two changes,
//! and it starts inside a function if what was typed before that function begins as the function does.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memmem, memrchr};
use ropey::Rope;

use super::Snapshot;
use crate::mir::Span;

/// After this many vain searches of a region, a function is sought only near its expected place.
/// That keeps the work linear when every function has changed.
const MAX_FULL_MISSES: usize = 16;

/// Where a function of the last snapshot is in the new text.
#[derive(Clone, Copy)]
pub struct Place {
    pub span: Span,
    pub is_stale: bool,
}

/// Moves each stale place to its function's text in `old`, if `text` still has it, and tells whether any did.
///
/// While the root is sound every edit was inside a function, so no other text is looked at.
pub fn relocate(old: &Snapshot, text: &Rope, places: &mut [Place], is_root_sound: bool) -> bool {
    let (mut first, mut is_any_found) = (0, false);
    while first < places.len() {
        let end = first + places[first..].iter().take_while(|place| place.is_stale).count();
        if first < end {
            let region = match is_root_sound {
                true => places[first].span.start as usize..places[end - 1].span.end as usize,
                false => {
                    places[..first].last().map_or(0, |before| before.span.end as usize)
                        ..places.get(end).map_or(text.len_bytes(), |after| after.span.start as usize)
                }
            };
            let region = Region { start: region.start, text: text.byte_slice(region).into() };
            is_any_found |= region.search(old, first, &mut places[first..end]);
        }
        first = end + 1;
    }
    is_any_found
}

/// The new text that a run of stale functions may be in.
struct Region<'a> {
    start: usize,
    text: Cow<'a, str>,
}

impl Region<'_> {
    /// Seeks the functions in order. `places` are those of `old`'s functions from `first` on.
    fn search(&self, old: &Snapshot, first: usize, places: &mut [Place]) -> bool {
        let end = self.start + self.text.len();
        let (mut cursor, mut settled, mut shift, mut misses) = (self.start, 0, 0, 0);
        for (position, entry) in old.functions[first..][..places.len()].iter().enumerate() {
            if entry.is_stale {
                continue;
            }
            let needle = Cow::from(old.text.byte_slice(entry.span.range()));
            let expected = (entry.span.start as usize).saturating_add_signed(shift);
            let near = [expected.saturating_sub(needle.len()), expected + 2 * needle.len()];
            let [from, to] = match misses < MAX_FULL_MISSES {
                true => [cursor, end],
                false => near.map(|offset| offset.clamp(cursor, end)),
            };
            let Some(start) = memmem::find(self.bytes(from..to), needle.as_bytes()).map(|at| from + at)
            else {
                misses += 1;
                continue;
            };
            self.fit(&mut places[settled..position], cursor..start, settled > 0, true);
            (cursor, settled) = (start + needle.len(), position + 1);
            shift = start as isize - entry.span.start as isize;
            let span = Span { start: start as u32, end: cursor as u32 };
            places[position] = Place { span, is_stale: false };
        }
        self.fit(&mut places[settled..], cursor..end, settled > 0, false);
        settled > 0
    }

    /// Confines changed functions to `gap`. A found neighbour shows where one begins or ends, for rereading.
    fn fit(&self, changed: &mut [Place], gap: Range<usize>, follows_found: bool, precedes_found: bool) {
        let Range { mut start, mut end } = gap;
        if follows_found {
            start = memchr(b'{', self.bytes(start..end)).map_or(start, |at| start + at);
        }
        if precedes_found {
            end = memrchr(b'}', self.bytes(start..end)).map_or(start, |at| start + at + 1);
        }
        let (start, end) = (start as u32, end as u32);
        for Place { span, .. } in &mut *changed {
            *span = Span { start: span.start.clamp(start, end), end: span.end.clamp(start, end) };
        }
        if let Some(first) = changed.first_mut().filter(|_| follows_found) {
            first.span.start = start;
        }
        if let Some(last) = changed.last_mut().filter(|_| precedes_found) {
            last.span.end = end;
        }
    }

    fn bytes(&self, range: Range<usize>) -> &[u8] {
        &self.text.as_bytes()[range.start - self.start..range.end - self.start]
    }
}
