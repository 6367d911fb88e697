//! All that a run of one function is given, as a tree that can be edited anywhere.

use std::io;

use crate::mir::Kinds;
use crate::run::interpret::{Argument, Call, Inputs, StandIns};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub arguments: Vec<Argument>,
    pub stand_ins: StandIns,
}

impl Input {
    pub fn for_machine(&self, function: &str) -> Inputs {
        let mut inputs = Inputs::new(io::empty());
        inputs.call = Some(Call { function: function.to_owned(), arguments: self.arguments.clone() });
        inputs.stand_ins = Some(self.stand_ins.clone());
        inputs
    }

    /// Every value, each before those in it.
    pub(super) fn values(&self) -> Vec<&Argument> {
        let StandIns { variables, results } = &self.stand_ins;
        let roots = self.arguments.iter().chain(variables.values()).chain(results.values());
        let (mut pending, mut values): (Vec<_>, _) = (roots.rev().collect(), Vec::new());
        while let Some(value) = pending.pop() {
            if let Argument::Array(elements) = value {
                pending.extend(elements.iter().rev());
            } else if let Argument::Map(entries) | Argument::Box { fields: entries, .. } = value {
                pending.extend(entries.values().rev());
            }
            values.push(value);
        }
        values
    }

    /// The one at this position of `values`.
    pub(super) fn value_mut(&mut self, position: usize) -> &mut Argument {
        let StandIns { variables, results } = &mut self.stand_ins;
        let roots = self.arguments.iter_mut().chain(variables.values_mut()).chain(results.values_mut());
        let mut pending: Vec<_> = roots.rev().collect();
        for _ in 0..position {
            match pending.pop() {
                Some(Argument::Array(elements)) => pending.extend(elements.iter_mut().rev()),
                Some(Argument::Map(entries) | Argument::Box { fields: entries, .. }) => {
                    pending.extend(entries.values_mut().rev())
                }
                Some(_) | None => {}
            }
        }
        pending.pop().expect("there is a value at that position")
    }

    pub(super) fn with(&self, position: usize, value: Argument) -> Self {
        let mut input = self.clone();
        *input.value_mut(position) = value;
        input
    }

    /// About as many characters as it takes to write.
    pub(super) fn size(&self) -> usize {
        let size = |value: &Argument| if let Argument::String(text) = value { text.len() + 2 } else { 4 };
        self.values().into_iter().map(size).sum()
    }
}

pub(super) fn kind(argument: &Argument) -> Kinds {
    match argument {
        Argument::Null => Kinds::NULL,
        Argument::Bool(_) => Kinds::BOOL,
        Argument::Integer(_) => Kinds::INTEGER,
        Argument::Float(_) => Kinds::FLOAT,
        Argument::String(_) => Kinds::STRING,
        Argument::Array(_) => Kinds::ARRAY,
        Argument::Map(_) => Kinds::MAP,
        Argument::Box { .. } => Kinds::BOX,
    }
}
