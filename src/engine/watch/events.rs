//! The system's file events, reduced to a path and the time to look at it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind};
use notify::{Event, EventKind, RecursiveMode};
use rustc_hash::FxHashMap;

use crate::engine::discover::real_path;

/// Long enough to see the steps of one save, such as a rename and then a write, as one change.
const AFTER_WRITING: Duration = Duration::from_millis(15);
/// A file that its writer still has open is looked at only once it has been quiet for this long.
const WHILE_WRITING: Duration = Duration::from_millis(400);

pub enum Signal {
    Touched(PathBuf, Instant),
    /// Events were lost.
    Overflow,
    Wake,
}

/// Why a folder is watched. It may be for both reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purpose {
    Tree,
    SingleFiles,
}

/// The system has one watch for a folder however it is reached, so it is given only real paths.
pub struct Notifier {
    real_paths: FxHashMap<(PathBuf, Purpose), PathBuf>,
    names: FxHashMap<PathBuf, BTreeSet<(PathBuf, Purpose)>>,
    system: notify::Result<Box<dyn notify::Watcher + Send>>,
    is_exhausted: bool,
    has_warned: bool,
}

impl Notifier {
    pub fn new(signals: Sender<Signal>) -> Self {
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Nobody is left to tell once the receiver has gone.
            let _ = signals_of(event).into_iter().try_for_each(|signal| signals.send(signal));
        });
        Self::on(system.map(|system| Box::new(system) as _))
    }

    pub fn on(system: notify::Result<Box<dyn notify::Watcher + Send>>) -> Self {
        let (real_paths, names) = Default::default();
        Self { real_paths, names, system, is_exhausted: false, has_warned: false }
    }

    /// Says whether events will come for what is directly in `folder`.
    pub fn watch(&mut self, folder: &Path, purpose: Purpose) -> bool {
        let (name, real) = ((folder.to_owned(), purpose), real_path(folder));
        if self.real_paths.get(&name).is_some_and(|old| *old != real) {
            self.unwatch(folder, purpose);
        }
        let outcome = self.system.as_mut().map(|system| system.watch(&real, RecursiveMode::NonRecursive));
        self.names.entry(real.clone()).or_default().insert(name.clone());
        self.real_paths.insert(name, real);
        self.is_exhausted |=
            matches!(outcome, Err(_) | Ok(Err(notify::Error { kind: notify::ErrorKind::MaxFilesWatch, .. })));
        matches!(outcome, Ok(Ok(())))
    }

    pub fn unwatch(&mut self, folder: &Path, purpose: Purpose) {
        let name = (folder.to_owned(), purpose);
        let Some(real) = self.real_paths.remove(&name) else { return };
        let names = self.names.entry(real.clone()).or_default();
        names.remove(&name);
        if names.is_empty() {
            self.names.remove(&real);
            if let Ok(system) = &mut self.system {
                // The watch of a folder that has gone is gone too.
                let _ = system.unwatch(&real);
            }
        }
    }

    /// The paths by which we know what an event names.
    pub fn names_of(&self, real: &Path) -> BTreeSet<PathBuf> {
        let names = |folder: &Path| self.names.get(folder).into_iter().flatten().map(|(name, _)| name);
        let mut found: BTreeSet<_> = names(real).cloned().collect();
        if let Some((folder, file)) = real.parent().zip(real.file_name()) {
            found.extend(names(folder).map(|folder| folder.join(file)));
        }
        found
    }

    pub fn take_warning(&mut self) -> Option<String> {
        (self.is_exhausted && !std::mem::replace(&mut self.has_warned, true)).then(|| {
            "the system has no file watches left, so some changes are noticed a second late; \
             raise fs.inotify.max_user_watches and fs.inotify.max_user_instances"
                .to_owned()
        })
    }
}

fn signals_of(event: notify::Result<Event>) -> Vec<Signal> {
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else { return vec![Signal::Overflow] };
    let delay = match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => AFTER_WRITING,
        EventKind::Access(_) => return Vec::new(),
        EventKind::Create(CreateKind::File) | EventKind::Modify(ModifyKind::Data(_)) => WHILE_WRITING,
        EventKind::Create(_)
        | EventKind::Modify(_)
        | EventKind::Remove(_)
        | EventKind::Any
        | EventKind::Other => AFTER_WRITING,
    };
    event.paths.into_iter().map(|path| Signal::Touched(path, Instant::now() + delay)).collect()
}
