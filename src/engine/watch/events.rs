//! The system's file events, reduced to a path and the time to look at it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind};
use notify::{Event, EventKind, RecursiveMode};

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

pub struct Notifier {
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
        Self { system, is_exhausted: false, has_warned: false }
    }

    /// Says whether events will come for what is directly in `folder`.
    pub fn watch(&mut self, folder: &Path) -> bool {
        let outcome = self.system.as_mut().map(|system| system.watch(folder, RecursiveMode::NonRecursive));
        self.is_exhausted |=
            matches!(outcome, Err(_) | Ok(Err(notify::Error { kind: notify::ErrorKind::MaxFilesWatch, .. })));
        matches!(outcome, Ok(Ok(())))
    }

    pub fn unwatch(&mut self, folder: &Path) {
        if let Ok(system) = &mut self.system {
            // The watch of a folder that has gone is gone too.
            let _ = system.unwatch(folder);
        }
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
        _ => AFTER_WRITING,
    };
    event.paths.into_iter().map(|path| Signal::Touched(path, Instant::now() + delay)).collect()
}
