//! Emission: objects and executables as the old backend made them, and text.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use inkwell::context::Context;

use super::args::{Args, Emit};
use super::input::{Input, is_stdin};
use super::progress::Progress;
use super::{Status, arguments, dumps, environment, print, untyped};
use crate::analysis::{ENTRY_NAMES, ModuleIndex};
use crate::emit::{self, Compilation, EmitOptions, Link, OptLevel};
use crate::engine::CheckedModule;
use crate::ide::{self, Graph, Placed};
use crate::lower::{self, Program, ProgramOptions, Style};
use crate::output;

const DEFAULT_OBJECT: &str = "tmp/nyash_llvm_py.o";

pub fn run(args: &Args) -> Result<Status> {
    let kind = args.emit.unwrap_or(Emit::Obj);
    if args.function.is_some() && matches!(kind, Emit::Obj | Emit::Exe) {
        bail!("--function goes with --emit ir, asm, mir, dot or json");
    }
    if args.fold && !matches!(kind, Emit::Mir | Emit::Dot) {
        bail!("--fold goes with --emit mir or dot");
    }
    if args.dummy {
        return emit_program(args, kind, &Program { functions: Vec::new(), index: &ModuleIndex::default() });
    }
    let path = args.single_input()?;
    let file = if is_stdin(&path) { Path::new("/dev/stdin") } else { &path };
    destinations(args, kind).iter().try_for_each(|destination| output::spare_input(file, destination))?;
    let input = Input::open(args, &path)?;
    dumps::input(&input)?;
    let module = input.check(args);
    let has_errors = input.report(args, &module)?;
    if matches!(kind, Emit::Mir | Emit::Dot | Emit::Json) {
        if !(has_errors && module.functions.is_empty()) {
            write_text(args, &describe(args, kind, &input, &module)?)?;
        }
        return Ok(if has_errors { Status::ErrorsFound } else { Status::Clean });
    }
    if let (Emit::Ir, Some(name), None) = (kind, &args.function, args.level) {
        let status = emit_function_alone(args, &module, name)?;
        return Ok(if has_errors { Status::ErrorsFound } else { status });
    }
    untyped::warn_of_division(args, &module);
    if environment::passes_argv() {
        arguments::warn_if_lost(&module);
    }
    match module.program().filter(|_| !has_errors) {
        Some(program) => emit_program(args, kind, &program),
        None => Ok(Status::ErrorsFound),
    }
}

/// One function's IR, as a hover shows it. Errors in other functions do not stand in its way.
fn emit_function_alone(args: &Args, module: &CheckedModule, name: &str) -> Result<Status> {
    if !module.root.faults.is_empty() {
        return Ok(Status::ErrorsFound);
    }
    match module.functions[module.index.position_named_by_user(name)?].unit.verified() {
        Some(function) => write_text(args, &lower::function_module_text(function)?),
        None => Ok(Status::ErrorsFound),
    }
}

/// The MIR or its graph. These need no valid module: they mark its faults.
fn describe(args: &Args, kind: Emit, input: &Input, module: &CheckedModule) -> Result<String> {
    let only = args.function.as_deref().map(|name| module.index.position_named_by_user(name)).transpose()?;
    let entries = only.map_or(&module.functions[..], |position| &module.functions[position..=position]);
    if kind == Emit::Json {
        return Ok(module.to_json(entries, &input.source.text));
    }
    let levels = args.levels(&input.config);
    let diagnostics: Vec<_> =
        module.diagnostics().into_iter().filter_map(|found| levels.apply(found)).collect();
    let functions: Vec<_> = entries.iter().map(|entry| Placed::of(entry).folded_if(args.fold)).collect();
    if kind == Emit::Mir {
        return Ok(ide::mir_view(&functions, &diagnostics, args.function.is_none()).text);
    }
    Ok(ide::dot(&functions.iter().map(|&function| Graph::new(function, &diagnostics)).collect::<Vec<_>>()))
}

pub fn options(args: &Args) -> Result<EmitOptions> {
    Ok(EmitOptions {
        program: ProgramOptions {
            exports: args.export.clone(),
            passes_argv: environment::passes_argv() || !args.arguments.is_empty(),
            ..ProgramOptions::default()
        },
        level: args.level.map_or_else(environment::opt_level, Ok)?,
        target: args.target.clone().unwrap_or_default(),
    })
}

pub fn require_entry(program: &Program<'_>) -> Result<()> {
    if program.functions.is_empty() { Ok(()) } else { require_indexed_entry(program.index) }
}

pub fn require_indexed_entry(index: &ModuleIndex) -> Result<()> {
    if index.entry().is_none() {
        bail!("the module has no entry function: none is called {}", ENTRY_NAMES.join(", "));
    }
    Ok(())
}

