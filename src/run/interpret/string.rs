//! Immutable strings that share their bytes, so that appending and cutting take amortised constant time.

use std::cell::{OnceCell, UnsafeCell};
use std::ops::Deref;
use std::rc::Rc;

/// A string that doubles in a loop should stop the program before it stops the machine.
const LONGEST: usize = 1 << 30;

/// A piece shares its buffer only if it is at least this part of it, so that it pins little.
const LEAST_SHARE: usize = 8;

/// A shorter string costs little to copy.
const SHORTEST_POSTPONED: usize = 256;

#[derive(Debug)]
pub struct TooLong;

pub fn require_room(bytes: usize) -> Result<(), TooLong> {
    if bytes > LONGEST { Err(TooLong) } else { Ok(()) }
}

#[derive(Clone)]
pub struct Str(Form);

#[derive(Clone)]
enum Form {
    Written(Range),
    Postponed(Rc<Postponed>),
}

/// A long string and a suffix, which are joined only when their bytes are read.
///
/// If `s + x` is merely measured, the room after `s` is then still free for `s + y`.
struct Postponed {
    start: Range,
    suffix: Box<str>,
    joined: OnceCell<Range>,
}

/// A range of a buffer that only grows, and never beyond its capacity: written bytes stay where they are.
#[derive(Clone)]
struct Range {
    buffer: Rc<UnsafeCell<String>>,
    start: u32,
    end: u32,
}

impl Str {
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Written(range) => range.text().len(),
            Form::Postponed(sum) => sum.start.text().len() + sum.suffix.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn append(&self, suffix: &str) -> Result<Self, TooLong> {
        require_room(self.len() + suffix.len())?;
        if self.len() < SHORTEST_POSTPONED {
            return Ok(Self(Form::Written(self.range().append(suffix))));
        }
        let sum = Postponed { start: self.range().clone(), suffix: suffix.into(), joined: OnceCell::new() };
        Ok(Self(Form::Postponed(sum.into())))
    }

    /// The string that `piece`, a slice of this one, holds.
    pub fn share(&self, piece: &str) -> Self {
        let range = self.range();
        let start = piece.as_ptr().addr().wrapping_sub(range.buffer().as_ptr().addr());
        if piece.len() * LEAST_SHARE < range.buffer().len() || start > range.buffer().len() {
            return piece.to_owned().into();
        }
        Self(Form::Written(Range { start: start as u32, end: (start + piece.len()) as u32, ..range.clone() }))
    }

    fn range(&self) -> &Range {
        match &self.0 {
            Form::Written(range) => range,
            Form::Postponed(sum) => sum.joined.get_or_init(|| sum.start.append(&sum.suffix)),
        }
    }
}

impl Range {
    fn new(text: String) -> Self {
        Self { start: 0, end: text.len() as u32, buffer: Rc::new(text.into()) }
    }

    fn buffer(&self) -> &String {
        // SAFETY: `append` is the only writer, and lets no other reference to the `String` live meanwhile.
        unsafe { &*self.buffer.get() }
    }

    fn text(&self) -> &str {
        &self.buffer()[self.start as usize..self.end as usize]
    }

    fn append(&self, suffix: &str) -> Self {
        let (used, capacity) = (self.buffer().len(), self.buffer().capacity());
        let is_last = self.end as usize == used;
        if is_last && used + suffix.len() <= capacity {
            // SAFETY: this fits the capacity, so it writes only bytes that no `&str` covers, and moves none.
            unsafe { &mut *self.buffer.get() }.push_str(suffix);
            return Self { end: self.end + suffix.len() as u32, ..self.clone() };
        }
        let length = self.text().len() + suffix.len();
        let mut joined = String::with_capacity(if is_last { length * 2 } else { length });
        joined.extend([self.text(), suffix]);
        Self::new(joined)
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        Self(Form::Written(Range::new(text)))
    }
}

impl Deref for Str {
    type Target = str;

    fn deref(&self) -> &str {
        self.range().text()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn append(text: &Str, suffix: &str) -> Str {
        text.append(suffix).unwrap()
    }

    #[test]
    fn appending_leaves_every_earlier_string_as_it_was() {
        let ab = append(&"a".to_owned().into(), "b");
        let (abc, abd) = (append(&ab, "c"), append(&ab, "d"));
        assert_eq!([&*ab, &*abc, &*abd, &*append(&abc, &abc)], ["ab", "abc", "abd", "abcabc"]);
    }

    /// How often a string moves to another buffer while it grows, two bytes at a turn.
    fn copies(turn: impl Fn(&Str) -> Str) -> usize {
        let (mut text, mut copies) = (Str::from("x".repeat(SHORTEST_POSTPONED)), 0);
        for _ in 0..100_000 {
            let next = turn(&text);
            copies += usize::from(!Rc::ptr_eq(&next.range().buffer, &text.range().buffer));
            text = next;
        }
        assert_eq!(text.len(), SHORTEST_POSTPONED + 200_000);
        copies
    }

    #[test]
    fn a_string_that_is_appended_to_and_trimmed_is_seldom_copied() {
        let trimmed = |longer: Str| longer.share(longer.trim());
        assert!(copies(|text| trimmed(append(text, "ab"))) < 20);
    }

    #[test]
    fn a_sum_that_is_only_measured_takes_no_room() {
        let turn = |text: &Str| {
            assert_eq!(append(text, "\n").len(), text.len() + 1);
            append(text, "ab")
        };
        assert!(copies(turn) < 20);
    }

    #[test]
    fn a_small_piece_does_not_keep_a_large_string() {
        let large = Str::from("x".repeat(1000));
        assert_eq!(large.share(&large[5..7]).range().buffer().len(), 2);
    }
}
