//! Protocol tests, which drive the real binary as an editor does.

mod client;
mod diagnostics;
mod document;
mod run;
mod samples;
