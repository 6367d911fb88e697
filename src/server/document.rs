//! One version of some MIR, from a buffer, a file or the compiler, and what has been found out about it.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Context as _, Result};
use ropey::Rope;
use tower_lsp::ls_types::Uri;

use super::abilities::Abilities;
use super::diagnostics::{Converter, in_mir};
use super::native::Listings;
use super::positions::is_same_text;
use super::report::Report;
use super::settings::Options;
use super::source_files::SourceFiles;
use super::uri::file_name;
use crate::diagnostic::Diagnostic;
use crate::engine::{self, Draft, Revision, Snapshot, Validation};
use crate::run::profile::Profile;
use crate::worker::{Module, SourceCopy};
use crate::write::{self, Written};

pub struct Document {
    pub uri: Uri,
    /// Only a buffer has one.
    pub version: Option<i32>,
    pub options: Arc<Options>,
    pub revision: Arc<Revision>,
    /// What the last `nyllvm/run` of this version counted.
    pub profile: Arc<Mutex<Option<Arc<Profile>>>>,
    pub listings: Arc<Listings>,
    /// Set if this is what the compiler made of a source.
    pub origin: Option<Origin>,
    /// What is proved of a source's functions. Nothing until they have all been judged.
    pub verdicts: Option<Arc<[Validation]>>,
    /// If this is a buffer that holds the MIR of a source, that source's own document. It knows more.
    pub twin: Option<Arc<Document>>,
    received: Instant,
    /// Set once every function has been compiled.
    shown: OnceLock<Arc<[Diagnostic]>>,
}

#[derive(Clone)]
pub struct Origin {
    pub files: Arc<SourceFiles>,
    pub compile: Arc<engine::Origin>,
}

impl Origin {
    pub fn uri(&self) -> &Uri {
        self.files.uri(self.files.main())
    }
}

impl Document {
    pub fn new(uri: Uri, version: Option<i32>, draft: Draft, options: Arc<Options>) -> Arc<Self> {
        Arc::new(Self::of(uri, version, draft.finish(options.mode), options))
    }

    pub fn of_source(uri: Uri, snapshot: Snapshot, options: Arc<Options>, origin: Origin) -> Arc<Self> {
        Arc::new(Self { origin: Some(origin), ..Self::of(uri, None, Revision::of(snapshot), options) })
    }

    fn of(uri: Uri, version: Option<i32>, revision: Arc<Revision>, options: Arc<Options>) -> Self {
        let ((profile, listings, origin, verdicts, twin, shown), received) =
            (Default::default(), Instant::now());
        Self { uri, version, options, revision, profile, listings, origin, verdicts, twin, received, shown }
    }

    /// The same, with nothing known yet of what to show.
    fn again(&self) -> Self {
        Self {
            profile: Arc::clone(&self.profile),
            listings: Arc::clone(&self.listings),
            origin: self.origin.clone(),
            verdicts: self.verdicts.clone(),
            twin: self.twin.clone(),
            ..Self::of(self.uri.clone(), self.version, Arc::clone(&self.revision), Arc::clone(&self.options))
        }
    }

    /// The same text, to be checked with other options. A source's MIR must keep its mode.
    pub fn with_options(&self, options: Arc<Options>) -> Arc<Self> {
        if options.mode == self.options.mode {
            return Arc::new(Self { options, ..self.again() });
        }
        Self::new(self.uri.clone(), self.version, self.revision.draft(), options)
    }

    pub fn with_verdicts(&self, verdicts: Vec<Validation>) -> Arc<Self> {
        Arc::new(Self { verdicts: Some(verdicts.into()), ..self.again() })
    }

    /// Nothing if that would change nothing. MIR of other text is no twin.
    pub fn with_twin(&self, compiled: Option<Arc<Document>>) -> Option<Arc<Self>> {
        let twin = compiled.filter(|compiled| is_same_text(compiled.text(), self.text()));
        let is_known = twin.as_ref().map(Arc::as_ptr) == self.twin.as_ref().map(Arc::as_ptr);
        (!is_known).then(|| Arc::new(Self { twin, ..self.again() }))
    }

