//! The numbers and names by which parts of MIR refer to each other.

use std::fmt;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;

use super::Span;

pub type Name = smol_str::SmolStr;

/// Splits `name/N` into the name and `N`.
pub fn split_arity(name: &str) -> (&str, Option<usize>) {
    match name.rsplit_once('/').map(|(path, digits)| (path, digits.parse())) {
        Some((path, Ok(arity))) => (path, Some(arity)),
        _ => (name, None),
    }
}

/// A value's number, as written in the file. It may be sparse or huge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct ValueId(pub u32);

/// A block's number, as written in the file. It may be sparse or huge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct BlockId(pub u32);

/// A position in `Function::blocks`. Never shown to users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct BlockIdx(pub u32);

impl BlockIdx {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One mention of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub id: ValueId,
    pub span: Span,
}

impl Hash for Operand {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// One mention of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub id: BlockId,
    pub span: Span,
}

/// Block ids are not part of a function's identity: `Function::fingerprint` hashes positions.
impl Hash for Label {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Counts on from the highest id in use, and past the highest possible one fills the gaps.
pub struct FreshIds {
    taken: FxHashSet<u32>,
    last: u32,
}

impl FreshIds {
    pub fn new(taken: FxHashSet<u32>) -> Self {
        Self { last: taken.iter().copied().max().unwrap_or(0), taken }
    }

    pub fn take(&mut self) -> u32 {
        loop {
            self.last = self.last.wrapping_add(1);
            if self.taken.insert(self.last) {
                return self.last;
            }
        }
    }
}

impl fmt::Display for ValueId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl fmt::Display for BlockId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bb{}", self.0)
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}
