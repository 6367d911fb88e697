//! Code: objects and executables as the old backend made them, IR and assembly.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use inkwell::context::Context;

use super::command::{Artifact, Binary, Build, Excerpt, Linking};
use super::input::{self, Input};
use super::progress::Progress;
use super::show::write_text;
use super::terminal::{Status, print};
use super::{arguments, dumps, environment, untyped};
use crate::analysis::ModuleIndex;
use crate::emit::{self, Compilation, EmitOptions, Link, OptLevel};
use crate::engine::{CheckedModule, runs};
use crate::lower::{self, Program, ProgramOptions, Style};
use crate::output;

pub fn run(build: &Build) -> Result<Status> {
    let Some(path) = &build.input else {
        emit_program(build, &Program { functions: Vec::new(), index: &ModuleIndex::default() })?;
        return Ok(Status::Clean);
    };
    destinations(&build.artifact).iter().try_for_each(|destination| input::spare(path, destination))?;
    let input = Input::open(&build.options, path)?;
    dumps::input(&input)?;
    let module = input.check(&build.options);
    let has_errors = input.report(&build.options, &module)?;
    if let (Artifact::Ir(excerpt @ Excerpt { function: Some(name), .. }), None) =
        (&build.artifact, build.level)
    {
        return Ok(emit_function_alone(excerpt, &module, name)?.max(Status::failing_if(has_errors)));
    }
    untyped::warn_of_division(&build.options, &module);
    if environment::passes_argv() {
        arguments::warn_if_lost(&module);
    }
    match module.program() {
        Some(program) if !has_errors => emit_program(build, &program).map(|()| Status::Clean),
        _ => Ok(Status::ErrorsFound),
    }
}

/// One function's IR, as a hover shows it. Errors in other functions do not stand in its way.
fn emit_function_alone(excerpt: &Excerpt, module: &CheckedModule, name: &str) -> Result<Status> {
    if !module.root.faults.is_empty() {
        return Ok(Status::ErrorsFound);
    }
    match module.functions[module.index.position_named_by_user(name)?].unit.verified() {
        Some(function) => {
            write_text(excerpt, &lower::function_module_text(function)?).map(|()| Status::Clean)
        }
        None => Ok(Status::ErrorsFound),
    }
}

fn emit_program(build: &Build, program: &Program<'_>) -> Result<()> {
    let mut options = EmitOptions {
        program: ProgramOptions {
            exports: build.exports.clone(),
            passes_argv: environment::passes_argv(),
            ..ProgramOptions::default()
        },
        level: environment::opt_level(build.level)?,
        target: build.target.clone(),
    };
    let (excerpt, is_ir) = match &build.artifact {
        Artifact::Binary(binary) => return emit_binary(binary, program, &options, build.input.is_none()),
        Artifact::Ir(excerpt) => (excerpt, true),
        Artifact::Asm(excerpt) => (excerpt, false),
    };
    dumps::phi_trace(program, excerpt.path.as_deref().is_some_and(|path| !output::is_stdout(path)))?;
    if is_ir && build.level.is_none_or(|level| level == OptLevel::O0) {
        (options.level, options.program.style) = (OptLevel::O0, Style::Readable);
    }
    // Assembly is that of the object, which has dropped what was inlined.
    options.program.for_reading = is_ir || excerpt.function.is_some();
    write_text(excerpt, &program_text(excerpt, is_ir, program, &options)?)
}

fn program_text(
    excerpt: &Excerpt,
    is_ir: bool,
    program: &Program<'_>,
    options: &EmitOptions,
) -> Result<String> {
    let wanted =
        excerpt.function.as_deref().map(|name| program.index.position_named_by_user(name)).transpose()?;
    let _progress = Progress::spinner("Compiling");
    let context = Context::create();
    let compilation = Compilation::new(&context, program, options)?.optimize()?;
    let symbol = wanted.map(|position| compilation.symbols[position].clone());
    let text = if is_ir { compilation.linkable_ir() } else { compilation.linkable_assembly()? };
    match symbol {
        Some(symbol) => {
            Ok(emit::function_text(&text, &symbol).context("the function has no code")?.to_owned())
        }
        None => Ok(text),
    }
}

fn emit_binary(binary: &Binary, program: &Program<'_>, options: &EmitOptions, is_dummy: bool) -> Result<()> {
    let path = &*binary.path;
    dumps::phi_trace(program, !output::is_stdout(path))?;
    let link = binary.linking.as_ref().map(|linking| prepare_link(linking, program, options)).transpose()?;
    dumps::ir(program, options, path)?;
    let progress = Progress::spinner("Compiling");
    let object = emit::object(program, options)?;
    drop(progress);
    let executable = link.as_ref().map(|link| link.run(&object)).transpose()?;
    if output::is_stdout(path) {
        return print(executable.as_ref().unwrap_or(&object));
    }
    match executable {
        Some(executable) => {
            output::write_executable(path, &executable)?;
            object_beside(binary).map_or(Ok(()), |beside| output::write(&beside, &object))?;
        }
        None => output::write(path, &object)?,
    }
    let path = path.display();
    print(&match (binary.is_as_ny_llvmc, link.is_some(), is_dummy) {
        (_, true, _) => format!("[ny-llvmc] executable written: {path}\n"),
        (true, _, true) => format!("[ny-llvmc] dummy object written: {path}\n"),
        (true, _, false) => format!("[ny-llvmc] object written: {path}\n"),
        (false, ..) => format!("Compiled to {path}\n"),
    })
}

fn prepare_link<'a>(linking: &'a Linking, program: &Program<'a>, options: &EmitOptions) -> Result<Link<'a>> {
    if !program.functions.is_empty() {
        runs::require_entry(program.index)?;
    }
    ensure!(
        options.target.is_this_architecture(),
        "--emit exe links only for this machine; emit an object and link it with a cross linker"
    );
    Ok(Link {
        runtime: emit::find_runtime(linking.runtime.as_deref())?,
        libs: &linking.libs,
        is_fixed: environment::links_at_fixed_address(),
        externs: program.externs().collect(),
    })
}

/// `ny-llvmc` leaves the object beside the executable, and its callers look for it there.
fn object_beside(Binary { path, linking, is_as_ny_llvmc }: &Binary) -> Option<PathBuf> {
    let beside = path.with_extension("o");
    let is_file = !output::is_stream(path) && !output::is_stdout(path);
    (*is_as_ny_llvmc && linking.is_some() && is_file && beside != *path).then_some(beside)
}

/// The files that the command may write.
fn destinations(artifact: &Artifact) -> Vec<PathBuf> {
    let paths = match artifact {
        Artifact::Binary(binary) => {
            vec![Some(binary.path.clone()), object_beside(binary), dumps::ir_path(&binary.path)]
        }
        Artifact::Ir(excerpt) | Artifact::Asm(excerpt) => vec![excerpt.path.clone()],
    };
    paths.into_iter().flatten().filter(|path| path != Path::new("-")).collect()
}
