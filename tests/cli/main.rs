//! `--check` and its reports, through the real binary.

mod check;
mod config;
mod diagnostics;
mod formats;
mod saved_files;
mod support;
mod terminal;
mod views;
