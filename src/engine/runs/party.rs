//! A module that is to be run, and for how long.

use std::fmt;

use anyhow::{Result, ensure};

use crate::analysis::{Analysis, ENTRY_NAMES, ModuleIndex};
use crate::diagnostic::wording::counted;
use crate::engine::entry::FunctionEntry;
use crate::engine::module::CheckedModule;
use crate::mir::{Constant, Op};
use crate::read::Syntax;
use crate::run::interpret::{Limits, Machine, Program};

#[derive(Clone, Copy)]
pub struct Party<'a> {
    /// What sentences call it.
    pub name: &'a str,
    pub module: &'a CheckedModule,
}

impl Party<'_> {
    pub fn is_source(self) -> bool {
        self.module.root.syntax == Syntax::Tree
    }

    /// A library or an empty file has no entry, or is given one that only returns null.
    pub fn has_nothing_to_run(self) -> bool {
        let entry = self.module.index.entry().and_then(|entry| self.module.function_named(&entry.name));
        let is_idle = |op: &Op| matches!(op, Op::Const(Constant::Null) | Op::Copy { .. } | Op::Return { .. });
        entry.is_none_or(|entry| entry.function().insts().all(|(_, inst)| is_idle(&inst.op)))
    }
}

impl CheckedModule {
    /// Each function as it would be compiled, or else as it is written.
    pub fn interpreted(&self) -> Program<'_> {
        fn analysis(FunctionEntry { unit, .. }: &FunctionEntry) -> &Analysis {
            unit.verified().map_or(&unit.written.analysis, |verified| verified.analysis())
        }
        Program::new(self.functions.iter().map(analysis).collect(), &self.index)
    }
}

/// The limits that the user has chosen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Patience {
    pub steps: Option<u64>,
    pub depth: Option<usize>,
}

impl Patience {
    pub fn limits(self) -> Limits {
        Limits {
            steps: self.steps.unwrap_or(Limits::DEFAULT.steps),
            depth: self.depth.unwrap_or(Limits::DEFAULT.depth),
        }
    }
}

/// How much of a module a run has entered. That two runs agree says nothing of the rest.
#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    pub entered: usize,
    pub functions: usize,
}

impl Coverage {
    pub fn of(machine: &Machine<'_>) -> Self {
        let entered = machine.entered();
        Self { entered: entered.iter().filter(|&&is_entered| is_entered).count(), functions: entered.len() }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.entered, counted(self.functions, "function"))
    }
}

pub fn require_entry(index: &ModuleIndex) -> Result<()> {
    ensure!(
        index.entry().is_some(),
        "the module has no entry function: none is called {}",
        ENTRY_NAMES.join(", ")
    );
    Ok(())
}
