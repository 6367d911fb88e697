//! What the client is told about one version of a file.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use tower_lsp::ls_types::{self as lsp, Uri};

use super::diagnostics::{self, Converter};
use super::protocol::{Compile, Format, Project, Status};
use super::settings::Options;
use crate::diagnostic::{Diagnostic, FileId, Severity};
use crate::engine::CheckedModule;
use crate::engine::baseline::Files;
use crate::mir::Name;

pub struct Report {
    pub uri: Uri,
    pub version: Option<i32>,
    pub options: Arc<Options>,
    pub started: Instant,
    pub format: Option<Format>,
    pub diagnostics: Vec<lsp::Diagnostic>,
    /// A source's, by the files that they lie in.
    pub in_source: BTreeMap<FileId, Vec<lsp::Diagnostic>>,
    pub errors: usize,
    pub warnings: usize,
    pub known: usize,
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
            in_source: BTreeMap::new(),
            errors: 0,
            warnings: 0,
            known: 0,
            functions: 0,
            recompiled: Vec::new(),
            is_outdated: false,
            compile: None,
        }
    }

    /// `shown` are the module's diagnostics at the user's levels.
    pub fn of_module(self, module: &CheckedModule, shown: &[Diagnostic], converter: &Converter<'_>) -> Self {
        Self {
            format: Some(Format::of(module)),
            functions: module.functions.len(),
            ..self.of_diagnostics(shown, converter)
        }
    }

    pub fn of_diagnostics(mut self, shown: &[Diagnostic], converter: &Converter<'_>) -> Self {
        let mut new = shown.to_vec();
        let baseline = self.options.baseline.as_ref();
        let known = baseline.map_or_else(Vec::new, |(baseline, file)| {
            let files =
                converter.files.map_or(&[][..], |files| &files.unit.program.files[..files.main().index()]);
            let imported = Vec::from_iter(files.iter().map(|file| file.path.as_path()));
            baseline.take_known(Files { checked: file, imported: &imported }, &mut new)
        });
        let count = |severity| new.iter().filter(|diagnostic| diagnostic.severity == severity).count();
        (self.errors, self.warnings, self.known) =
            (count(Severity::Error), count(Severity::Warning), known.len());
        for (file, found) in converter.convert_all(new, known) {
            file.map_or(&mut self.diagnostics, |file| self.in_source.entry(file).or_default()).push(found);
        }
        self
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
            known: self.known,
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
