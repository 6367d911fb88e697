//! What terms are made of.
//!
//! A *history* is all that a call has done so far: its last event, which holds the history before it.
//! The *heap* is known by the history up to the last event that could change it.

use crate::analysis::builtins::Builtin;
use crate::analysis::{Conversion, transfer};
use crate::mir::{BinaryOp, CompareOp, Constant, ExactType, Kinds, Name, UnaryOp, ValueId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Constant(Constant),
    Parameter(usize),
    /// What a loop variable of this class holds in the current turn, given what it started with.
    Variable {
        turning: usize,
        class: u32,
        kinds: Kinds,
    },
    /// The second argument if the first is `true`, else the third.
    Choice,
    /// A conjunction that is kept as a list: the first argument is the rest of the list.
    Both,
    /// Whether two values, or two histories, cannot be told apart.
    Same,
    /// What a branch makes of a value.
    Truth,
    IsKind(Kinds),
    /// Whether the operator takes operands of these kinds.
    Fits(Operator),
    /// Whether neither the divisor is zero, nor the division overflows.
    Divides(BinaryOp),
    /// A `+` that may take the text of a container has the heap as a third argument.
    Binary(BinaryOp),
    Unary(UnaryOp),
    Equal,
    Less,
    LessOrEqual,
    /// The text of a value, and for a container in the heap that follows.
    Text,
    /// Two strings, joined.
    Join,
    /// Something that changes nothing, and of which no more is known than the kinds that it gives.
    Query(Query, Kinds),
    /// Whether that would give a result for these arguments.
    Succeeds(Query),
    Start,
    /// The history before it, the heap, and its own arguments.
    Event(Action),
    /// The value that an event gives.
    Outcome(Kinds),
}

/// An operator that refuses some kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Binary(BinaryOp),
    Order,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Call(Action),
    Field(Name),
    Cell(ValueId),
    Table(Name),
    IsInstance(Name),
    IsWithin(ExactType),
    Exact(BinaryOp, ExactType),
    ConvertedBinary(BinaryOp, Conversion),
    ConvertedCompare(CompareOp, Conversion),
    VariantTag,
    VariantPayload(i64),
    WeakTarget,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// A function of the module, or one that nobody has.
    Function(Name),
    /// A method that may be the module's own, or a plugin's.
    Method(Name),
    /// A built-in function; or the built-in methods, of which the receiver's kind picks one.
    Builtin(Vec<Builtin>),
    Extern(Name),
    Indirect,
    New(Name),
    NewPlugin(Name),
    NewVariant(Name, Name, i64),
    NewWeak,
    SetField(Name),
    SetCell(ValueId),
    /// Every turn of a loop before the current one.
    EnterLoop(usize),
    NextTurn(usize),
    Return,
}

impl Operator {
    pub fn gives(self, lhs: Kinds, rhs: Kinds) -> Kinds {
        match self {
            Operator::Binary(op) => transfer::binary(op, lhs, rhs),
            Operator::Order => Kinds::BOOL.when(transfer::can_order(lhs, rhs, false)),
        }
    }
}

impl Symbol {
    /// The kinds of a term, given those of its arguments. They are none for a history.
    pub(super) fn kinds(&self, argument: impl Fn(usize) -> Kinds) -> Kinds {
        let or_any = |kinds: Kinds| if kinds.is_empty() { Kinds::ANY } else { kinds };
        match self {
            Symbol::Choice => argument(1).or(argument(2)),
            Symbol::Binary(op) => or_any(transfer::binary(*op, argument(0), argument(1))),
            Symbol::Unary(op) => or_any(transfer::unary(*op, argument(0))),
            Symbol::Constant(constant) => constant.kind(),
            Symbol::Parameter(_) => Kinds::ANY,
            Symbol::Variable { kinds, .. } | Symbol::Query(_, kinds) | Symbol::Outcome(kinds) => {
                or_any(*kinds)
            }
            Symbol::Both
            | Symbol::Same
            | Symbol::Truth
            | Symbol::IsKind(_)
            | Symbol::Fits(_)
            | Symbol::Divides(_)
            | Symbol::Equal
            | Symbol::Less
            | Symbol::LessOrEqual
            | Symbol::Succeeds(_) => Kinds::BOOL,
            Symbol::Text | Symbol::Join => Kinds::STRING,
            Symbol::Start | Symbol::Event(_) => Kinds::NONE,
        }
    }

    /// The kinds that it gives whatever its arguments are, even where its instruction fails.
    pub fn certain_kinds(&self) -> Kinds {
        if matches!(self, Symbol::Choice | Symbol::Binary(_) | Symbol::Unary(_)) {
            return Kinds::ANY;
        }
        self.kinds(|_| Kinds::ANY)
    }
}
