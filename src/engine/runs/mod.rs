//! Runs of checked modules, and comparisons of two runs. Nothing here prints, or knows of a flag.

mod call;
mod given;
mod loaded;
mod party;
mod side_by_side;
mod stop;

pub use given::Given;
pub use loaded::Loaded;
pub use party::{Coverage, Party, Patience, require_entry};
pub use side_by_side::{Agreement, Comparison, Finding, conclusion, nothing_to_run, side_by_side};
pub use stop::{Stopped, headline};
