//! A debugger over the interpreter, which runs both ways. No protocol types appear here.
//!
//! A run is determined by its inputs, which are remembered. So a moment is a number of steps, and going back
//! is running forward from an earlier copy of the machine.

mod atlas;
mod breakpoints;
mod checkpoints;
mod companion;
mod debuggee;
mod debugger;
mod expression;
mod inspector;
mod listing;
mod motion;
mod scope;
mod statements;
#[cfg(test)]
mod tests;
mod timeline;
mod trail;

pub use atlas::{Atlas, Place, Text};
pub use breakpoints::{Breakpoint, Target};
pub use debuggee::{Debuggee, Launch, Start};
pub use debugger::{Debugger, Stop};
pub use inspector::{Group, Inspector, Node, Row};
pub use motion::{Grain, Motion};

use crate::mir::Site;

/// An instruction, with the position of its function.
pub type Point = (usize, Site);
