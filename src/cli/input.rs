//! A file named on the command line, or standard input.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context as _, Result, ensure};

use super::command::{Options, is_stdin};
use super::report::{FileReport, Reporter, SourceText, Texts};
use super::terminal::say;
use crate::compiler;
use crate::diagnostic::Diagnostic;
use crate::engine::{CheckedModule, Compiled, Config, Levels, Origin, Setup, SourceUnit, discover};
use crate::imports::Loader;
use crate::interrupt;
use crate::output::Guard;
use crate::read::{ReadModule, Source, looks_like_mir};
use crate::reference::Translated;

/// How often a source is compiled, if its files are written while the compiler reads them.
const ATTEMPTS: usize = 3;

pub struct Input {
    /// What reports call it.
    pub name: String,
    /// The file that it is, or that standard input stands for.
    pub path: PathBuf,
    pub source: Source,
    pub config: Arc<Config>,
    /// If it is a `.hako` file, whether or not that compiled.
    pub unit: Option<Arc<SourceUnit>>,
    /// If `source` is what the compiler made of a `.hako` file: that file's name, and the way back to it.
    pub compiled_from: Option<(String, Origin)>,
}

impl Input {
    /// Standard input with no name is configured as a file in the current folder would be.
    pub fn open(options: &Options, path: &Path) -> Result<Self> {
        let config = Arc::new(Config::for_path(options.stands_for(path))?);
        Self::with_config(options, path, config).inspect(|input| say(&input.remark(options)))
    }

    pub fn with_config(options: &Options, path: &Path, config: Arc<Config>) -> Result<Self> {
        if compiler::is_source(path) {
            return Self::compile(options, path, config);
        }
        let source =
            if is_stdin(path) { Source::read(std::io::stdin().lock(), 0) } else { Source::open(path) };
        let path = options.stands_for(path).to_owned();
        let name = path.display().to_string();
        let source = source.with_context(|| format!("cannot read {name}"))?;
        ensure!(
            !compiler::is_source(&path) || looks_like_mir(&source.text),
            "standard input is not MIR, and the compiler reads only files; name {name} in place of `-`"
        );
        Ok(Self { name, path, source, config, unit: None, compiled_from: None })
    }

    fn compile(options: &Options, path: &Path, config: Arc<Config>) -> Result<Self> {
        let (name, mut attempts) = (path.display().to_string(), 1..ATTEMPTS);
        let (unit, build) = loop {
            let unit = load(options, path)?;
            let build = interrupt::after(|signal| unit.compile(signal));
            let build = build.with_context(|| format!("cannot compile {name}"))?;
            if !unit.dependencies.were_touched() {
                break (unit, build);
            }
            ensure!(attempts.next().is_some(), "cannot compile {name}: its files keep changing");
        };
        let (name, source, compiled_from) = match build.into_result(&unit) {
            Ok(Compiled { mir, origin }) => (format!("{name} (MIR)"), mir, Some((name, origin))),
            Err(fault) => (name, faulty(&unit, *fault), None),
        };
        Ok(Self { name, path: path.to_owned(), source, config, unit: Some(unit), compiled_from })
    }

    /// As a reference, a source is what it says, not what the compiler makes of it.
    pub fn as_reference(options: &Options, path: &Path) -> Result<Self> {
        if !compiler::is_source(path) {
            return Self::open(options, path);
        }
        let (unit, config) = (load(options, path)?, Arc::new(Config::for_path(path)?));
        let (name, source) = (path.display().to_string(), Source::decode(unit.text().into()));
        Ok(Self { path: path.to_owned(), name, source, config, unit: Some(unit), compiled_from: None })
    }

    /// The source, if it is neither compiled nor refused by the compiler.
    fn translated(&self) -> Option<&SourceUnit> {
        if self.compiled_from.is_none() && self.source.fault.is_none() { self.unit.as_deref() } else { None }
    }

    /// Of a reference, only what keeps the source from being translated is of interest.
    fn diagnostics(&self, module: &CheckedModule) -> Vec<Diagnostic> {
        match self.translated() {
            Some(_) if !module.root.faults.is_empty() => module.root.faults.clone(),
            Some(unit) => unit.reference().functions.iter().filter_map(Translated::diagnostic).collect(),
            None => self.placed(module, module.diagnostics()),
        }
    }

