//! What a function does, as terms: its events in order, and what must hold for it not to stop.
//!
//! Back edges are cut, so every block is visited once and no path is enumerated. A loop variable is
//! whatever the [`Guess`](super::guess::Guess) says; after its loop, that stands for the last turn.

mod calls;
mod instructions;
mod merge;
mod outline;
mod private;
mod walk;

pub use outline::Outline;
pub use walk::walk;

use super::guess::Member;
use super::terms::Term;
use crate::mir::{BlockIdx, Site};

#[derive(Default)]
pub struct Behaviour {
    /// Of two steps that one run takes, the earlier comes first.
    pub steps: Vec<Step>,
    pub loops: Vec<Loop>,
}

#[derive(Clone, Copy)]
pub struct Step {
    /// The condition under which it is taken, as a list.
    pub reach: Term,
    /// For an event, the history that ends with it. For a check, the history so far.
    pub history: Term,
    /// What a check needs to be true. An event has none.
    pub needs: Option<Term>,
    pub site: Site,
}

pub struct Loop {
    pub header: BlockIdx,
    /// The number that it shares with its counterpart: the position of the reference's among its loops.
    pub number: usize,
    /// The number of the loop around it.
    pub parent: Option<usize>,
    /// The steps that begin the first turn, and any other.
    pub entry: usize,
    pub next_turn: Option<usize>,
    pub variables: Vec<Variable>,
    /// Its own branches, each with its condition.
    pub tests: Vec<(Site, Term)>,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub member: Member,
    pub site: Site,
    pub first: Term,
    pub current: Term,
    /// The same as `current` in a loop that never turns.
    pub next: Term,
}

impl Behaviour {
    pub fn events(&self) -> impl Iterator<Item = (usize, &Step)> {
        self.steps.iter().enumerate().filter(|(_, step)| step.needs.is_none())
    }
}
