//! The kinds of value that exist at run time. The build includes this file too, for the runtime library.

use std::fmt;

/// A set of kinds. The position of a kind's bit is its tag in compiled code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds(u16);

/// A set of more kinds than this says too little to be worth listing.
const MAX_LISTED: u32 = 4;

const NAMES: [&str; 13] = [
    "null",
    "integer",
    "bool",
    "float",
    "string",
    "array",
    "map",
    "box",
    "enum",
    "weak reference",
    "future",
    "native box",
    "runtime object",
];

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1 << 0);
    pub const INTEGER: Self = Self(1 << 1);
    pub const BOOL: Self = Self(1 << 2);
    pub const FLOAT: Self = Self(1 << 3);
    pub const STRING: Self = Self(1 << 4);
    pub const ARRAY: Self = Self(1 << 5);
    pub const MAP: Self = Self(1 << 6);
    /// An instance of a user's class.
    pub const BOX: Self = Self(1 << 7);
    pub const ENUM: Self = Self(1 << 8);
    pub const WEAK: Self = Self(1 << 9);
    pub const FUTURE: Self = Self(1 << 10);
    /// An object of a built-in class, such as the console. Each one carries its class.
    pub const NATIVE: Self = Self(1 << 11);
    /// A handle to an object that Hakorune's runtime owns, such as a plugin box.
    pub const FOREIGN: Self = Self(1 << 12);
    pub const ANY: Self = Self((1 << NAMES.len()) - 1);

    /// What integer arithmetic accepts: a bool counts as 0 or 1.
    pub const INTEGRAL: Self = Self::INTEGER.or(Self::BOOL);
    /// What a branch accepts as its condition.
    pub const TESTABLE: Self = Self::INTEGRAL.or(Self::FLOAT).or(Self::STRING);

    /// The names of types, in any case. The first five are those of constants.
    pub const SPELLINGS: &[(&[&str], Kinds)] = &[
        (&["i64", "Integer", "int", "IntegerBox"], Kinds::INTEGER),
        (&["f64", "Float", "FloatBox"], Kinds::FLOAT),
        (&["bool", "i1", "boolean", "BoolBox"], Kinds::BOOL),
        (&["string", "str", "StringBox", "ptr"], Kinds::STRING),
        (&["void", "null", "VoidBox", "NullBox"], Kinds::NULL),
        (&["ArrayBox", "Array"], Kinds::ARRAY),
        (&["MapBox"], Kinds::MAP),
        (&["ConsoleBox"], Kinds::NATIVE),
        (&["WeakRef"], Kinds::WEAK),
        (&["FutureBox", "Future"], Kinds::FUTURE),
        (&["Unknown"], Kinds::ANY),
    ];

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// This set if `condition` holds, else the empty one.
    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn may_be(self, other: Self) -> bool {
        !self.and(other).is_empty()
    }

    /// Whether there is a kind in this set, and every one is in `other`.
    pub const fn must_be(self, other: Self) -> bool {
        !self.is_empty() && self.without(other).is_empty()
    }

    /// Whether the set is small enough to tell a reader something.
    pub const fn is_known(self) -> bool {
        matches!(self.0.count_ones(), 1..=MAX_LISTED)
    }

    /// The single kinds in this set, in the order of their tags.
    pub fn each(self) -> impl Iterator<Item = Self> {
        (0..NAMES.len()).map(|tag| Self(1 << tag)).filter(move |&kind| self.may_be(kind))
    }

    /// The tag of the only kind in the set.
    pub const fn tag(self) -> Option<u64> {
        if self.0.is_power_of_two() { Some(self.0.trailing_zeros() as u64) } else { None }
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.count_ones() {
            0 => f.write_str("no value"),
            1..=MAX_LISTED => {
                let names = self.each().map(|kind| NAMES[kind.0.trailing_zeros() as usize]);
                f.write_str(&names.collect::<Vec<_>>().join(" or "))
            }
            _ => f.write_str("unknown"),
        }
    }
}