    pub fn read(&self) -> ReadModule {
        match &self.compiled_from {
            Some((_, origin)) => origin.read(&self.source),
            None if let Some(unit) = self.translated() => unit.read_reference(),
            None => discover::read_source(&self.source),
        }
    }

    pub fn texts(&self) -> Texts<'_> {
        let sources = self.unit.as_ref().map_or_else(Vec::new, |unit| source_texts(unit, &self.path));
        Texts {
            name: &self.name,
            text: &self.source.text,
            is_transient: self.compiled_from.is_some(),
            sources,
        }
    }

    /// Moves the diagnostics of a source's MIR to their places in the source.
    pub fn placed(&self, module: &CheckedModule, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let Some((_, origin)) = &self.compiled_from else { return found };
        found.into_iter().map(|found| origin.place(module, found)).collect()
    }

    /// What a person should know of how it was read, or nothing.
    pub fn remark(&self, options: &Options) -> String {
        match &self.compiled_from {
            Some((name, origin)) if !origin.refusal.is_empty() && options.format.is_prose() => {
                let words = origin.refusal.join("\n  ");
                format!(
                    "note: the compiler wrote no JSON for {name}, so its dump is read. It says:\n  {words}\n"
                )
            }
            _ => String::new(),
        }
    }

    /// Keeps writes away from all that was read for it.
    pub fn guard(&self) -> Guard {
        let read = self.unit.iter().flat_map(|unit| unit.dependencies.paths()).filter(|path| path.is_file());
        Guard::default()
            .sparing([&*self.path, Path::new("/dev/stdin")])
            .sparing(&self.config.file)
            .sparing(read)
    }

    pub fn check(&self, options: &Options) -> CheckedModule {
        CheckedModule::new(self.read(), options.mode(&self.config))
    }

    /// Prints what a run has found, which no level can hide, on standard error.
    pub fn report_alone(
        &self,
        options: &Options,
        module: &CheckedModule,
        found: Vec<Diagnostic>,
    ) -> Result<()> {
        let mut reporter = Reporter::on_stderr(options.format);
        reporter.add(FileReport::new(
            &self.texts(),
            module.functions.len(),
            self.placed(module, found),
            &Levels::default(),
            reporter.style(),
        ))?;
        reporter.finish_without_summary()
    }

    /// Prints the module's diagnostics on standard error, and says whether any is an error.
    pub fn report(&self, options: &Options, module: &CheckedModule) -> Result<bool> {
        let mut reporter = Reporter::on_stderr(options.format);
        let report = FileReport::new(
            &self.texts(),
            module.functions.len(),
            self.diagnostics(module),
            &options.levels(&self.config),
            reporter.style(),
        );
        if report.is_empty() {
            return Ok(false);
        }
        reporter.add(report)?;
        reporter.finish()
    }
}

/// A source, for a user who is in the current folder.
pub fn load(options: &Options, path: &Path) -> Result<Arc<SourceUnit>> {
    static LOADER: LazyLock<Loader> = LazyLock::new(Loader::default);
    let home = std::env::current_dir().context("cannot find the current folder")?;
    SourceUnit::load(path, &Setup { home, compiler: Some(options.compiler.clone()) }, &LOADER)
}

/// The main file goes by its `written` path, and the others by theirs from the current folder.
pub fn source_texts<'a>(unit: &'a SourceUnit, written: &Path) -> Vec<SourceText<'a>> {
    let texts = unit.program.iter().map(|(id, file)| {
        let below = file.path.strip_prefix(&unit.setup.home).unwrap_or(&file.path);
        let name = if id == unit.program.main() { written } else { below }.display().to_string();
        SourceText { name, path: &file.path, text: &file.text }
    });
    texts.collect()
}

/// Stands in for the MIR of a source that has none.
fn faulty(unit: &SourceUnit, fault: Diagnostic) -> Source {
    let mut source = Source::decode(unit.text().into());
    source.fault = Some(fault);
    source
}
