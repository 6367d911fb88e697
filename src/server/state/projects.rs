//! How each file is to be checked: its `nyllvm.toml`, under the editor's settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use rustc_hash::FxHashMap;
use tower_lsp::ls_types::{Diagnostic, Uri};

use super::closed::read_regular;
use crate::engine::{Baseline, Config, Configs};
use crate::mir::Span;
use crate::server::diagnostics::failure;
use crate::server::editor::Editor;
use crate::server::positions::{Encoding, Positions};
use crate::server::report::Report;
use crate::server::settings::{Comparison, Options, Settings};
use crate::server::uri::subject_path;

#[derive(Default)]
pub struct Projects {
    pub settings: Arc<Settings>,
    configs: Configs,
    /// For the folder that holds a source's MIR, the source.
    sources: FxHashMap<PathBuf, PathBuf>,
    /// Those that have been asked for. One that is missing or wrong knows nothing.
    baselines: FxHashMap<PathBuf, Option<Arc<Baseline>>>,
    /// The last difference that was found between each program and its source. Those with no file share one.
    comparisons: FxHashMap<Option<PathBuf>, Arc<Comparison>>,
    /// Each `nyllvm.toml` or baseline that has a diagnostic, by its real path.
    faulty: FxHashMap<PathBuf, Uri>,
}

impl Projects {
    /// A wrong `nyllvm.toml` is ignored, and has a diagnostic that says so.
    fn config(&mut self, path: Option<&Path>) -> Arc<Config> {
        path.and_then(|path| self.configs.for_file(path).ok()).unwrap_or_default()
    }

    /// Has the files in `folder` checked as `source` is.
    pub fn configure_like(&mut self, folder: PathBuf, source: PathBuf) {
        self.sources.insert(folder, source);
    }

    pub fn options(&mut self, path: Option<&Path>) -> Arc<Options> {
        let path = path.map(|path| self.source_of(path).unwrap_or(path).to_owned());
        let config = self.config(path.as_deref());
        let open = |file: &PathBuf| file.is_file().then(|| Baseline::open(file).ok()).flatten().map(Arc::new);
        let baseline = config
            .baseline
            .clone()
            .and_then(|file| self.baselines.entry(file).or_insert_with_key(open).clone());
        let comparison = self.comparisons.get(&path).cloned();
        Arc::new(Options { baseline: baseline.zip(path), comparison, ..self.settings.over(&config) })
    }

    pub fn set_comparison(&mut self, path: Option<&Path>, comparison: Option<Arc<Comparison>>) {
        let path = path.map(|path| self.source_of(path).unwrap_or(path).to_owned());
        match comparison {
            Some(comparison) => self.comparisons.insert(path, comparison),
            None => self.comparisons.remove(&path),
        };
    }

    /// Forgets what was found against earlier texts of sources, and says whether there was any.
    pub fn outdate_comparisons(&mut self) -> bool {
        self.comparisons.extract_if(|_, found| found.dependencies.have_changed()).count() > 0
    }

    /// The source that the file at `path` is the MIR of, if we have compiled it.
    pub fn source_of(&self, path: &Path) -> Option<&Path> {
        self.sources.get(path.parent()?).map(PathBuf::as_path)
    }

    /// The files that must be watched besides each `nyllvm.toml`.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.baselines.keys().chain(self.comparisons.values().flat_map(|found| found.dependencies.paths()))
    }

    pub fn depends_on(&self, path: &Path) -> bool {
        Config::is_config_file(path) || self.baselines.contains_key(path)
    }

    /// Whether a search of the workspace should pick this file up.
    pub fn selects(&mut self, path: &Path) -> bool {
        self.config(Some(path)).selects(path)
    }

    pub fn empty_report(&mut self, uri: Uri) -> Report {
        let options = self.options(subject_path(&uri).as_deref());
        Report::empty(uri, options)
    }

    /// Takes in a change to a file that it `depends_on`. One that is no longer watched loses its diagnostic.
    pub fn changed(&mut self, path: &Path, real_path: PathBuf, is_watched: bool, editor: &Editor) {
        let fault = match self.baselines.get_mut(path) {
            Some(baseline) => {
                let opened = path.is_file().then(|| Baseline::open(path)).transpose();
                let fault = opened
                    .as_ref()
                    .err()
                    .map(|error| failure(format!("{error:#}; the whole file is ignored")));
                *baseline = opened.ok().flatten().map(Arc::new);
                fault
            }
            None => {
                self.configs = Configs::default();
                is_watched.then(|| fault_in(path, editor.abilities.encoding)).flatten()
            }
        };
        let shown_as = self.faulty.remove(&real_path);
        let Some(uri) = shown_as.clone().or_else(|| fault.as_ref().and(Uri::from_file_path(path))) else {
            return;
        };
        if let Some(fault) = &fault {
            self.faulty.insert(real_path, uri.clone());
            if shown_as.is_none() && Config::is_config_file(path) {
                let (line, column) = (fault.range.start.line + 1, fault.range.start.character + 1);
                editor.warn(format!("{}:{line}:{column}: {}", path.display(), fault.message));
            }
        }
        editor.publish_diagnostics(uri, fault.into_iter().collect(), None);
    }
}

fn fault_in(path: &Path, encoding: Encoding) -> Option<Diagnostic> {
    let (text, bytes, message) = match read_regular(path) {
        Ok(source) => {
            let (bytes, message) = Config::parse(&source.text, path.parent()?).err()?;
            (Rope::from(source.text), bytes, message)
        }
        Err(error) if path.is_file() => (Rope::new(), 0..0, format!("cannot read this file: {error}")),
        Err(_) => return None,
    };
    let range = Positions::new(&text, encoding).range(Span::new(bytes.start, bytes.end));
    Some(Diagnostic { range, ..failure(format!("{message}; the whole file is ignored")) })
}
