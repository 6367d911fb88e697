//! What the client is told about one version of a file.

use std::sync::Arc;
use std::time::Instant;

use tower_lsp::ls_types::{self as lsp, Uri};

use super::diagnostics::{self, Converter};
use super::protocol::{Compile, Format, Project, Status};
use super::settings::Options;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::CheckedModule;
use crate::mir::Name;

pub struct Report {
    pub uri: Uri,
    pub version: Option<i32>,
    pub options: Arc<Options>,
    pub started: Instant,
    pub format: Option<Format>,
    pub diagnostics: Vec<lsp::Diagnostic>,
    pub errors: usize,
    pub warnings: usize,
    pub functions: usize,
    pub recompiled: Vec<Name>,
    pub is_outdated: bool,
    pub compile: Option<Compile>,
}

impl Report {
    /// Takes a file's diagnostics away.
    pub fn empty(uri: Uri, options: Arc<Options>) -> Self {
        Self {
            uri,
            version: None,
            options,
            started: Instant::now(),
            format: None,
            diagnostics: Vec::new(),
            errors: 0,
            warnings: 0,
            functions: 0,
            recompiled: Vec::new(),
            is_outdated: false,
            compile: None,
        }
    }

    /// `shown` are the module's diagnostics at the user's levels.
    pub fn of_module(self, module: &CheckedModule, shown: &[Diagnostic], converter: &Converter<'_>) -> Self {
        let count = |severity| shown.iter().filter(|diagnostic| diagnostic.severity == severity).count();
        Self {
            format: Some(Format::Json),
            diagnostics: converter.convert_all(shown),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            functions: module.functions.len(),
            ..self
        }
    }

    /// Stands in for the diagnostics of a file that could not be checked.
    pub fn of_failure(self, message: String) -> Self {
        tracing::error!("{}: {message}", self.uri.as_str());
        Self { diagnostics: vec![diagnostics::failure(message)], errors: 1, ..self }
    }

    pub fn status(&self) -> Status {
        let project = self.options.project.as_ref();
        Status {
            uri: self.uri.clone(),
            version: self.version,
            format: self.format,
            functions: self.functions,
            errors: self.errors,
            warnings: self.warnings,
            recompiled: self.recompiled.iter().map(Name::to_string).collect(),
            millis: self.started.elapsed().as_micros() as f64 / 1000.0,
            mode: self.options.mode.into(),
            mode_from: self.options.mode_source,
            project: project.and_then(|(file, mode)| {
                Some(Project { uri: Uri::from_file_path(file)?, mode: (*mode).into() })
            }),
            outdated: self.is_outdated,
            compile: self.compile.clone(),
        }
    }
}