fn emit_program(args: &Args, kind: Emit, program: &Program<'_>) -> Result<Status> {
    let mut options = options(args)?;
    dumps::phi_trace(program, matches!(kind, Emit::Obj | Emit::Exe) || output_path(args).is_some())?;
    match kind {
        Emit::Obj | Emit::Exe => emit_binary(args, kind, program, &options),
        Emit::Ir | Emit::Asm => {
            if kind == Emit::Ir && args.level.is_none_or(|level| level == OptLevel::O0) {
                (options.level, options.program.style) = (OptLevel::O0, Style::Readable);
            }
            // Assembly is that of the object, which has dropped what was inlined.
            options.program.for_reading = kind == Emit::Ir || args.function.is_some();
            write_text(args, &program_text(args, kind, program, &options)?)
        }
        Emit::Mir | Emit::Dot | Emit::Json => bail!("--dummy has no MIR to show"),
    }
}

fn program_text(args: &Args, kind: Emit, program: &Program<'_>, options: &EmitOptions) -> Result<String> {
    let _progress = Progress::spinner("Compiling");
    let context = Context::create();
    let compilation = Compilation::new(&context, program, options)?.optimize()?;
    let wanted =
        args.function.as_deref().map(|name| program.index.position_named_by_user(name)).transpose()?;
    let symbol = wanted.map(|position| compilation.symbols[position].clone());
    let text = if kind == Emit::Ir { compilation.linkable_ir() } else { compilation.linkable_assembly()? };
    match symbol {
        Some(symbol) => {
            Ok(emit::function_text(&text, &symbol).context("the function has no code")?.to_owned())
        }
        None => Ok(text),
    }
}

fn emit_binary(args: &Args, kind: Emit, program: &Program<'_>, options: &EmitOptions) -> Result<Status> {
    let path = binary_path(args, kind).context("--emit exe needs --out or -o")?;
    let link = (kind == Emit::Exe).then(|| prepare_link(args, program, options)).transpose()?;
    dumps::ir(program, options, path)?;
    let progress = Progress::spinner("Compiling");
    let object = emit::object(program, options)?;
    drop(progress);
    let executable = link.as_ref().map(|link| link.run(&object)).transpose()?;
    if output::is_stdout(path) {
        return print(executable.as_ref().unwrap_or(&object)).map(|()| Status::Clean);
    }
    match executable {
        Some(executable) => {
            output::write_executable(path, &executable)?;
            object_beside(path).map_or(Ok(()), |beside| output::write(&beside, &object))?;
        }
        None => output::write(path, &object)?,
    }
    let path = path.display();
    print(&match (args.out.is_some() || args.input.is_some(), link.is_some(), args.dummy) {
        (_, true, _) => format!("[ny-llvmc] executable written: {path}\n"),
        (true, _, true) => format!("[ny-llvmc] dummy object written: {path}\n"),
        (true, _, false) => format!("[ny-llvmc] object written: {path}\n"),
        (false, ..) => format!("Compiled to {path}\n"),
    })?;
    Ok(Status::Clean)
}

fn prepare_link<'a>(args: &'a Args, program: &Program<'a>, options: &EmitOptions) -> Result<Link<'a>> {
    require_entry(program)?;
    if !options.target.is_this_architecture() {
        bail!("--emit exe links only for this machine; emit an object and link it with a cross linker");
    }
    Ok(Link {
        runtime: emit::find_runtime(args.nyrt.as_deref())?,
        libs: args.libs.as_deref().unwrap_or_default(),
        is_fixed: environment::links_at_fixed_address(),
        externs: program.externs().collect(),
    })
}

fn output_path(args: &Args) -> Option<&Path> {
    args.output.as_deref().or(args.out.as_deref())
}

fn binary_path(args: &Args, kind: Emit) -> Option<&Path> {
    output_path(args).or((kind == Emit::Obj).then_some(Path::new(DEFAULT_OBJECT)))
}

/// Scripts look for the object beside the executable.
fn object_beside(executable: &Path) -> Option<PathBuf> {
    let beside = executable.with_extension("o");
    (beside != executable && !output::is_stream(executable)).then_some(beside)
}

/// The files that the command may write.
fn destinations(args: &Args, kind: Emit) -> Vec<PathBuf> {
    let Some(path) = binary_path(args, kind) else { return Vec::new() };
    let mut paths = Vec::from_iter((path != Path::new("-")).then(|| path.to_owned()));
    if kind == Emit::Exe && !output::is_stdout(path) {
        paths.extend(object_beside(path));
    }
    if matches!(kind, Emit::Obj | Emit::Exe) {
        paths.extend(dumps::ir_path(path));
    }
    paths
}

fn write_text(args: &Args, text: &str) -> Result<Status> {
    match output_path(args).filter(|path| !output::is_stdout(path)) {
        Some(path) => output::write(path, text.as_bytes())?,
        None => print(text)?,
    }
    Ok(Status::Clean)
}
