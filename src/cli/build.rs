//! Code: objects and executables as the old backend made them, IR and assembly.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use inkwell::context::Context;

use super::command::{Artifact, Binary, Build, Excerpt, Linking};
use super::input::Input;
use super::progress::Progress;
use super::show::write_text;
use super::terminal::{Status, print, say};
use super::{arguments, dumps, environment, origins, untyped};
use crate::analysis::ModuleIndex;
use crate::diagnostic::wording;
use crate::emit::{self, Compilation, EmitOptions, Link, OptLevel};
use crate::engine::runs;
use crate::interrupt;
use crate::lower::{self, Program, ProgramOptions, Style};
use crate::mir::Printable;
use crate::output::{self, Guard};

pub fn run(build: &Build) -> Result<Status> {
    let input = build.input.as_deref().map(|path| Input::open(&build.options, path)).transpose()?;
    let guard = input.as_ref().map(Input::guard).unwrap_or_default();
    let guard = guard.sparing(&build.named).sparing(linked_files(&build.artifact));
    destinations(&build.artifact).iter().try_for_each(|destination| guard.permit(destination))?;
    let Some(input) = input else {
        let empty = Program { functions: Vec::new(), index: &ModuleIndex::default() };
        emit_program(build, &guard, &empty, ProgramOptions::default())?;
        return Ok(Status::Clean);
    };
    dumps::input(&guard, &input)?;
    let module = input.check(&build.options);
    let has_errors = input.report(&build.options, &module)?;
    // One function's IR is that of its hover. Errors in other functions do not stand in its way.
    if let (Artifact::Ir(excerpt @ Excerpt { function: Some(name), .. }), None) =
        (&build.artifact, build.level)
        && module.root.faults.is_empty()
        && let [only] = module.index.positions_named_by_user(name)?[..]
        && let Some(function) = module.functions[only].unit.verified()
    {
        write_text(&guard, excerpt, &lower::function_module_text(function)?)?;
        return Ok(Status::failing_if(has_errors));
    }
    untyped::warn_of_division(&build.options, &module);
    let source = input.compiled_from.as_ref().map(|(_, origin)| origin);
    if source.is_none() && environment::passes_argv() {
        arguments::warn_if_lost(&module);
    } else if source.is_none() && matches!(build.artifact, Artifact::Binary(Binary { linking: Some(_), .. }))
    {
        arguments::warn_if_surely_lost(&module);
    }
    match module.program() {
        Some(program) if !has_errors => {
            let options = ProgramOptions {
                inlined_arguments: source.and_then(|source| arguments::inlined(source, &module)),
                ..origins::program_options(&input, &module, build.has_debug_info)
            };
            emit_program(build, &guard, &program, options).map(|()| Status::Clean)
        }
        _ => Ok(Status::ErrorsFound),
    }
}

fn emit_program(build: &Build, guard: &Guard, program: &Program<'_>, lowering: ProgramOptions) -> Result<()> {
    let mut options = EmitOptions {
        program: ProgramOptions { exports: build.exports.clone(), ..lowering },
        level: environment::opt_level(build.level)?,
        target: build.target.clone(),
        with_stand_in: false,
    };
    let (excerpt, is_ir) = match &build.artifact {
        Artifact::Binary(binary) => {
            return emit_binary(binary, guard, program, options, build.input.is_none());
        }
        Artifact::Ir(excerpt) => (excerpt, true),
        Artifact::Asm(excerpt) => (excerpt, false),
    };
    dumps::phi_trace(guard, program, excerpt.path.as_deref().is_some_and(|path| !output::is_stdout(path)))?;
    if is_ir && build.level.is_none_or(|level| level == OptLevel::O0) {
        (options.level, options.program.style) = (OptLevel::O0, Style::Readable);
    }
    // Assembly is that of the object, which has dropped what was inlined.
    options.program.for_reading = is_ir || excerpt.function.is_some();
    write_text(guard, excerpt, &program_text(excerpt, is_ir, program, &options)?)
}

