//! Tells when files that may be MIR, or `nyllvm.toml`, appear, change or go.
//!
//! Each folder has a watch of its own, so that skipped folders and links cost none. Whatever cannot
//! be watched is polled.

mod events;
mod inventory;
#[cfg(test)]
mod tests;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use events::{Notifier, Purpose, Signal};
pub use inventory::Changed;
use inventory::Inventory;

use super::config::Config;
use super::discover::real_path;
use super::stamp::Stamp;

const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub struct Watcher {
    notifier: Notifier,
    inventory: Inventory,
    followed: BTreeSet<PathBuf>,
    single_folders: BTreeSet<PathBuf>,
    /// Files that are watched one by one, whether or not they exist.
    singles: BTreeMap<PathBuf, Option<Stamp>>,
    /// Paths that have had events, and when to look at each.
    due: BTreeMap<PathBuf, Instant>,
    next_poll: Instant,
    signals: Receiver<Signal>,
    waker: Waker,
}

/// Makes `Watcher::wait` return.
#[derive(Clone)]
pub struct Waker(Sender<Signal>);

impl Waker {
    pub fn wake(&self) {
        // A watcher that is gone needs no waking.
        let _ = self.0.send(Signal::Wake);
    }
}

impl Watcher {
    pub fn new() -> Self {
        let (sender, signals) = mpsc::channel();
        Self {
            notifier: Notifier::new(sender.clone()),
            inventory: Inventory::default(),
            followed: BTreeSet::new(),
            single_folders: BTreeSet::new(),
            singles: BTreeMap::new(),
            due: BTreeMap::new(),
            next_poll: Instant::now() + POLL_INTERVAL,
            signals,
            waker: Waker(sender),
        }
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Watches the trees under these absolute paths, and no others. Gives the files that this adds or drops.
    pub fn set_roots(&mut self, roots: BTreeSet<PathBuf>) -> Changed {
        let changed = self.inventory.set_roots(roots, &mut self.notifier);
        &changed | &self.list_singles()
    }

    /// Watches the files at these absolute paths too, whatever their names. Gives the files that this adds or drops.
    pub fn set_followed(&mut self, files: BTreeSet<PathBuf>) -> Changed {
        self.followed = files;
        self.list_singles()
    }

    /// The singles are the followed files, their targets, and each place where a `nyllvm.toml` would apply.
    fn list_singles(&mut self) -> Changed {
        let files: BTreeSet<_> =
            self.followed.iter().flat_map(|file| [file.clone(), real_path(file)]).collect();
        let folders: BTreeSet<_> = files.iter().filter_map(|file| Some(file.parent()?.to_owned())).collect();
        for folder in self.single_folders.difference(&folders) {
            self.notifier.unwatch(folder, Purpose::SingleFiles);
        }
        for folder in &folders {
            self.notifier.watch(folder, Purpose::SingleFiles);
        }
        self.single_folders = folders;

        let above = files.iter().chain(self.inventory.roots()).flat_map(|path| path.ancestors().skip(1));
        let wanted = &above.map(|folder| folder.join(Config::FILE_NAME)).collect::<BTreeSet<_>>() | &files;
        let dropped = self.singles.extract_if(.., |file, _| !wanted.contains(file));
        let mut changed: Changed = dropped.filter_map(|(file, stamp)| stamp.and(Some(file))).collect();
        for file in wanted {
            if let Entry::Vacant(entry) = self.singles.entry(file.clone())
                && entry.insert(Stamp::of(&file)).is_some()
            {
                changed.insert(file);
            }
        }
        changed
    }

    /// Whether a change to this file would be noticed.
    pub fn is_watching(&self, path: &Path) -> bool {
        self.has_file(path) || self.singles.contains_key(path)
    }

    /// The files under the roots.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.inventory.files()
    }

    pub fn has_file(&self, path: &Path) -> bool {
        self.inventory.has_file(path)
    }

    /// Says, once, that the system has no watches left.
    pub fn take_warning(&mut self) -> Option<String> {
        self.notifier.take_warning()
    }

    /// Waits until something has changed, or until it is woken.
    pub fn wait(&mut self) -> Changed {
        loop {
            let deadline = self.due.values().copied().fold(self.next_poll, Instant::min);
            let signal = self.signals.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let (changed, is_woken) = self.advance(signal.ok());
            if is_woken || !changed.is_empty() {
                return changed;
            }
        }
    }

    fn advance(&mut self, first: Option<Signal>) -> (Changed, bool) {
        let mut is_woken = false;
        for signal in first.into_iter().chain(self.signals.try_iter()) {
            match signal {
                Signal::Wake => is_woken = true,
                Signal::Touched(real, due) => {
                    self.due.extend(self.notifier.names_of(&real).into_iter().map(|path| (path, due)))
                }
                Signal::Overflow => {
                    self.due.extend(self.inventory.roots().map(|root| (root.clone(), Instant::now())))
                }
            }
        }
        let (mut changed, now) = (Changed::new(), Instant::now());
        for (path, _) in self.due.extract_if(.., |_, due| *due <= now) {
            changed.extend(self.inventory.examine(&path, &mut self.notifier));
            // Two writes within one tick of the clock leave the same stamp, so an event counts by itself.
            let single = self.singles.get_mut(&path).map(|stamp| *stamp = Stamp::of(&path));
            if single.is_some() || self.inventory.has_file(&path) {
                changed.insert(path);
            }
        }
        if self.next_poll <= now {
            changed.extend(self.poll());
            // Polling a huge tree must not take more than a tenth of a core.
            self.next_poll = Instant::now() + POLL_INTERVAL.max(now.elapsed() * 10);
        }
        // A link may lead elsewhere now, and a folder that was made again has lost its watch.
        if !changed.is_disjoint(&self.followed) {
            changed.extend(self.list_singles());
        }
        // A file that is still being written will be due again.
        changed.retain(|path| !self.due.contains_key(path) || !path.exists());
        (changed, is_woken)
    }

    fn poll(&mut self) -> Changed {
        let mut changed = self.inventory.examine_unwatched(&mut self.notifier);
        for (file, stamp) in &mut self.singles {
            if std::mem::replace(stamp, Stamp::of(file)) != *stamp {
                changed.insert(file.clone());
            }
        }
        changed
    }
}
