//! Hash-consed terms. Two that are built alike are one, so comparing them is comparing two numbers.
//!
//! A term is a total function of the inputs. It is the value of its instruction as long as nothing has
//! failed, and afterwards it is anything. Every rewrite here may rely on that, and on nothing else.

mod logic;
mod operators;
mod symbol;

pub use operators::{KIND_GROUPS, Operated};
pub use symbol::{Action, Operator, Query, Symbol};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::mir::{Constant, Kinds};

/// A term's arguments have lower numbers than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

pub type Arguments = SmallVec<[Term; 4]>;

pub struct Terms {
    symbols: IndexSet<Symbol, FxBuildHasher>,
    nodes: IndexSet<(u32, Arguments), FxBuildHasher>,
    facts: Vec<Facts>,
}

struct Facts {
    /// Empty for a history.
    kinds: Kinds,
    /// How many choices it has if written out as a tree, up to the type's limit.
    choices: u8,
}

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    pub const NULL: Self = Self(2);
    /// The history in which nothing has happened yet.
    pub const START: Self = Self(3);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self { symbols: IndexSet::default(), nodes: IndexSet::default(), facts: Vec::new() };
        for constant in [Constant::Bool(false), Constant::Bool(true), Constant::Null] {
            terms.constant(constant);
        }
        terms.apply(Symbol::Start, &[]);
        terms
    }

    pub fn count(&self) -> usize {
        self.facts.len()
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = Term> + use<> {
        (0..self.count() as u32).map(Term)
    }

    pub fn symbol(&self, term: Term) -> &Symbol {
        &self.symbols[self.symbol_number(term) as usize]
    }

    pub fn symbol_number(&self, term: Term) -> u32 {
        self.nodes[term.index()].0
    }

    pub fn arguments(&self, term: Term) -> &[Term] {
        &self.nodes[term.index()].1
    }

    /// What its instruction can give, if it is run and does not fail.
    pub fn kinds(&self, term: Term) -> Kinds {
        self.facts[term.index()].kinds
    }

    pub fn is_history(&self, term: Term) -> bool {
        self.kinds(term).is_empty()
    }

    pub fn constant(&mut self, constant: Constant) -> Term {
        self.apply(Symbol::Constant(constant), &[])
    }

    pub fn as_constant(&self, term: Term) -> Option<&Constant> {
        if let Symbol::Constant(constant) = self.symbol(term) { Some(constant) } else { None }
    }

    /// The condition, and the terms for true and for false.
    pub fn as_choice(&self, term: Term) -> Option<[Term; 3]> {
        if *self.symbol(term) == Symbol::Choice { self.arguments(term).try_into().ok() } else { None }
    }

    /// The term as it is written, with no rewriting.
    pub fn apply(&mut self, symbol: Symbol, arguments: &[Term]) -> Term {
        let (symbol, _) = self.symbols.insert_full(symbol);
        let (position, is_new) = self.nodes.insert_full((symbol as u32, arguments.into()));
        if is_new {
            let symbol = &self.symbols[symbol];
            let kinds = symbol.kinds(|argument| self.kinds(arguments[argument]));
            let below = arguments.iter().map(|argument| self.facts[argument.index()].choices);
            let choices = if *symbol == Symbol::Choice { below.fold(1, u8::saturating_add) } else { 0 };
            self.facts.push(Facts { kinds, choices });
        }
        Term(position as u32)
    }

    /// For each term, whether it is a part of `root`.
    pub fn parts_of(&self, root: Term) -> Vec<bool> {
        let mut is_part = vec![false; self.count()];
        is_part[root.index()] = true;
        for term in self.all().rev() {
            if is_part[term.index()] {
                self.arguments(term).iter().for_each(|argument| is_part[argument.index()] = true);
            }
        }
        is_part
    }
}
