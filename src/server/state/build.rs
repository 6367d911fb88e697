//! One run of Hakorune's compiler on a source, and the check of the MIR that it gives.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, Result};
use ropey::Rope;
use tower_lsp::ls_types::{self as lsp, DiagnosticSeverity, Uri};

use crate::compiler::{self, Compiled, Compiler};
use crate::engine::Draft;
use crate::engine::discover::Claim;
use crate::output;
use crate::process::Cancellation;
use crate::server::abilities::Abilities;
use crate::server::diagnostics::{Converter, Origin, failure};
use crate::server::document::Document;
use crate::server::protocol::{Compile, CompileState, Format};
use crate::server::report::Report;
use crate::server::settings::Options;

/// What is known of a source.
#[derive(Clone)]
pub enum Outcome {
    /// The settings do not allow the compiler to be started.
    Off,
    Running,
    Failed(Arc<lsp::Diagnostic>),
    /// Its MIR, whose `origin` leads back to it.
    Done(Arc<Document>),
}

pub struct Build {
    pub uri: Uri,
    pub path: PathBuf,
    pub compiler: (Compiler, PathBuf),
    pub options: Arc<Options>,
    pub abilities: Abilities,
    /// Where the MIR goes, under the name of the source.
    pub folder: PathBuf,
    /// The last MIR, of which the functions that have not changed need no new check.
    pub last: Option<Arc<Document>>,
    /// Whether only the options have changed since, so that the compiler is not needed.
    pub is_last_current: bool,
}

impl Build {
    pub fn run(&self, cancellation: &Cancellation) -> (Outcome, Report) {
        let started = Instant::now();
        let outcome = self.compile(cancellation);
        let outcome =
            outcome.unwrap_or_else(|error| Outcome::Failed(Arc::new(failure(format!("{error:#}")))));
        let report = outcome.report(&self.uri, &self.options, self.abilities);
        (outcome, Report { started, ..report })
    }

    fn compile(&self, cancellation: &Cancellation) -> Result<Outcome> {
        if self.is_last_current
            && let Some(last) = &self.last
        {
            return Ok(Outcome::Done(last.with_options(Arc::clone(&self.options))));
        }
        let ((compiler, folder), text) = (&self.compiler, super::closed::read_regular(&self.path)?.text);
        tracing::info!("compiling {} with {}", self.path.display(), compiler.program.display());
        let failed = |fault| {
            let fault = Converter::new(&self.uri, &Rope::from_str(&text), self.abilities).convert(&fault);
            Ok(Outcome::Failed(Arc::new(fault)))
        };
        let Compiled { mir, map, refusal } =
            match compiler.compile(&self.path, &text, folder, cancellation)? {
                compiler::Outcome::Compiled(compiled) => compiled,
                compiler::Outcome::Rejected(rejection) => return failed(rejection.diagnostic(&text)),
                compiler::Outcome::Crashed(crash) => return failed(crash.diagnostic()),
            };
        if let Some(fault) = mir.fault {
            anyhow::bail!("cannot read the compiler's output: {}", fault.message);
        }
        let is_json = mir.text.trim_start().starts_with('{');
        let name = self.path.file_name().unwrap_or_default();
        let file = self.folder.join(name).with_extension(if is_json { "mir.json" } else { "mir" });
        let mut draft =
            self.last.as_ref().map_or_else(|| Draft::new("", Claim::Named), |last| last.revision.draft());
        draft.replace(0..draft.text().len_bytes(), &mir.text);
        let uri = Uri::from_file_path(file).context("the temporary folder has no absolute path")?;
        let document = Document::new(uri, None, draft, Arc::clone(&self.options));
        document.origin.get_or_init(|| {
            Arc::new(Origin { uri: self.uri.clone(), text: Rope::from_str(&map.source), map, refusal })
        });
        Ok(Outcome::Done(document))
    }
}

impl Outcome {
    /// What to publish for the source `uri`.
    pub fn report(&self, uri: &Uri, options: &Arc<Options>, abilities: Abilities) -> Report {
        let mut report = Report::empty(uri.clone(), Arc::clone(options));
        let (state, message, mir) = match self {
            Outcome::Off => (CompileState::Off, None, None),
            Outcome::Running => (CompileState::Running, None, None),
            Outcome::Failed(fault) => {
                (report.diagnostics, report.errors) = (vec![lsp::Diagnostic::clone(fault)], 1);
                (CompileState::Failed, Some(fault.message.clone()), None)
            }
            Outcome::Done(mir) => {
                report = Report { uri: uri.clone(), ..mir.check(abilities, || true).unwrap_or(report) };
                let refusal = mir.origin().map_or(&[][..], |origin| &origin.refusal);
                if report.errors + report.known == 0 && !refusal.is_empty() {
                    let message = format!(
                        "the compiler wrote no JSON, so its dump was checked. It says:\n{}",
                        refusal.join("\n")
                    );
                    report.diagnostics.push(lsp::Diagnostic {
                        severity: Some(DiagnosticSeverity::INFORMATION),
                        ..failure(message)
                    });
                }
                (CompileState::Done, None, Some(mir.uri.clone()))
            }
        };
        Report { format: Some(Format::Source), compile: Some(Compile { state, message, mir }), ..report }
    }

    /// Makes `folder` hold this outcome's MIR and no other, so that no link leads to an older one.
    pub fn store(&self, folder: &Path) -> Result<()> {
        let current =
            if let Outcome::Done(mir) = self { mir.uri.to_file_path().map(|path| (path, mir)) } else { None };
        for file in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if current.as_ref().is_none_or(|(path, _)| **path != file) {
                std::fs::remove_file(file)?;
            }
        }
        current.map_or(Ok(()), |(path, mir)| output::write(&path, mir.text().to_string().as_bytes()))
    }
}
