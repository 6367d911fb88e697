//! All that it takes to check a module again in a worker, with the same result.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::compiler::Compiler;
use crate::engine::runs::Loaded;
use crate::engine::{CheckedModule, Mode, Setup, SourceUnit};
use crate::imports::Loader;
use crate::read::{Source, read_module};

#[derive(Serialize, Deserialize)]
pub struct Module {
    /// What messages call it.
    pub name: String,
    pub text: String,
    pub mode: Mode,
    /// What it was compiled from, which has what a dump lacks.
    pub source: Option<SourceCopy>,
}

/// A source with the texts of its files, which may have been rewritten since they were compiled.
#[derive(Serialize, Deserialize)]
pub struct SourceCopy {
    path: PathBuf,
    home: PathBuf,
    /// With its patience.
    compiler: Option<(PathBuf, Duration)>,
    texts: Vec<(PathBuf, String)>,
}

impl Module {
    pub(super) fn load(self) -> Result<Loaded> {
        let Self { name, text, mode, source } = self;
        let origin = source.map(SourceCopy::load).transpose()?.map(|unit| unit.origin());
        let read = match &origin {
            Some(origin) => origin.read(&Source::decode(text.clone().into_bytes())),
            None => read_module(&text),
        };
        Ok(Loaded { name, text, module: CheckedModule::new(read, mode), origin })
    }
}

impl SourceCopy {
    pub fn of(unit: &SourceUnit) -> Self {
        Self {
            path: unit.path.clone(),
            home: unit.setup.home.clone(),
            compiler: unit.setup.compiler.as_ref().and_then(|it| Some((it.file()?, it.patience))),
            texts: unit.program.files.iter().map(|file| (file.path.clone(), file.text.clone())).collect(),
        }
    }

    pub(super) fn load(self) -> Result<Arc<SourceUnit>> {
        let compiler =
            self.compiler.map(|(file, patience)| Compiler { patience, ..Compiler::new(Some(&file)) });
        let setup = Setup { home: self.home, compiler };
        SourceUnit::with_texts(&self.path, &setup, &Loader::default(), &self.texts)
    }
}
