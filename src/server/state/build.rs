//! The steps from a saved source to its checked MIR. They run on another thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use ropey::Rope;
use tower_lsp::ls_types::{self as lsp, DiagnosticSeverity, Uri};

use crate::diagnostic::Diagnostic;
use crate::engine::{CheckedModule, Compiled, Snapshot, SourceUnit};
use crate::ide::Diff;
use crate::output;
use crate::process::Cancellation;
use crate::read::{Source, Syntax};
use crate::server::abilities::Abilities;
use crate::server::diagnostics::{Converter, failure};
use crate::server::document::{Document, Origin};
use crate::server::protocol::{Compile, CompileState, Format, Refusal, Remedy, Verdicts};
use crate::server::report::Report;
use crate::server::settings::Options;
use crate::server::source_files::SourceFiles;
use crate::server::uri::{file_path, view_of_mir};

/// What is known of a source.
#[derive(Clone)]
pub enum Outcome {
    /// The settings do not allow the compiler to be started.
    Off,
    Running,
    /// For this reason, the compiler has not seen it.
    NotStarted(Refusal),
    /// The compiler rejected it, or crashed.
    Failed(Arc<SourceFiles>, Arc<Diagnostic>),
    /// Its MIR, whose `origin` leads back to it.
    Done(Arc<Document>),
}

pub struct Build {
    pub uri: Uri,
    pub options: Arc<Options>,
    /// Where the MIR goes, under the name of the source. Without one, the client shows it as a view.
    pub folder: Option<PathBuf>,
    /// The last MIR, of which the functions that have not changed need no new check.
    pub last: Option<Arc<Document>>,
}

impl Build {
    /// Says too whether the MIR is the last one again, but for ids and the like.
    pub fn compile(&self, unit: &Arc<SourceUnit>, cancellation: &Cancellation) -> Result<(Outcome, bool)> {
        let files = SourceFiles::new(Arc::clone(unit), &self.uri);
        let Compiled { mir, origin } = match unit.compile(cancellation)?.into_result(unit) {
            Ok(compiled) => compiled,
            Err(fault) => return Ok((Outcome::Failed(files, fault.into()), false)),
        };
        if let Some(fault) = &mir.fault {
            bail!("cannot read the compiler's output: {}", fault.message);
        }
        let next = self.check(&mir, Origin { files, compile: Arc::new(origin) })?;
        let Some(last) = self.last.as_ref().filter(|last| is_same_program(last, &next)) else {
            return Ok((Outcome::Done(next), false));
        };
        // What was found out about the last MIR goes by its ids, so that is kept after a save without an edit.
        let before = last.origin.as_ref().map(|origin| &origin.files.unit);
        let is_repeat =
            before.is_some_and(|before| before.setup == unit.setup && !before.dependencies.have_changed());
        Ok((if is_repeat { self.check_again(last)? } else { Outcome::Done(next) }, true))
    }

    /// For when only the options have changed, so that the compiler is not needed.
    pub fn check_again(&self, last: &Document) -> Result<Outcome> {
        let is_in_place = self.folder.is_some() == file_path(&last.uri).is_some();
        Ok(Outcome::Done(match last.origin.clone() {
            Some(origin) if last.options.mode != self.options.mode || !is_in_place => {
                self.check(&Source::decode(last.text().to_string().into_bytes()), origin)?
            }
            _ => last.with_options(Arc::clone(&self.options)),
        }))
    }

