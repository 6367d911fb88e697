//! Where the code of an input was written.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::input::Input;
use crate::engine::{CheckedModule, FunctionEntry, Origin};
use crate::lower::{FunctionOrigin, Origins, ProgramOptions};
use crate::mir::{Constant, Function, Name, Op, Operand, Span};
use crate::read::Lines;

pub fn program_options(input: &Input, module: &CheckedModule, has_debug_info: bool) -> ProgramOptions {
    let origins = match &input.compiled_from {
        Some((name, origin)) => Some(in_sources(name, origin, module)),
        None => has_debug_info.then(|| in_mir(input, module)),
    };
    ProgramOptions { origins: origins.map(Arc::new), has_debug_info, ..ProgramOptions::default() }
}

/// `main_name` is what the user calls the main file. The others go by their paths from the current folder.
fn in_sources(main_name: &str, Origin { unit, places, .. }: &Origin, module: &CheckedModule) -> Origins {
    let files = unit.program.iter().map(|(id, file)| {
        let below = file.path.strip_prefix(&unit.setup.home).unwrap_or(&file.path);
        let name = if id == unit.program.main() { main_name.to_owned() } else { below.display().to_string() };
        (Name::from(name), Lines::new(&file.text))
    });
    let files: Vec<_> = files.collect();
    let origin = |entry: &FunctionEntry| {
        let function = &entry.unit.verified()?.analysis().function;
        let declared = places.declaration(&function.name.node)?;
        let (file, lines) = &files[declared.file.index()];
        let line = |span: Span| lines.position(span.start).line as u32;
        let mut origin =
            FunctionOrigin { file: file.clone(), line: line(declared.span), ..FunctionOrigin::default() };
        let Some(paired) = places.of(function) else { return Some(origin) };
        for (site, inst) in function.insts().filter(|(_, inst)| !inst.op.is_phi()) {
            // Stepping should not stop at the jump for a closing brace.
            let is_brace =
                |span: Span| lines.text[span.range()].starts_with('}') && matches!(inst.op, Op::Jump { .. });
            let exact = paired.spot(site).filter(|spot| spot.is_exact && !is_brace(spot.statement.span));
            origin.lines.extend(exact.map(|spot| (site, line(spot.statement.span))));
        }
        let named = |value: Operand| Some((value.id, paired.variable(value.id)?.clone()));
        origin.variables = function.definitions().filter_map(named).collect();
        origin.first_values = first_values(&paired.reference);
        Some(origin)
    };
    Origins {
        folder: unit.setup.home.clone(),
        are_sources: true,
        functions: module.functions.par_iter().map(origin).collect(),
    }
}

fn first_values(reference: &Function) -> FxHashMap<Name, Constant> {
    let params = reference.params.iter().filter_map(|param| reference.variables.get(&param.id));
    let mut firsts: FxHashMap<_, _> = params.map(|name| (name, None)).collect();
    let mut constants = FxHashMap::default();
    for (dst, op) in reference.insts().filter_map(|(_, inst)| Some((inst.dst?.id, &inst.op))) {
        if let Op::Const(constant) = op {
            constants.insert(dst, constant);
        }
        if let Some(name) = reference.variables.get(&dst) {
            let source = if let Op::Copy { src } = op { src.id } else { dst };
            firsts.entry(name).or_insert(constants.get(&source).copied());
        }
    }
    firsts.into_iter().filter_map(|(name, first)| Some((name.clone(), first?.clone()))).collect()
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
            first_values: FxHashMap::default(),
        })
    };
    let folder = std::env::current_dir().unwrap_or_default();
    Origins { folder, are_sources: false, functions: module.functions.iter().map(origin).collect() }
}
