//! Prints diagnostics in each `--format`.

mod excerpt;
mod file;
mod format;
mod github;
pub mod human;
pub mod json;
mod reporter;
mod sarif;
mod short;
mod summary;
mod texts;
mod verdicts;

pub use file::{FileReport, Findings, MAX_SHOWN};
pub use format::{Format, Style};
pub use reporter::Reporter;
pub use summary::Obstacle;
pub use texts::{Sheets, SourceText, Texts};
