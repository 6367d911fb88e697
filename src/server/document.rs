//! One version of some MIR, from a buffer or from a file, and what has been found out about it.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Context as _, Result};
use ropey::Rope;
use tower_lsp::ls_types::Uri;

use super::abilities::Abilities;
use super::diagnostics::{Converter, Origin};
use super::native::Listings;
use super::report::Report;
use super::settings::Options;
use super::uri::file_name;
use crate::diagnostic::Diagnostic;
use crate::engine::{Draft, Revision, Snapshot};
use crate::run::profile::Profile;
use crate::worker::Module;
use crate::write::{self, Written};

pub struct Document {
    pub uri: Uri,
    /// Only a buffer has one.
    pub version: Option<i32>,
    pub options: Arc<Options>,
    pub revision: Arc<Revision>,
    /// What the last `nyllvm/run` of this version counted.
    pub profile: Mutex<Option<Arc<Profile>>>,
    pub listings: Listings,
    /// Set from the start, if this is what the compiler made of a source.
    pub origin: OnceLock<Arc<Origin>>,
    received: Instant,
    /// Set once every function has been compiled.
    shown: OnceLock<Arc<[Diagnostic]>>,
}

impl Document {
    pub fn new(uri: Uri, version: Option<i32>, draft: Draft, options: Arc<Options>) -> Arc<Self> {
        let (revision, (profile, listings, origin, shown)) = (draft.finish(options.mode), Default::default());
        Arc::new(Self {
            uri,
            version,
            options,
            revision,
            profile,
            listings,
            origin,
            received: Instant::now(),
            shown,
        })
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.origin.get().map(|origin| &**origin)
    }

    /// The same text, to be checked with other options.
    pub fn with_options(&self, options: Arc<Options>) -> Arc<Self> {
        let next = Self::new(self.uri.clone(), self.version, self.revision.draft(), options);
        if let Some(origin) = self.origin.get() {
            next.origin.get_or_init(|| Arc::clone(origin));
        }
        next
    }

    pub fn text(&self) -> &Rope {
        self.revision.text()
    }

    /// What a worker needs to check it as we do.
    pub fn for_worker(&self) -> Module {
        Module { name: file_name(&self.uri), text: self.text().to_string(), mode: self.options.mode }
    }

    /// The same, but for text that is half typed its last readable version.
    pub fn last_readable(&self) -> Result<Module> {
        let (snapshot, module) = (self.revision.snapshot().context("it is not MIR")?, self.for_worker());
        if !snapshot.root.is_unparsed() {
            return Ok(module);
        }
        let functions =
            snapshot.functions.iter().map(|entry| Written { function: entry.function(), text: "" });
        Ok(Module {
            text: write::module(&functions.collect::<Vec<_>>(), &snapshot.root.declarations),
            ..module
        })
    }

    /// The diagnostics, as the user has chosen to see them. `snapshot` is that of the revision.
    pub fn diagnostics(&self, snapshot: &Snapshot) -> Arc<[Diagnostic]> {
        self.shown.get().cloned().unwrap_or_else(|| self.options.shown(snapshot, self.text()).into())
    }

    /// Gives nothing if the text is not MIR. The report is whole only if it `is_wanted` to the end.
    pub fn check(&self, abilities: Abilities, is_wanted: impl Fn() -> bool + Sync) -> Option<Report> {
        let snapshot = self.revision.snapshot()?;
        let recompiled = snapshot.compile(&is_wanted);
        let shown = self.diagnostics(snapshot);
        if is_wanted() {
            self.shown.get_or_init(|| Arc::clone(&shown));
        }
        let converter = Converter::new(&self.uri, self.text(), abilities).onto(self.origin());
        Some(Report { recompiled, ..self.empty_report() }.of_module(snapshot, &shown, &converter))
    }

    pub fn empty_report(&self) -> Report {
        let report = Report::empty(self.uri.clone(), Arc::clone(&self.options));
        Report { version: self.version, started: self.received, ..report }
    }
}
