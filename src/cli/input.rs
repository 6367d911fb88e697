//! A file named on the command line, or standard input.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::args::Args;
use super::report::{FileReport, Reporter};
use crate::engine::{CheckedModule, Config, discover};
use crate::read::Source;

pub struct Input {
    /// What reports call it.
    pub name: String,
    pub source: Source,
    pub config: Arc<Config>,
}

impl Input {
    /// Standard input is configured as a file in the current folder would be.
    pub fn open(path: &Path) -> Result<Self> {
        Self::with_config(path, Arc::new(Config::for_path(path)?))
    }

    pub fn with_config(path: &Path, config: Arc<Config>) -> Result<Self> {
        let (name, source) = match is_stdin(path) {
            true => ("<stdin>".to_owned(), Source::read(std::io::stdin().lock(), 0)),
            false => (path.display().to_string(), Source::open(path)),
        };
        Ok(Self { source: source.with_context(|| format!("cannot read {name}"))?, name, config })
    }

    pub fn check(&self, args: &Args) -> CheckedModule {
        CheckedModule::new(discover::read_source(&self.source), args.mode(&self.config))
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

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}
