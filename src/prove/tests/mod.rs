mod generate;
mod rewrite;
mod rules;
mod soundness;
mod verdicts;

use std::path::Path;

use super::{Cache, Module, Prover};
use crate::engine::{CheckedModule, Mode};
use crate::imports::Program;
use crate::read::ReadModule;

fn reference(source: &str) -> CheckedModule {
    let reference = Program::alone(Path::new("test.hako"), source.to_owned()).reference();
    assert_eq!(reference.functions.iter().find_map(|it| it.refusal.as_ref()), None, "{source}");
    CheckedModule::new(ReadModule::of_reference(&reference), Mode::Strict)
}

fn with_prover<T>(reference: &CheckedModule, work: impl FnOnce(&Prover<'_>) -> T) -> T {
    let functions = reference.functions.iter().map(|entry| &entry.unit.written);
    let module = Module::new(functions.map(|it| (&it.analysis, it.verified().is_some())), &reference.index);
    work(&Prover::new(&module, &reference.index.declarations, &Cache::default()))
}
