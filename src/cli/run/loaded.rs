//! The program that a `--run` is about.

use std::io;

use crate::cli::command::Run;
use crate::cli::input::Input;
use crate::engine::CheckedModule;
use crate::engine::runs::Party;
use crate::run::interpret::Inputs;

pub struct Loaded<'a> {
    pub run: &'a Run,
    pub input: Input,
    pub module: CheckedModule,
}

impl<'a> Loaded<'a> {
    pub fn new(run: &'a Run, input: Input) -> Self {
        Self { run, module: input.check(&run.options), input }
    }

    pub fn party(&self) -> Party<'_> {
        Party { name: &self.input.name, module: &self.module }
    }

    /// Prints its diagnostics, and says whether any is an error.
    pub fn report(&self) -> anyhow::Result<bool> {
        self.input.report(&self.run.options, &self.module)
    }

    pub fn inputs(&self) -> anyhow::Result<Inputs> {
        let mut inputs = Inputs::new(io::stdin().lock());
        inputs.arguments.clone_from(&self.run.arguments);
        // If the module cannot be read, that is what the user must be told.
        if let (Some((function, given)), []) = (&self.run.call, &self.module.root.faults[..]) {
            inputs.call = Some(self.module.call_named_by_user(function, given.arguments.clone())?);
            inputs.stand_ins.clone_from(&given.stand_ins);
        }
        Ok(inputs)
    }
}
