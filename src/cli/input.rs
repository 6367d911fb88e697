//! A file named on the command line, or standard input.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::command::{Options, is_stdin};
use super::report::{FileReport, Reporter, Texts};
use super::terminal::say;
use crate::compiler::{self, Compiled, Outcome, SourceMap};
use crate::diagnostic::Diagnostic;
use crate::engine::{CheckedModule, Config, Levels, discover};
use crate::interrupt;
use crate::output::Guard;
use crate::read::{Source, looks_like_mir};

pub struct Input {
    /// What reports call it.
    pub name: String,
    /// The file that it is, or that standard input stands for.
    pub path: PathBuf,
    pub source: Source,
    pub config: Arc<Config>,
    /// If `source` is what the compiler made of a `.hako` file: that file's name, and the way back to it.
    pub compiled_from: Option<(String, SourceMap)>,
}

impl Input {
    /// Standard input with no name is configured as a file in the current folder would be.
    pub fn open(options: &Options, path: &Path) -> Result<Self> {
        Self::with_config(options, path, Arc::new(Config::for_path(options.stands_for(path))?))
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
        Ok(Self { name, path, source, config, compiled_from: None })
    }

    fn compile(options: &Options, path: &Path, config: Arc<Config>) -> Result<Self> {
        let name = path.display().to_string();
        let compile = |file: &Path, text: &str, folder: &Path| {
            interrupt::after(|signal| options.compiler.compile(file, text, folder, signal))
        };
        Ok(match ask_compiler(path, compile)? {
            Ok(Compiled { mir, map, refusal }) => {
                if !refusal.is_empty() && options.format.is_prose() {
                    let words = refusal.join("\n  ");
                    say(&format!(
                        "note: the compiler wrote no JSON for {name}, so its dump is read. It says:\n  {words}"
                    ));
                }
                Self {
                    name: format!("{name} (MIR)"),
                    path: path.to_owned(),
                    source: mir,
                    config,
                    compiled_from: Some((name, map)),
                }
            }
            Err(source) => Self { name, path: path.to_owned(), source, config, compiled_from: None },
        })
    }

    /// What the compiler's parser makes of a `.hako` file.
    pub fn syntax_tree(options: &Options, path: &Path) -> Result<Self> {
        let parse = |file: &Path, _: &str, folder: &Path| {
            interrupt::after(|signal| options.compiler.syntax_tree(file, folder, signal))
        };
        let (name, source) = match ask_compiler(path, parse)? {
            Ok(tree) => (format!("{} (syntax tree)", path.display()), tree),
            Err(source) => (path.display().to_string(), source),
        };
        let config = Arc::new(Config::for_path(path)?);
        Ok(Self { path: path.to_owned(), name, source, config, compiled_from: None })
    }

    pub fn texts(&self) -> Texts<'_> {
        let compiled_from = self.compiled_from.as_ref().map(|(name, map)| (name.as_str(), map));
        Texts { name: &self.name, text: &self.source.text, compiled_from, ..Texts::default() }
    }

    /// Keeps writes away from all that was read for it.
    pub fn guard(&self) -> Guard {
        Guard::default().sparing([&*self.path, Path::new("/dev/stdin")]).sparing(&self.config.file)
    }

    pub fn check(&self, options: &Options) -> CheckedModule {
        CheckedModule::new(discover::read_source(&self.source), options.mode(&self.config))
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
            found,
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
            module.diagnostics(),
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

/// Gives the source itself, with its `fault`, if the compiler made nothing of it.
fn ask_compiler<T>(
    path: &Path,
    ask: impl FnOnce(&Path, &str, &Path) -> Result<Outcome<T>>,
) -> Result<Result<T, Source>> {
    let mut source = Source::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (file, home) = (std::path::absolute(path)?, std::env::current_dir()?);
    let outcome = ask(&file, &source.text, compiler::working_folder(&file, &home));
    source.fault = Some(match outcome.with_context(|| format!("cannot compile {}", path.display()))? {
        Outcome::Compiled(made) => return Ok(Ok(made)),
        Outcome::Rejected(rejection) => rejection.diagnostic(&source.text),
        Outcome::Crashed(crash) => crash.diagnostic(),
    });
    Ok(Err(source))
}
