//! The dumps and traces that the old backend's variables ask for.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::Result;
use inkwell::context::Context;
use serde_json::json;

use super::environment;
use super::input::Input;
use super::terminal::{print, say};
use crate::analysis::Wiring;
use crate::diagnostic::wording::counted;
use crate::emit::{Compilation, EmitOptions};
use crate::lower::{Program, Style};
use crate::output::{self, Guard};

const VERBOSE_IR_DUMP: &str = "tmp/nyash_harness.ll";

pub fn input(guard: &Guard, input: &Input) -> Result<()> {
    let bytes = || input.source.encode(&input.source.text);
    environment::input_dump().map_or(Ok(()), |path| guard.write(&path, &bytes()))
}

pub fn ir_path(object: &Path) -> Option<PathBuf> {
    match environment::ir_dump() {
        Some(path) if path == Path::new("1") => {
            (!output::is_stream(object)).then(|| object.with_extension("ll"))
        }
        Some(path) => Some(path),
        None => environment::is_verbose().then(|| PathBuf::from(VERBOSE_IR_DUMP)),
    }
}

/// Writes the readable, unoptimised IR of the program that is about to become `object`.
pub fn ir(guard: &Guard, program: &Program<'_>, options: &EmitOptions, object: &Path) -> Result<()> {
    let is_verbose = environment::is_verbose();
    if is_verbose {
        say(&format!(
            "[nyllvm-lsp] compiling {} at -{:?}",
            counted(program.functions.len(), "function"),
            options.level
        ));
    }
    let Some(path) = ir_path(object) else { return Ok(()) };
    let mut options = options.clone();
    options.program.style = Style::Readable;
    guard.write(&path, Compilation::new(&Context::create(), program, &options)?.linkable_ir().as_bytes())?;
    if is_verbose {
        say(&format!("[nyllvm-lsp] IR written: {}", path.display()));
    }
    Ok(())
}

/// One JSON line for each wired PHI input. They go to standard output, as the old backend's did,
/// unless that is taken.
pub fn phi_trace(guard: &Guard, program: &Program<'_>, is_stdout_free: bool) -> Result<()> {
    if !environment::traces_phis() {
        return Ok(());
    }
    let mut lines = String::new();
    for analysis in program.functions.iter().map(|function| function.analysis()) {
        let function = &analysis.function;
        for (site, inst) in function.insts().filter(|(_, inst)| inst.op.is_phi()) {
            for (_, input) in Wiring::new(analysis, site).wired {
                let line = json!({
                    "phi": "add_incoming",
                    "function": function.name.node.as_str(),
                    "block": function[site.block].label.id.0,
                    "dst": inst.dst.map(|dst| dst.id.0),
                    "pred": input.block.id.0,
                    "value": input.value.id.0,
                });
                writeln!(lines, "{line}")?;
            }
        }
    }
    match environment::trace_file() {
        Some(path) => guard.append(&path, lines.as_bytes()),
        None if is_stdout_free => print(&lines),
        None => {
            say(&lines);
            Ok(())
        }
    }
}
