//! What every command that reads an input is told: how to open it, check it and report on it.

use std::path::{Path, PathBuf};

use crate::cli::report::Format;
use crate::compiler::Compiler;
use crate::diagnostic::Code;
use crate::engine::{Config, Levels, Mode};

pub struct Options {
    pub compiler: Compiler,
    pub stdin_name: Option<PathBuf>,
    /// The mode that flags or variables insist on, whatever the configuration says.
    pub demanded_mode: Option<Mode>,
    /// The mode if neither they nor the configuration ask for repairs.
    pub default_mode: Mode,
    pub allowed: Vec<Code>,
    pub denied: Vec<Code>,
    pub denies_warnings: bool,
    pub format: Format,
}

impl Options {
    pub fn mode(&self, config: &Config) -> Mode {
        self.demanded_mode.unwrap_or(if config.mode == Mode::Lenient {
            Mode::Lenient
        } else {
            self.default_mode
        })
    }

    pub fn levels(&self, config: &Config) -> Levels {
        let mut levels = config.levels.clone();
        levels.choose(&self.allowed, &self.denied);
        levels.deny_warnings |= self.denies_warnings;
        levels
    }

    /// The path by which an argument is named and configured.
    pub fn stands_for<'a>(&'a self, path: &'a Path) -> &'a Path {
        if is_stdin(path) { self.stdin_name.as_deref().unwrap_or(Path::new("<stdin>")) } else { path }
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}
