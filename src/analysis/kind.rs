//! What is known of a value: its possible kinds, and its class.

use std::fmt;

use crate::mir::{Kinds, Name, Printable};

/// What a value can be. An empty set means that no run ever produces the value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kind {
    pub set: Kinds,
    /// If the value can be a user box, and that box is always of one class: the class.
    pub class: Option<Name>,
}

impl Kind {
    pub fn instance_of(class: &Name) -> Self {
        Self { set: Kinds::BOX, class: Some(class.clone()) }
    }

    /// Widens this to include `other`, and says whether that changed it.
    pub fn absorb(&mut self, other: &Kind) -> bool {
        let before = (self.set, self.class.is_some());
        if !self.set.may_be(Kinds::BOX) {
            self.class = other.class.clone();
        } else if other.set.may_be(Kinds::BOX) && self.class != other.class {
            self.class = None;
        }
        self.set = self.set.or(other.set);
        before != (self.set, self.class.is_some())
    }

    pub(super) fn narrowed(&self, to: Kinds) -> Self {
        Self { set: self.set.and(to), class: self.class.clone().filter(|_| to.may_be(Kinds::BOX)) }
    }
}

impl From<Kinds> for Kind {
    fn from(set: Kinds) -> Self {
        Self { set, class: None }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.class {
            Some(class) if self.set == Kinds::BOX => write!(f, "{} box", Printable(class)),
            _ => self.set.fmt(f),
        }
    }
}
