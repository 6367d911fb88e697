//! Immutable strings that share their bytes, so that adding to either end and cutting take amortised constant time.

use std::cell::{Cell, OnceCell, UnsafeCell};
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
    buffer: Rc<Buffer>,
    start: u32,
    end: u32,
}

struct Buffer {
    text: UnsafeCell<String>,
    /// The bytes before this offset are zeros that no string covers.
    front: Cell<u32>,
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

    pub fn prepend(&self, prefix: &str) -> Result<Self, TooLong> {
        require_room(self.len() + prefix.len())?;
        Ok(Self(Form::Written(self.range().prepend(prefix))))
    }

    /// The memory that only this string holds.
    pub fn unshared_bytes(&self) -> usize {
        match &self.0 {
            Form::Written(range) if Rc::strong_count(&range.buffer) == 1 => range.buffer().capacity(),
            Form::Written(_) => 0,
            Form::Postponed(sum) if Rc::strong_count(sum) > 1 => 0,
            Form::Postponed(sum) if sum.start.has_room_for(&sum.suffix) => sum.suffix.len(),
            Form::Postponed(_) => self.len(),
        }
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
        Self::starting_at(0, text)
    }

    fn starting_at(front: usize, text: String) -> Self {
        let (start, end) = (front as u32, text.len() as u32);
        Self { start, end, buffer: Rc::new(Buffer { text: text.into(), front: start.into() }) }
    }

    /// A copy of two pieces, with room before and after it.
    fn joined(before: usize, pieces: [&str; 2], after: usize) -> Self {
        let mut text = String::with_capacity(before + pieces[0].len() + pieces[1].len() + after);
        text.push_str(&"\0".repeat(before));
        text.extend(pieces);
        Self::starting_at(before, text)
    }

    fn buffer(&self) -> &String {
        // SAFETY: `append` and `prepend` are the only writers, and let no other reference to the `String` live meanwhile.
        unsafe { &*self.buffer.text.get() }
    }

    fn text(&self) -> &str {
        &self.buffer()[self.start as usize..self.end as usize]
    }

    fn is_last(&self) -> bool {
        self.end as usize == self.buffer().len()
    }

    fn has_room_for(&self, suffix: &str) -> bool {
        self.is_last() && self.buffer().len() + suffix.len() <= self.buffer().capacity()
    }

    fn append(&self, suffix: &str) -> Self {
        if self.has_room_for(suffix) {
            // SAFETY: this fits the capacity, so it writes only bytes that no `&str` covers, and moves none.
            unsafe { &mut *self.buffer.text.get() }.push_str(suffix);
            return Self { end: self.end + suffix.len() as u32, ..self.clone() };
        }
        let room = if self.is_last() { self.text().len() + suffix.len() } else { 0 };
        // A string that grows at both ends keeps room at both.
        let before = if self.start > 0 && self.start == self.buffer.front.get() { room / 2 } else { 0 };
        Self::joined(before, [self.text(), suffix], room)
    }

    fn prepend(&self, prefix: &str) -> Self {
        let is_first = self.start == self.buffer.front.get();
        if is_first && let Some(start) = self.start.checked_sub(prefix.len() as u32) {
            // SAFETY: this writes whole characters over zeros that no `&str` covers, and moves nothing.
            unsafe {
                let bytes = (*self.buffer.text.get()).as_mut_vec().as_mut_ptr();
                bytes.add(start as usize).copy_from_nonoverlapping(prefix.as_ptr(), prefix.len());
            }
            self.buffer.front.set(start);
            return Self { start, ..self.clone() };
        }
        let room = if is_first { (self.text().len() + prefix.len()) / 2 } else { 0 };
        Self::joined(room, [prefix, self.text()], room)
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
    fn a_string_that_grows_at_its_start_or_at_both_ends_is_seldom_copied() {
        assert!(copies(|text| text.prepend("é").unwrap()) < 30);
        assert!(copies(|text| append(&text.prepend("(").unwrap(), ")")) < 30);
    }

    #[test]
    fn prepending_leaves_every_earlier_string_as_it_was() {
        let cd = Str::from("ddddd".to_owned()).prepend("c").unwrap();
        let [bcd, acd] = ["b", "a"].map(|prefix| cd.prepend(prefix).unwrap());
        assert_eq!([&*cd, &*bcd, &*acd], ["cddddd", "bcddddd", "acddddd"]);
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
