//! Immutable strings that share their bytes, so that appending and cutting take amortised constant time.

use std::cell::UnsafeCell;
use std::ops::Deref;
use std::rc::Rc;

use super::stop::{Cause, Fallible};

/// A string that doubles in a loop should stop the program before it stops the machine.
const LONGEST: usize = 1 << 30;

/// A piece shares its buffer only if it is at least this part of it, so that it pins little.
const LEAST_SHARE: usize = 8;

pub fn require_room(bytes: usize) -> Fallible<()> {
    if bytes > LONGEST { Err(Cause::Exhausted("out of memory").into()) } else { Ok(()) }
}

/// A range of a buffer that only grows, and never beyond its capacity: written bytes stay where they are.
#[derive(Clone)]
pub struct Str {
    buffer: Rc<UnsafeCell<String>>,
    start: u32,
    end: u32,
}

impl Str {
    fn buffer(&self) -> &String {
        // SAFETY: `append` is the only writer, and lets no other reference to the `String` live meanwhile.
        unsafe { &*self.buffer.get() }
    }

    pub fn append(&self, suffix: &str) -> Fallible<Self> {
        let length = self.len() + suffix.len();
        require_room(length)?;
        let (used, capacity) = (self.buffer().len(), self.buffer().capacity());
        let is_last = self.end as usize == used;
        if is_last && used + suffix.len() <= capacity {
            // SAFETY: this fits the capacity, so it writes only bytes that no `&str` covers, and moves none.
            unsafe { &mut *self.buffer.get() }.push_str(suffix);
            return Ok(Self { end: self.end + suffix.len() as u32, ..self.clone() });
        }
        let mut joined = String::with_capacity(if is_last { length * 2 } else { length });
        joined.extend([self, suffix]);
        Ok(joined.into())
    }

    /// The string that `piece`, a slice of this one, holds.
    pub fn share(&self, piece: &str) -> Self {
        let buffer = self.buffer();
        let start = piece.as_ptr().addr().wrapping_sub(buffer.as_ptr().addr());
        if piece.len() * LEAST_SHARE < buffer.len() || start > buffer.len() {
            return piece.to_owned().into();
        }
        Self { buffer: Rc::clone(&self.buffer), start: start as u32, end: (start + piece.len()) as u32 }
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        Self { start: 0, end: text.len() as u32, buffer: Rc::new(text.into()) }
    }
}

impl Deref for Str {
    type Target = str;

    fn deref(&self) -> &str {
        &self.buffer()[self.start as usize..self.end as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn append(text: &Str, suffix: &str) -> Str {
        text.append(suffix).ok().unwrap()
    }

    #[test]
    fn appending_leaves_every_earlier_string_as_it_was() {
        let ab = append(&"a".to_owned().into(), "b");
        let (abc, abd) = (append(&ab, "c"), append(&ab, "d"));
        assert_eq!([&*ab, &*abc, &*abd, &*append(&abc, &abc)], ["ab", "abc", "abd", "abcabc"]);
    }

    #[test]
    fn a_string_that_is_appended_to_and_trimmed_is_seldom_copied() {
        let (mut text, mut copies) = (Str::from(String::new()), 0);
        for _ in 0..100_000 {
            let longer = append(&text, "ab");
            let next = longer.share(longer.trim());
            copies += usize::from(!Rc::ptr_eq(&next.buffer, &text.buffer));
            text = next;
        }
        assert_eq!((text.len(), copies < 20), (200_000, true));
    }

    #[test]
    fn a_small_piece_does_not_keep_a_large_string() {
        let large = Str::from("x".repeat(1000));
        assert_eq!(large.share(&large[5..7]).buffer().len(), 2);
    }
}
