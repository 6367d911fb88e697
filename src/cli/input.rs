//! A file named on the command line, or standard input.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::args::Args;
use super::report::{FileReport, Reporter};
use super::{environment, interrupt, say};
use crate::compiler::{self, Compiled, SourceMap};
use crate::diagnostic::Diagnostic;
use crate::engine::{CheckedModule, Config, Levels, discover};
use crate::read::{ReadModule, Source, looks_like_mir};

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
    pub fn open(args: &Args, path: &Path) -> Result<Self> {
        Self::with_config(args, path, Arc::new(Config::for_path(stands_for(args, path))?))
    }

    pub fn with_config(args: &Args, path: &Path, config: Arc<Config>) -> Result<Self> {
        if compiler::is_source(path) {
            return Self::compile(args, path, config);
        }
        let source =
            if is_stdin(path) { Source::read(std::io::stdin().lock(), 0) } else { Source::open(path) };
        let path = stands_for(args, path).to_owned();
        let name = path.display().to_string();
        let source = source.with_context(|| format!("cannot read {name}"))?;
        ensure!(
            !compiler::is_source(&path) || looks_like_mir(&source.text),
            "standard input is not MIR, and the compiler reads only files; name {name} in place of `-`"
        );
        Ok(Self { name, path, source, config, compiled_from: None })
    }

    fn compile(args: &Args, path: &Path, config: Arc<Config>) -> Result<Self> {
        let name = path.display().to_string();
        Ok(match interrupt::after(|is_over| args.compiler().compile(path, is_over))? {
            Ok(Compiled { mir, map, refusal }) => {
                if !refusal.is_empty() && args.is_read_by_person() {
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
            Err(rejected) => {
                Self { name, path: path.to_owned(), source: *rejected, config, compiled_from: None }
            }
        })
    }

    /// What the compiler's parser makes of a `.hako` file.
    pub fn syntax_tree(args: &Args, path: &Path) -> Result<Self> {
        let (name, source) = match interrupt::after(|is_over| args.compiler().syntax_tree(path, is_over))? {
            Ok(tree) => (format!("{} (syntax tree)", path.display()), tree),
            Err(rejected) => (path.display().to_string(), *rejected),
        };
        Ok(Self {
            path: path.to_owned(),
            name,
            source,
            config: Arc::new(Config::for_path(path)?),
            compiled_from: None,
        })
    }

    pub fn check(&self, args: &Args) -> CheckedModule {
        CheckedModule::new(with_environment(discover::read_source(&self.source)), args.mode(&self.config))
    }

    /// Prints what a run has found, which no level can hide, on standard error.
    pub fn report_alone(&self, args: &Args, module: &CheckedModule, found: Vec<Diagnostic>) -> Result<()> {
        let mut reporter = Reporter::on_stderr(args.format);
        reporter.add(FileReport::new(
            self,
            module.functions.len(),
            found,
            &Levels::default(),
            reporter.style(),
        ))?;
        reporter.finish_without_summary()
    }

    /// Prints the module's diagnostics on standard error, and says whether any is an error.
    pub fn report(&self, args: &Args, module: &CheckedModule) -> Result<bool> {
        let mut reporter = Reporter::on_stderr(args.format);
        let report = FileReport::new(
            self,
            module.functions.len(),
            module.diagnostics(),
            &args.levels(&self.config),
            reporter.style(),
        );
        if report.is_empty() {
            return Ok(false);
        }
        reporter.add(report)?;
        Ok(reporter.finish()?.errors > 0)
    }
}

/// Adds what only a variable says about a module.
pub fn with_environment(mut read: ReadModule) -> ReadModule {
    Arc::make_mut(&mut read.declarations).tolerates_null = environment::tolerates_null();
    read
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The path by which an argument is named and configured.
pub fn stands_for<'a>(args: &'a Args, path: &'a Path) -> &'a Path {
    if is_stdin(path) { args.stdin_filename.as_deref().unwrap_or(Path::new("<stdin>")) } else { path }
}

/// A name for standard input, when that is not read, is a mistake that would pass unseen.
pub fn ensure_stdin_is_read(args: &Args) -> Result<()> {
    let single = args.single_input().ok();
    let is_read = args.paths.iter().chain(&single).chain(&args.against).any(|path| is_stdin(path));
    ensure!(
        is_read || args.stdin_filename.is_none(),
        "--stdin-filename names standard input, so it needs `-`"
    );
    Ok(())
}
