//! Byte ranges in source text.

use std::hash::{Hash, Hasher};
use std::ops::Range;

/// A half-open range of bytes. The reader refuses files that 32 bits could not address.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Turns a span that counts from `origin` into one that counts from the start of the file.
    pub fn shifted(self, origin: u32) -> Self {
        Self { start: self.start + origin, end: self.end + origin }
    }

    /// The reverse of `shifted`.
    pub fn relative_to(self, origin: u32) -> Self {
        Self { start: self.start - origin, end: self.end - origin }
    }

    /// The first byte alone: the bracket that stands for a whole object or array.
    pub fn opening(self) -> Self {
        Self { start: self.start, end: self.end.min(self.start + 1) }
    }
}

/// Something read from the source, and the token it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spanned<T> {
    pub node: T,
    pub span: Span,
}

/// Hashes identify code, and code that has moved is the same code.
impl<T: Hash> Hash for Spanned<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.node.hash(state);
    }
}
