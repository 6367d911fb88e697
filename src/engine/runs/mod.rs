//! Runs of checked modules, and comparisons of two runs. Nothing here prints, or knows of a flag.

mod party;
mod side_by_side;
mod stop;

pub use party::{Coverage, Party, Patience, require_entry};
pub use side_by_side::{Agreement, Comparison, Finding, nothing_to_run, side_by_side};
pub use stop::{Stopped, headline};