fn program_text(
    excerpt: &Excerpt,
    is_ir: bool,
    program: &Program<'_>,
    options: &EmitOptions,
) -> Result<String> {
    let wanted =
        excerpt.function.as_deref().map(|name| program.index.positions_named_by_user(name)).transpose()?;
    let _progress = Progress::spinner("Compiling");
    let context = Context::create();
    let compilation = Compilation::new(&context, program, options)?.optimize()?;
    let symbols =
        wanted.map(|all| Vec::from_iter(all.iter().map(|&position| compilation.symbols[position].clone())));
    let text = if is_ir { compilation.linkable_ir() } else { compilation.linkable_assembly()? };
    let Some(symbols) = symbols else { return Ok(text) };
    let part = |symbol: &String| {
        emit::function_text(&text, symbol).with_context(|| format!("`{symbol}` has no code"))
    };
    Ok(symbols.iter().map(part).collect::<Result<Vec<_>>>()?.join("\n"))
}

fn emit_binary(
    binary: &Binary,
    guard: &Guard,
    program: &Program<'_>,
    mut options: EmitOptions,
    is_dummy: bool,
) -> Result<()> {
    let path = &*binary.path;
    dumps::phi_trace(guard, program, !output::is_stdout(path))?;
    let link = binary.linking.as_ref().map(|linking| prepare_link(linking, program, &options)).transpose()?;
    options.with_stand_in = link.as_ref().is_some_and(|link| link.kernel.is_none());
    dumps::ir(guard, program, &options, path)?;
    let progress = Progress::spinner("Compiling");
    let object = emit::object(program, &options)?;
    drop(progress);
    let executable = link.as_ref().map(|link| interrupt::after(|_| link.run(&object))).transpose()?;
    link.iter().for_each(|link| say_which_runtime(link, program));
    if output::is_stdout(path) {
        return print(executable.as_ref().unwrap_or(&object));
    }
    match executable {
        Some(executable) => {
            guard.write_executable(path, &executable)?;
            object_beside(binary).map_or(Ok(()), |beside| guard.write(&beside, &object))?;
        }
        None => guard.write(path, &object)?,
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
        kernel: emit::find_kernel(linking.runtime.as_deref())?,
        libs: &linking.libs,
        is_fixed: environment::links_at_fixed_address(),
        externs: program.externs().collect(),
    })
}

fn object_beside(Binary { path, linking, .. }: &Binary) -> Option<PathBuf> {
    let beside = path.with_extension("o");
    let is_file = !output::is_stream(path) && !output::is_stdout(path);
    (linking.as_ref()?.leaves_object && is_file && beside != *path).then_some(beside)
}

fn say_which_runtime(link: &Link<'_>, program: &Program<'_>) {
    if let Some(kernel) = &link.kernel {
        return say(&format!("note: linked with Hakorune's kernel, {}", kernel.display()));
    }
    say("note: linked with the built-in runtime, since Hakorune's kernel was neither named nor found");
    let needs = emit::kernel_needs(program);
    if !needs.is_empty() {
        say(&format!(
            "warning: the program will stop if it reaches {}, for which it needs the kernel\n  help: {}",
            wording::listed(needs.iter().map(|name| format!("`{}`", Printable(name)))),
            emit::HOW_TO_GET_THE_KERNEL
        ));
    }
}

/// The runtime, and whatever among the linker's arguments is a file.
fn linked_files(artifact: &Artifact) -> Vec<PathBuf> {
    let Artifact::Binary(Binary { linking: Some(linking), .. }) = artifact else { return Vec::new() };
    let words = linking.libs.split(|c: char| c.is_whitespace() || c == ',').map(PathBuf::from);
    words.chain(emit::find_kernel(linking.runtime.as_deref()).ok().flatten()).collect()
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
