//! The command line, through the real binary.

mod against;
mod backend;
mod baseline;
mod calling;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod config;
mod corpus;
mod diagnostics;
mod dumps;
mod flags;
mod formats;
mod interrupts;
mod places;
mod proving;
mod reduce;
mod repair;
mod sample;
mod saved_files;
mod sources;
mod support;
mod terminal;
mod views;
mod writing;
