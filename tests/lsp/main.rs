//! Protocol tests, which drive the real binary as an editor does.

mod agreement;
mod children;
mod client;
mod clients;
mod code_actions;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod comparing;
mod completion;
mod diagnostics;
mod document;
mod finding;
mod following;
mod hints;
mod hover;
mod incremental;
mod navigation;
mod neovim;
mod project;
mod reducing;
mod rename;
mod robustness;
mod run;
mod samples;
mod settings;
mod sources;
mod staleness;
mod typing;
mod verdicts;
mod views;
mod watch_command;
mod watching;
