//! `--check`: files, folders and standard input.

mod baseline;
mod candidates;
mod collector;
mod counterparts;
mod examine;
mod fix;
pub mod once;
mod patch;
mod reference;
pub mod watch;
mod watched;
