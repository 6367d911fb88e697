//! Looks for inputs on which the two functions are seen to differ.
//!
//! Nothing here needs to be right for a verdict to be: a witness exists only once both have run on it.

mod clues;
mod expected;
mod input;
mod mutate;
mod search;
mod seeds;
mod shrink;
mod trial;

use std::sync::{Arc, OnceLock};

use super::mend::Mend;
pub use input::Input;
pub use search::Search;
pub use seeds::solved_integers;
pub use trial::{Difference, Pair, Trial};

/// An input on which both sides have been run, and have differed.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    pub input: Input,
    pub difference: Difference,
    /// How many steps the reference took.
    pub steps: u64,
    /// It is looked for once, by the first explanation.
    pub(super) mend: Arc<OnceLock<Option<Mend>>>,
}