    fn check(&self, mir: &Source, origin: Origin) -> Result<Arc<Document>> {
        let (read, mode) = (origin.compile.read(mir), self.options.mode);
        let extension = if read.syntax == Syntax::Json { "mir.json" } else { "mir" };
        let name = origin.files.unit.path.file_name().unwrap_or_default();
        let uri = match &self.folder {
            Some(folder) => Uri::from_file_path(folder.join(name).with_extension(extension)),
            None => view_of_mir(&self.uri),
        };
        let module = match self.last.as_ref().and_then(|last| last.revision.snapshot()) {
            Some(last) => last.followed_by_module(read, mode),
            None => CheckedModule::new(read, mode),
        };
        let (uri, snapshot) =
            (uri.context("the MIR has no address")?, Snapshot::new(Rope::from_str(&mir.text), module));
        Ok(Document::of_source(uri, snapshot, Arc::clone(&self.options), origin))
    }
}

fn is_same_program(before: &Document, after: &Document) -> bool {
    let modules = before.revision.snapshot().zip(after.revision.snapshot());
    modules.is_some_and(|(before, after)| {
        before.root.faults == after.root.faults && Diff::is_none(before, after)
    })
}

impl Outcome {
    pub fn not_started(reason: String, setting: Option<&'static str>) -> Self {
        Self::NotStarted(Refusal(reason, Remedy { setting, ..Remedy::default() }))
    }

    pub fn mir(&self) -> Option<&Arc<Document>> {
        if let Outcome::Done(mir) = self { Some(mir) } else { None }
    }

    pub fn files(&self) -> Option<&Arc<SourceFiles>> {
        match self {
            Outcome::Failed(files, _) => Some(files),
            Outcome::Done(mir) => mir.origin.as_ref().map(|origin| &origin.files),
            Outcome::Off | Outcome::Running | Outcome::NotStarted(_) => None,
        }
    }

    /// What to publish for the source `uri`.
    pub fn report(&self, uri: &Uri, options: &Arc<Options>, abilities: Abilities) -> Report {
        let mut report = Report::empty(uri.clone(), Arc::clone(options));
        let (state, message, mir) = match self {
            Outcome::Off => (CompileState::Off, None, None),
            Outcome::Running => (CompileState::Running, None, None),
            Outcome::NotStarted(Refusal(reason, _)) => {
                report = report.of_failure(reason.clone());
                (CompileState::Failed, Some(reason.clone()), None)
            }
            Outcome::Failed(files, fault) => {
                let converter = Converter::new(uri, files.text(files.main()), abilities).with(Some(files));
                report = report.of_diagnostics(&[Diagnostic::clone(fault)], &converter);
                (CompileState::Failed, Some(converter.convert(fault).message), None)
            }
            Outcome::Done(mir) => {
                report = Report { uri: uri.clone(), ..mir.check(abilities, || true).unwrap_or(report) };
                let refusal = mir.origin.as_ref().map_or(&[][..], |origin| &origin.compile.refusal);
                if report.errors + report.known == 0 && !refusal.is_empty() {
                    let words = refusal.join("\n");
                    let message =
                        format!("the compiler wrote no JSON, so its dump was checked. It says:\n{words}");
                    let severity = Some(DiagnosticSeverity::INFORMATION);
                    report.diagnostics.push(lsp::Diagnostic { severity, ..failure(message) });
                }
                (CompileState::Done, None, Some(mir.uri.clone()))
            }
        };
        let setting = if let Outcome::NotStarted(Refusal(_, remedy)) = self { remedy.setting } else { None };
        let verdicts = self.mir().and_then(|mir| mir.verdicts.as_deref()).map(Verdicts::of);
        Report {
            format: Some(Format::Source),
            compile: Some(Compile { state, message, mir, verdicts, setting }),
            ..report
        }
    }

    /// Makes `folder` hold this outcome's MIR and no other, so that no link leads to an older one.
    pub fn store(&self, folder: &Path) -> Result<()> {
        let current = self.mir().and_then(|mir| Some((file_path(&mir.uri)?, mir)));
        for file in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if current.as_ref().is_none_or(|(path, _)| *path != file) {
                std::fs::remove_file(file)?;
            }
        }
        current.map_or(Ok(()), |(path, mir)| output::write(&path, mir.text().to_string().as_bytes()))
    }
}
