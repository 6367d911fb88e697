//! The `.hako` files that are open, as they are being typed. All of this works without the compiler.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ropey::Rope;
use tokio::task::AbortHandle;
use tower_lsp::ls_types::Uri;

use super::board::Posting;
use crate::engine::discover::real_path;
use crate::engine::{Setup, SourceUnit};
use crate::imports::Loader;
use crate::server::abilities::Abilities;
use crate::server::diagnostics::Converter;
use crate::server::editor::Editor;
use crate::server::source_files::SourceFiles;
use crate::server::threads::ANSWERS;

pub struct Typing {
    by_path: BTreeMap<PathBuf, Open>,
    loader: Arc<Loader>,
    hand_in: Arc<dyn Fn(Arc<Typed>, Posting) + Send + Sync>,
}

struct Open {
    latest: Arc<Typed>,
    job: AbortHandle,
    /// The last version that was read. Its files are watched, and need no new parse.
    read: Option<Arc<SourceFiles>>,
}

/// One version of a source's buffer.
pub struct Typed {
    pub uri: Uri,
    pub path: PathBuf,
    pub text: Rope,
    setup: Setup,
    loader: Arc<Loader>,
    files: OnceLock<Option<Arc<SourceFiles>>>,
}

impl Typing {
    /// `hand_in` gets the faults of each version, which are to be shown if it is still the latest.
    pub fn new(loader: Arc<Loader>, hand_in: impl Fn(Arc<Typed>, Posting) + Send + Sync + 'static) -> Self {
        Self { by_path: BTreeMap::new(), loader, hand_in: Arc::new(hand_in) }
    }

    pub fn get(&self, path: &Path) -> Option<&Arc<Typed>> {
        self.by_path.get(path).map(|open| &open.latest)
    }

    /// The files to watch.
    pub fn dependencies(&self) -> impl Iterator<Item = &PathBuf> {
        self.by_path.values().flat_map(|open| &open.read).flat_map(|files| files.unit.dependencies.paths())
    }

    pub fn set(&mut self, uri: Uri, path: PathBuf, text: Rope, setup: Setup, editor: &Editor) {
        let read = self.close(&path);
        let loader = Arc::clone(&self.loader);
        let latest = Arc::new(Typed { uri, path: path.clone(), text, setup, loader, files: OnceLock::new() });
        let (typed, hand_in, abilities) = (Arc::clone(&latest), Arc::clone(&self.hand_in), editor.abilities);
        let check = ANSWERS.run(move |_| hand_in(Arc::clone(&typed), typed.faults(abilities)));
        self.by_path.insert(path, Open { latest, job: editor.runtime.spawn(check).abort_handle(), read });
    }

    pub fn close(&mut self, path: &Path) -> Option<Arc<SourceFiles>> {
        let Open { job, read, .. } = self.by_path.remove(path)?;
        job.abort();
        read
    }

    /// Takes in that a version has been read, and says whether it is the latest.
    pub fn take_in(&mut self, typed: &Arc<Typed>) -> bool {
        let open = self.by_path.get_mut(&typed.path).filter(|open| Arc::ptr_eq(&open.latest, typed));
        open.map(|open| open.read = typed.files.get().cloned().flatten()).is_some()
    }

    /// Reads again each buffer whose imports may now lead elsewhere.
    pub fn refresh(&mut self, setup_for: impl Fn(&Path) -> Setup, editor: &Editor) {
        for typed in Vec::from_iter(self.by_path.values().map(|open| Arc::clone(&open.latest))) {
            let (setup, files) = (setup_for(&typed.path), typed.files.get().and_then(Option::as_ref));
            if setup != typed.setup || files.is_some_and(|files| files.unit.dependencies.have_changed()) {
                self.set(typed.uri.clone(), typed.path.clone(), typed.text.clone(), setup, editor);
            }
        }
    }
}

impl Typed {
    /// The buffer with the saved files that it imports. They are read on first use.
    pub fn files(&self) -> Option<&Arc<SourceFiles>> {
        let load = || {
            let texts = [(real_path(&self.path), self.text.to_string())];
            let unit = SourceUnit::with_texts(&self.path, &self.setup, &self.loader, &texts).ok()?;
            Some(SourceFiles::new(unit, &self.uri))
        };
        self.files.get_or_init(load).as_ref()
    }

    fn faults(&self, abilities: Abilities) -> Posting {
        let mut diagnostics = Vec::new();
        if let Some(files) = self.files() {
            let own = files.unit.program.faults.iter().filter(|fault| fault.file == Some(files.main()));
            let converter = Converter::new(&self.uri, &self.text, abilities).with(Some(files));
            diagnostics.extend(
                converter.convert_all(own.cloned().collect(), Vec::new()).into_iter().map(|(_, it)| it),
            );
        }
        Posting { uri: self.uri.clone(), text: self.text.clone(), diagnostics, is_accepted: false }
    }
}
