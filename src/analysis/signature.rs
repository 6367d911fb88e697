//! What a caller knows of a function.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;

use super::builtins::Constructor;
use crate::abi::{self, Symbol};
use crate::mir::{Callee, Function, Name, Op, split_arity};

#[derive(Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: Name,
    /// For each parameter, whether the function reads it.
    pub reads: Vec<bool>,
    /// The classes that it makes objects of, other than built-in ones.
    pub makes: BTreeSet<Name>,
    /// Whether it has the runtime make a plugin box.
    pub makes_by_extern: bool,
}

/// A caller's compiled code depends on the number of parameters, not on which are read.
impl Hash for Signature {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, self.reads.len()).hash(state);
    }
}

impl Signature {
    pub fn of(function: &Function) -> Self {
        let mut unread: FxHashSet<_> = function.params.iter().map(|param| param.id).collect();
        let (mut makes, mut makes_by_extern) = (BTreeSet::new(), false);
        for (_, inst) in function.insts() {
            if !unread.is_empty() {
                inst.op.for_each_use(|used| _ = unread.remove(&used.id));
            }
            if let Op::Call { callee: Callee::Constructor(class), .. } = &inst.op
                && Constructor::of(&class.node).is_none()
            {
                makes.insert(class.node.clone());
            }
            if let Op::Call { callee: Callee::Extern(name) | Callee::Global(name), .. } = &inst.op
                && name.node.starts_with("nyash.")
            {
                let name = split_arity(&name.node).0;
                makes_by_extern |= abi::symbol(name).is_some_and(Symbol::makes_plugin_box);
            }
        }
        let reads = function.params.iter().map(|param| !unread.contains(&param.id)).collect();
        Self { name: function.name.node.clone(), reads, makes, makes_by_extern }
    }

    pub fn param_count(&self) -> usize {
        self.reads.len()
    }

    /// The parts of `Class.method/N`.
    pub fn method_parts(&self) -> Option<(&str, &str, Option<usize>)> {
        let (path, arity) = split_arity(&self.name);
        path.rsplit_once('.').map(|(class, method)| (class, method, arity))
    }

    /// Whether the first parameter is `me`: `/N` counts the parameters without it.
    pub fn takes_receiver(&self) -> bool {
        self.method_parts().and_then(|(_, _, arity)| arity).is_some_and(|arity| self.param_count() > arity)
    }

    /// Whether this function, as a program's entry, would look at the program's arguments.
    pub fn reads_command_line(&self) -> bool {
        let mut arguments = self.entry_arguments().into_iter().zip(&self.reads);
        arguments.any(|(argument, &is_read)| argument == EntryArgument::CommandLine && is_read)
    }

    /// The arguments for this function as a program's entry. Any further parameters are null.
    pub fn entry_arguments(&self) -> Vec<EntryArgument> {
        // Without a `/N`, only a parameter besides the command line shows that there is a `me`.
        let is_instance =
            |&(.., arity): &(&str, &str, Option<usize>)| self.param_count() > arity.unwrap_or(1);
        let class = self.method_parts().filter(is_instance).map(|(class, ..)| class.into());
        let arguments = class.map(EntryArgument::Instance).into_iter().chain([EntryArgument::CommandLine]);
        arguments.take(self.param_count()).collect()
    }
}

/// What the entry function is given.
#[derive(Debug, PartialEq, Eq)]
pub enum EntryArgument {
    /// A fresh object of this class, as `me`.
    Instance(Name),
    /// An array of the program's arguments.
    CommandLine,
}
