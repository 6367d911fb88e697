//! One execution of one instruction, linked to those that gave it its operands.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use crate::mir::{BlockId, BlockIdx, Name, Operand, Site};
use crate::run::interpret::Value;

pub struct Record {
    pub time: u64,
    /// How many steps the machine had taken once this was done.
    pub step: u64,
    pub moment: Moment,
    pub when: When,
    pub function: usize,
    /// A parameter's is that of its call, and a call's result's is that of the `ret`.
    pub site: Site,
    pub role: Role,
    pub value: Value,
    /// The source's variable that holds the value.
    pub variable: Option<Name>,
    /// If it only passes its value on: the record that computed the value.
    pub origin: Option<Rc<Record>>,
    /// Emptied when the record is too old to be kept.
    pub inputs: RefCell<Vec<(Operand, Rc<Record>)>>,
}

/// A point of a run that means the same in another run of the same program.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// How many calls, returns, effects and turns of loops have gone before.
    pub stretch: u64,
    /// How many comparisons have been branched on since the last of those.
    pub tests: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Computes,
    /// A copy, a cast, or the arm that a `select` has chosen.
    Copies,
    Phi {
        from: BlockIdx,
    },
    /// A parameter, or the result of a call.
    Crosses,
}

/// Where a run is in its loops. Turns count from 1.
#[derive(Clone, Copy, Default)]
pub enum When {
    #[default]
    Whenever,
    InTurn(BlockId, u64),
    AfterTurn(BlockId, u64),
    AfterLoop(BlockId),
}

/// One reading of a value.
#[derive(Clone)]
pub struct Use {
    pub reader: Rc<Record>,
    pub operand: Operand,
    pub source: Rc<Record>,
}

impl Record {
    pub fn uses(self: &Rc<Self>) -> Vec<Use> {
        let inputs = self.inputs.borrow();
        inputs
            .iter()
            .map(|(operand, source)| Use {
                reader: Rc::clone(self),
                operand: *operand,
                source: Rc::clone(source),
            })
            .collect()
    }

    pub fn computation(self: &Rc<Self>) -> Rc<Self> {
        Rc::clone(self.origin.as_ref().unwrap_or(self))
    }

    /// The step after which it is best seen: a PHI when it has its input, and anything else before it runs.
    pub fn step_to_show(&self) -> u64 {
        self.step.saturating_sub(u64::from(!matches!(self.role, Role::Phi { .. })))
    }

    pub fn passes_on(&self) -> bool {
        matches!(self.role, Role::Copies | Role::Phi { .. })
    }

    /// Whether a record of another run has the same value. Objects also must be of the same age.
    pub fn agrees_with(&self, other: &Record) -> bool {
        let age = |record: &Record| record.origin.as_deref().unwrap_or(record).moment.stretch;
        self.value.looks_like(&other.value) && (self.value.object().is_none() || age(self) == age(other))
    }
}

impl Use {
    /// This use, and then each by which the value was passed on within its function, the latest first.
    pub fn chain(&self) -> impl Iterator<Item = Use> + use<> {
        let earlier = |used: &Use| if used.source.passes_on() { used.source.uses().pop() } else { None };
        std::iter::successors(Some(self.clone()), earlier)
    }

    /// What computed the value, or brought it into the function; or else the oldest that is known of it.
    pub fn origin(&self) -> Rc<Record> {
        self.chain().last().unwrap_or_else(|| self.clone()).source
    }
}

/// Nothing, or a phrase with a space before it.
impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            When::Whenever => Ok(()),
            When::InTurn(header, turn) => write!(f, " in turn {turn} of the loop at {header}"),
            When::AfterTurn(header, turn) => write!(f, " after turn {turn} of the loop at {header}"),
            When::AfterLoop(header) => write!(f, " after the loop at {header}"),
        }
    }
}
