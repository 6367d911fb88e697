//! Where the code of an input was written.

use std::sync::Arc;

use super::input::Input;
use crate::engine::{CheckedModule, FunctionEntry};
use crate::lower::{FunctionOrigin, Origins, ProgramOptions};
use crate::mir::{Name, Span};
use crate::read::Lines;

pub fn program_options(input: &Input, module: &CheckedModule, has_debug_info: bool) -> ProgramOptions {
    let origins = has_debug_info.then(|| in_mir(input, module));
    ProgramOptions { origins: origins.map(Arc::new), has_debug_info, ..ProgramOptions::default() }
}

/// The lines of the MIR's own file, where every value is a variable.
fn in_mir(input: &Input, module: &CheckedModule) -> Origins {
    let (lines, file) = (Lines::new(&input.source.text), Name::from(&input.name));
    let origin = |entry: &FunctionEntry| {
        let function = &entry.unit.verified()?.analysis().function;
        let line = |span: Span| lines.position(entry.span.start + span.start).line as u32;
        let name =
            |value| function.variables.get(&value).cloned().unwrap_or_else(|| format!("{value}").into());
        Some(FunctionOrigin {
            file: file.clone(),
            line: line(Span::default()),
            lines: function.insts().map(|(site, inst)| (site, line(inst.span))).collect(),
            variables: function.definitions().map(|value| (value.id, name(value.id))).collect(),
        })
    };
    let folder = std::env::current_dir().unwrap_or_default();
    Origins { folder, are_sources: false, functions: module.functions.iter().map(origin).collect() }
}
