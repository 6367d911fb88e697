//! Protocol tests, which drive the real binary as an editor does.

mod client;
mod commands;
mod completion;
mod diagnostics;
mod document;
mod hints;
mod hover;
mod navigation;
mod rename;
mod run;
mod samples;
mod views;
