//! What is debugged: a program, its inputs, and what it is compared with.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};

use crate::compiler::is_source;
use crate::diagnostic::Diagnostic;
use crate::engine::runs::{self, Given, Loaded, Party};
use crate::engine::{
    CheckedModule, Compiled, Config, Mode, Setup, SourceUnit, Standard, Verdict, Witness, discover,
};
use crate::imports::Loader;
use crate::process::{Cancellation, Cancelled};
use crate::prove::Cache;
use crate::read::{Lines, Source};
use crate::run::interpret::Inputs;

/// Its paths are absolute.
pub struct Launch {
    pub program: PathBuf,
    pub against: Option<PathBuf>,
    pub start: Start,
    pub arguments: Vec<String>,
    pub input: String,
    pub may_write_files: bool,
    pub setup: Setup,
    /// Without one, the program's `nyllvm.toml` decides.
    pub mode: Option<Mode>,
}

pub enum Start {
    Entry,
    /// A function as the user names it.
    Call(String, Given),
    /// The call that shows this function to be miscompiled.
    Witness(String),
}

pub struct Debuggee {
    pub path: PathBuf,
    pub subject: Loaded,
    reference: Option<Reference>,
    pub inputs: Inputs,
    /// What the user should know before it starts.
    pub remarks: String,
}

enum Reference {
    Source(Arc<SourceUnit>),
    Module(Box<Loaded>),
}

impl Debuggee {
    pub fn load(launch: &Launch, cancellation: &Cancellation) -> Result<Self> {
        let (program, is_witness) = (&launch.program, matches!(launch.start, Start::Witness(_)));
        let source = |path: &Path| SourceUnit::load(path, &launch.setup, &Loader::default());
        let against = launch.against.as_ref().or(Some(program).filter(|_| is_witness && is_source(program)));
        let reference = match against {
            Some(path) if is_source(path) => Some(Reference::Source(source(path)?)),
            Some(path) => Some(Reference::Module(read(path, None, Mode::Strict)?.into())),
            None => None,
        };
        let mode = launch.mode.map_or_else(|| Config::for_path(program).map(|config| config.mode), Ok)?;
        let subject = match &reference {
            _ if is_source(program) => compile(&source(program)?, mode, cancellation)?,
            Some(Reference::Source(unit)) => read(program, Some(unit), mode)?,
            Some(Reference::Module(_)) | None => read(program, None, mode)?,
        };
        let mut inputs = Inputs::new(Cursor::new(launch.input.clone()));
        inputs.arguments.clone_from(&launch.arguments);
        if !launch.may_write_files {
            inputs.advice_on_writing = Some("`\"writeFiles\": true` lets the debugger write files");
        }
        let mut debuggee = Self { path: program.clone(), subject, reference, inputs, remarks: String::new() };
        if let Some(Reference::Source(unit)) = &debuggee.reference
            && let Some(fault) = unit.checked_reference().root.faults.first()
        {
            bail!("{}", in_source(unit, fault));
        }
        debuggee.begin_at(&launch.start, cancellation)?;
        Ok(debuggee)
    }

    pub fn reference(&self) -> Option<Party<'_>> {
        Some(match self.reference.as_ref()? {
            Reference::Source(unit) => Party { name: "the source", module: unit.checked_reference() },
            Reference::Module(loaded) => loaded.party(),
        })
    }

    fn begin_at(&mut self, start: &Start, cancellation: &Cancellation) -> Result<()> {
        let module = &self.subject.module;
        match start {
            Start::Entry => runs::require_entry(&module.index)?,
            Start::Call(function, given) => {
                self.inputs.call = Some(module.call_named_by_user(function, given.arguments.clone())?);
                self.inputs.stand_ins.clone_from(&given.stand_ins);
            }
            Start::Witness(function) => {
                let (Witness { call, stand_ins, .. }, reason) = self.witness(function, cancellation)?;
                (self.inputs.call, self.inputs.stand_ins) = (Some(call), Some(stand_ins));
                self.remarks = format!("miscompiled: {reason}\n");
            }
        }
        Ok(())
    }

    /// It is found anew, since the compiler may not make the same MIR twice.
    fn witness(&self, function: &str, cancellation: &Cancellation) -> Result<(Witness, String)> {
        let mut standard = match self.reference.as_ref().context("a witness needs `against`")? {
            Reference::Source(unit) => unit.standard(),
            Reference::Module(old) => Standard::of_module(&old.module, &old.name),
        };
        let module = &self.subject.module;
        let (_, signature) = module.index.named_by_user(function)?;
        standard.retain(|name| *name == signature.name);
        let judged = standard.validate(module, "", &Cache::default(), &|| !cancellation.is_cancelled());
        let judged =
            judged.context(Cancelled)?.pop().with_context(|| format!("`{function}` has no reference"))?;
        ensure!(judged.verdict != Verdict::Proved, "`{function}` has no witness: it is proved");
        let reason = judged.reason.unwrap_or_default();
        Ok((judged.witness.with_context(|| format!("`{function}` has no witness: {reason}"))?, reason))
    }
}

fn compile(unit: &Arc<SourceUnit>, mode: Mode, cancellation: &Cancellation) -> Result<Loaded> {
    let name = unit.path.display();
    let build = unit.compile(cancellation).with_context(|| format!("cannot compile {name}"))?;
    ensure!(!unit.dependencies.were_touched(), "{name} was changed while it was compiled; start again");
    let Compiled { mir, origin } = match build.into_result(unit) {
        Ok(compiled) => compiled,
        Err(fault) => bail!("{}", in_source(unit, &fault)),
    };
    let module = CheckedModule::new(origin.read(&mir), mode);
    readable(Loaded { name: format!("{name} (MIR)"), text: mir.text, module, origin: Some(origin) })
}

/// `unit` is the source that the file was compiled from.
fn read(path: &Path, unit: Option<&Arc<SourceUnit>>, mode: Mode) -> Result<Loaded> {
    let name = path.display().to_string();
    let mir = Source::open(path).with_context(|| format!("cannot read {name}"))?;
    let origin = unit.map(SourceUnit::origin);
    let read = origin.as_ref().map_or_else(|| discover::read_source(&mir), |origin| origin.read(&mir));
    readable(Loaded { name, text: mir.text, module: CheckedModule::new(read, mode), origin })
}

/// Errors inside functions are no obstacle, since the program may never reach them.
fn readable(loaded: Loaded) -> Result<Loaded> {
    let Some(fault) = loaded.module.root.faults.first() else { return Ok(loaded) };
    let at = Lines::new(&loaded.text).position(fault.span.start);
    bail!("{}:{}:{}: {}", loaded.name, at.line, at.column, fault.message)
}

fn in_source(unit: &SourceUnit, fault: &Diagnostic) -> String {
    format!("{}: {}", unit.address(fault), fault.message)
}
