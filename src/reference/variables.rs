//! The variables in scope, and the value that each has now.

use std::ops::{Index, IndexMut, Range};

use rustc_hash::FxHashMap;

use crate::mir::{Name, ValueId};

/// A position in the stack of variables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VariableIdx(usize);

pub struct Variable {
    pub name: Name,
    pub value: ValueId,
    shadows: Option<VariableIdx>,
}

#[derive(Default)]
pub struct Variables {
    stack: Vec<Variable>,
    innermost: FxHashMap<Name, VariableIdx>,
    /// Those that are alive, but that the code being translated cannot see.
    hidden: Vec<Range<VariableIdx>>,
}

impl Variables {
    /// The position of the next variable.
    pub fn depth(&self) -> VariableIdx {
        VariableIdx(self.stack.len())
    }

    pub fn declare(&mut self, name: Name, value: ValueId) -> VariableIdx {
        let position = self.depth();
        let shadows = self.innermost.insert(name.clone(), position);
        self.stack.push(Variable { name, value, shadows });
        position
    }

    pub fn truncate(&mut self, depth: VariableIdx) {
        for Variable { name, shadows, .. } in self.stack.drain(depth.0..).rev() {
            match shadows {
                Some(outer) => self.innermost.insert(name, outer),
                None => self.innermost.remove(&name),
            };
        }
    }

    pub fn find(&self, name: &str) -> Option<VariableIdx> {
        std::iter::successors(self.innermost.get(name).copied(), |&variable| self[variable].shadows)
            .find(|variable| !self.hidden.iter().any(|range| range.contains(variable)))
    }

    /// Hides the variables from `depth` on, or all of them, until `reveal`.
    pub fn hide(&mut self, depth: Option<VariableIdx>) {
        self.hidden.push(depth.unwrap_or(VariableIdx(0))..self.depth());
    }

    pub fn reveal(&mut self) {
        self.hidden.pop();
    }
}

impl Index<VariableIdx> for Variables {
    type Output = Variable;

    fn index(&self, variable: VariableIdx) -> &Variable {
        &self.stack[variable.0]
    }
}

impl IndexMut<VariableIdx> for Variables {
    fn index_mut(&mut self, variable: VariableIdx) -> &mut Variable {
        &mut self.stack[variable.0]
    }
}
