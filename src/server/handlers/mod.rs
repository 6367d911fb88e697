//! One file for each family of requests. A handler only translates: `ide` does the work.

pub mod calls;
pub mod code_actions;
pub mod commands;
pub mod compare;
pub mod compiled;
pub mod completion;
pub mod diff;
pub mod graph;
pub mod hover;
pub mod inlay_hints;
pub mod lenses;
pub mod navigation;
pub mod object;
pub mod reduce;
pub mod run;
pub mod symbols;
pub mod typed;
pub mod views;
