//! Where a proof has stuck, and why. It holds no spans or block ids, so it stays true of a function that moves.

use crate::mir::{Name, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Reference,
    Compiled,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The function on this side has errors, so it has no meaning.
    Invalid(Side),
    Unsupported(Side, Site, &'static str),
    /// The two modules declare this static table, class or field differently.
    Declaration(Site, Name),
    /// No loop of the compiled function begins when the reference's with this header does, or turns as it does.
    Loop(Site),
    /// No value of the compiled function always equals this PHI of the reference.
    Variable(Site),
    /// The compiled function may not do what the reference does here.
    Event(Site),
    /// All else is proved, but the compiled function may stop here where the reference goes on.
    MayStop(Site),
    /// All is proved, but only if each bool of the source is taken for its integer.
    HiddenBools,
    Budget,
}