    pub fn text(&self) -> &Rope {
        self.revision.text()
    }

    /// The files that its diagnostics may point into.
    pub fn source_files(&self) -> Option<&SourceFiles> {
        let own = self.twin.as_deref().unwrap_or(self).origin.as_ref().map(|origin| &*origin.files);
        own.or_else(|| self.options.comparison.as_ref()?.files.as_deref())
    }

    /// What a worker needs to check it as we do.
    pub fn for_worker(&self) -> Module {
        let origin = self.twin.as_deref().unwrap_or(self).origin.as_ref();
        let (name, source) =
            (origin.map_or(&self.uri, Origin::uri), origin.map(|it| SourceCopy::of(&it.files.unit)));
        Module { name: file_name(name), text: self.text().to_string(), mode: self.options.mode, source }
    }

    /// The same, but for text that is half typed its last readable version.
    pub fn last_readable(&self) -> Result<Module> {
        let (snapshot, module) = (self.revision.snapshot().context("it is not MIR")?, self.for_worker());
        if !snapshot.root.is_unparsed() {
            return Ok(module);
        }
        let functions = snapshot.functions.iter().map(|entry| Written {
            function: entry.function(),
            text: "",
            source: None,
        });
        Ok(Module {
            text: write::module(&functions.collect::<Vec<_>>(), &snapshot.root.declarations),
            ..module
        })
    }

    /// The diagnostics as the user has chosen to see them, at their places in the MIR and in its order.
    ///
    /// `snapshot` is that of the revision.
    pub fn diagnostics(&self, snapshot: &Snapshot) -> Arc<[Diagnostic]> {
        if let Some((twin, snapshot)) =
            self.twin.as_ref().and_then(|twin| Some((twin, twin.revision.snapshot()?)))
        {
            return twin.diagnostics(snapshot);
        }
        let shown = self.shown(snapshot);
        if self.origin.is_none() {
            return shown;
        }
        let mut moved = Vec::from_iter(shown.iter().map(|found| in_mir(found.clone(), snapshot)));
        moved.sort_by_key(|found| found.span);
        moved.into()
    }

    /// Those of a source lie in its files.
    fn shown(&self, snapshot: &Snapshot) -> Arc<[Diagnostic]> {
        self.shown.get().cloned().unwrap_or_else(|| {
            let mut shown = self.options.shown(snapshot, self.text());
            let judged =
                self.verdicts.iter().flat_map(|all| all.iter()).filter_map(|it| it.diagnostic.clone());
            shown.extend(judged.filter_map(|found| self.options.levels.apply(found)));
            let Some(origin) = &self.origin else { return shown.into() };
            shown.extend(
                origin.compile.unit.idle_imports().filter_map(|found| self.options.levels.apply(found)),
            );
            shown.into_iter().map(|found| origin.compile.place(snapshot, found)).collect()
        })
    }

    /// Gives nothing if the text is not MIR. The report is whole only if it `is_wanted` to the end.
    pub fn check(&self, abilities: Abilities, is_wanted: impl Fn() -> bool + Sync) -> Option<Report> {
        let snapshot = self.revision.snapshot()?;
        let recompiled = snapshot.compile(&is_wanted);
        let shown = if self.twin.is_some() { self.diagnostics(snapshot) } else { self.shown(snapshot) };
        if is_wanted() {
            self.shown.get_or_init(|| Arc::clone(&shown));
        }
        let converter = Converter::new(&self.uri, self.text(), abilities).with(self.source_files());
        Some(Report { recompiled, ..self.empty_report() }.of_module(snapshot, &shown, &converter))
    }

    pub fn empty_report(&self) -> Report {
        let report = Report::empty(self.uri.clone(), Arc::clone(&self.options));
        Report { version: self.version, started: self.received, ..report }
    }
}
