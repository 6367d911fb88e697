//! The ways in which a program ends.

use super::string::TooLong;
use super::value::Value;
use crate::abi::RUN_TIME_ERROR;
use crate::analysis::scalar::Trap;
use crate::diagnostic::Diagnostic;
use crate::mir::{BlockId, Site};

/// Boxed, so that the result of an operation stays small.
pub type Fallible<T> = Result<T, Box<Stop>>;

pub enum Stop {
    /// The entry function returns.
    Return(Value),
    Exit(u8),
    /// The current instruction is faulty, or reads a value that has not been defined.
    Fault,
    /// A PHI has no one value on the edge with this number.
    EdgeFault(usize),
    /// The function that has just been called cannot be entered.
    EntryFault,
    Halt(Cause),
}

#[derive(Debug)]
pub enum Cause {
    /// A run-time error, worded as compiled code words it.
    Error(String),
    /// The same, for a method that the receiver lacks.
    NoMethod(String),
    /// The same, for a function, a table or an op that Hakorune's VM may have, although we do not.
    Unknown(String),
    /// The same, for the few that name no place.
    Exhausted(&'static str),
    /// The MIR has no meaning here. The spans count from the start of the innermost function.
    Fault(Box<Diagnostic>),
    /// The program calls this, which only Hakorune's runtime, a plugin or a library has.
    NeedsRuntime(String),
    StepLimit(u64),
    DepthLimit(usize),
    /// The calls in progress hold too many values, although there are few enough of them.
    StackFull,
}

pub enum Ending {
    Returned(Value),
    Exited(u8),
    Halted(Box<Halt>),
}

impl Ending {
    pub fn status(&self) -> u8 {
        match self {
            Ending::Returned(result) => result.integral().unwrap_or(0) as u8,
            Ending::Exited(status) => *status,
            Ending::Halted(_) => RUN_TIME_ERROR,
        }
    }

    pub fn halt(&self) -> Option<&Halt> {
        if let Ending::Halted(halt) = self { Some(halt) } else { None }
    }
}

/// Why and where a program was stopped.
#[derive(Debug)]
pub struct Halt {
    pub cause: Cause,
    /// The position of each active function and its current instruction, the innermost first.
    /// The innermost site is past the end of a block that has no terminator.
    pub stack: Vec<(usize, Site)>,
    /// The last blocks that the innermost call entered, in order.
    pub recent_blocks: Vec<BlockId>,
    /// How many it entered before those.
    pub earlier_blocks: usize,
    /// How many steps were taken, with the one that failed.
    pub steps: u64,
}

impl From<Cause> for Box<Stop> {
    #[cold]
    fn from(cause: Cause) -> Self {
        Box::new(Stop::Halt(cause))
    }
}

impl From<Trap> for Box<Stop> {
    #[cold]
    fn from(Trap(message): Trap) -> Self {
        error(message)
    }
}

impl From<TooLong> for Box<Stop> {
    #[cold]
    fn from(_: TooLong) -> Self {
        Cause::Exhausted("out of memory").into()
    }
}

#[cold]
pub fn error(message: impl Into<String>) -> Box<Stop> {
    Cause::Error(message.into()).into()
}

impl Cause {
    /// The line that reports it, without the place.
    pub fn message(&self) -> String {
        match self {
            Cause::Error(message) | Cause::NoMethod(message) | Cause::Unknown(message) => message.clone(),
            Cause::Exhausted(message) => (*message).to_owned(),
            Cause::Fault(diagnostic) => diagnostic.message.clone(),
            Cause::NeedsRuntime(what) => {
                format!(
                    "the interpreter has no {what}: it runs without Hakorune's runtime, plugins and libraries"
                )
            }
            Cause::StepLimit(steps) => format!("the program is still running after {steps} steps"),
            Cause::DepthLimit(depth) => format!("calls are nested more than {depth} deep"),
            Cause::StackFull => "the stack overflowed; the recursion is endless or too deep".to_owned(),
        }
    }

    /// Whether compiled code stops at the same point, with the same message.
    pub fn is_run_time_error(&self) -> bool {
        matches!(self, Cause::Error(_) | Cause::NoMethod(_) | Cause::Unknown(_) | Cause::Exhausted(_))
    }
}
