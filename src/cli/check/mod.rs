//! `--check`: files, folders and standard input.

mod baseline;
mod candidates;
mod collector;
mod examine;
mod fix;
pub mod once;
mod patch;
pub mod watch;
