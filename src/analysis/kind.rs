//! What is known of a value: its possible kinds, and its class.

use std::fmt;

use crate::mir::{Kinds, Name, Printable};

/// What a value can be. An empty set means that no run ever produces the value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kind {
    pub set: Kinds,
    /// If the value can be a user box, and that box is always of one class: the class.
    pub class: Option<Name>,
    /// The same for a native box.
    pub native: Option<NativeClass>,
}

/// A built-in class whose objects are of the kind `Kinds::NATIVE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NativeClass {
    Console,
    File,
    Path,
}

impl NativeClass {
    /// What messages call an object of this class.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Console => "console",
            Self::File => "file",
            Self::Path => "path box",
        }
    }
}

impl Kind {
    pub const ANY: Self = Self { set: Kinds::ANY, class: None, native: None };

    pub fn instance_of(class: &Name) -> Self {
        Self { set: Kinds::BOX, class: Some(class.clone()), native: None }
    }

    /// Widens this to include `other`, and says whether that changed it.
    pub fn absorb(&mut self, other: &Kind) -> bool {
        fn join<T: Clone + PartialEq>(of: Kinds, ours: (Kinds, &mut Option<T>), theirs: (Kinds, &Option<T>)) {
            if !ours.0.may_be(of) {
                ours.1.clone_from(theirs.1);
            } else if theirs.0.may_be(of) && ours.1 != theirs.1 {
                *ours.1 = None;
            }
        }
        let before = (self.set, self.class.is_some(), self.native);
        join(Kinds::BOX, (self.set, &mut self.class), (other.set, &other.class));
        join(Kinds::NATIVE, (self.set, &mut self.native), (other.set, &other.native));
        self.set = self.set.or(other.set);
        before != (self.set, self.class.is_some(), self.native)
    }

    /// Whether some value is of both kinds.
    pub fn overlaps(&self, other: &Kind) -> bool {
        fn differ<T: PartialEq>(ours: &Option<T>, theirs: &Option<T>) -> bool {
            ours.is_some() && theirs.is_some() && ours != theirs
        }
        let apart = (Kinds::BOX.when(differ(&self.class, &other.class)))
            .or(Kinds::NATIVE.when(differ(&self.native, &other.native)));
        self.set.without(apart).may_be(other.set)
    }

    pub(super) fn narrowed(&self, to: Kinds) -> Self {
        Self {
            set: self.set.and(to),
            class: if to.may_be(Kinds::BOX) { self.class.clone() } else { None },
            native: if to.may_be(Kinds::NATIVE) { self.native } else { None },
        }
    }
}

impl From<Kinds> for Kind {
    fn from(set: Kinds) -> Self {
        Self { set, class: None, native: None }
    }
}

impl From<NativeClass> for Kind {
    fn from(class: NativeClass) -> Self {
        Self { set: Kinds::NATIVE, class: None, native: Some(class) }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.set, &self.class, self.native) {
            (Kinds::BOX, Some(class), _) => write!(f, "{} box", Printable(class)),
            (Kinds::NATIVE, _, Some(class)) => f.write_str(class.noun()),
            _ => self.set.fmt(f),
        }
    }
}
