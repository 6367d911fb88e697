//! Runs MIR directly, one step at a time, with the meaning in `docs/semantics.md`.
//!
//! It is the second opinion on the backend, so it shares no lowering code and infers no kinds. Of
//! the analysis it uses the control-flow graph, dominance, definitions and the targets of calls.
//! It accepts broken functions, and stops when it reaches a fault.
//!
//! A [`Machine`] writes nothing and watches nothing. Whoever steps it performs its effects, and
//! reads its frames between steps.

mod argument;
mod builtins;
mod bypassed;
mod code;
mod contrast;
mod disk;
mod fault;
mod frame;
mod heap;
mod host;
mod inspect;
mod lifetimes;
mod machine;
mod objects;
mod operators;
mod other;
mod program;
mod sealed;
mod stop;
mod string;
mod text;
mod value;
mod written;

pub use argument::{Argument, Call};
pub use code::Edge;
pub use contrast::{Contrast, contrast};
pub use disk::{Changes, Originals};
pub use frame::FrameView;
pub use host::{Effect, Inputs};
pub use inspect::{Key, Probe};
pub use machine::{Event, Machine};
pub use operators::selects_first;
pub use program::{Limits, Program};
pub use sealed::StandIns;
pub use stop::{Cause, Ending, Halt};
pub use value::Value;
