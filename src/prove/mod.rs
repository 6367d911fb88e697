//! Proves that a compiled function means what its reference does, for all inputs, or finds one on which it does not.
//!
//! `docs/proofs.md` has the contract, what it assumes, and the method.

mod behaviour;
mod budget;
mod cache;
mod callees;
mod case;
mod doubts;
mod guess;
mod invariants;
mod judge;
mod matching;
mod mend;
mod module;
mod obstacle;
mod proof;
mod prover;
pub mod report;
mod sides;
mod solver;
mod terms;
#[cfg(test)]
mod tests;
mod witness;

pub use cache::Cache;
pub use module::Module;
pub use obstacle::{Obstacle, Side};
pub use prover::Prover;
pub use witness::Witness;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Proved,
    Differs(Witness),
    Unknown(Obstacle),
}
