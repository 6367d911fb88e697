//! Tells when JSON files, or `nyllvm.toml`, appear, change or go.
//!
//! Each folder has a watch of its own, so that skipped folders and links cost none. Whatever cannot
//! be watched is polled.

mod events;
mod inventory;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use events::{Notifier, Signal};
use inventory::{Inventory, Stamp};

use super::Config;

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Files that have appeared, changed or gone.
pub type Changed = BTreeSet<PathBuf>;

pub struct Watcher {
    notifier: Notifier,
    inventory: Inventory,
    /// Files that are followed one by one, whether or not they exist.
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
        for root in &roots {
            self.follow_config_of(root);
        }
        self.inventory.set_roots(roots, &mut self.notifier)
    }

    /// Watches one file, at an absolute path, whatever its name.
    pub fn follow(&mut self, file: &Path) {
        if let Some(folder) = file.parent() {
            self.notifier.watch(folder);
        }
        self.singles.insert(file.to_owned(), Stamp::of(file));
        self.follow_config_of(file);
    }

    /// Polls each place above `path` where a `nyllvm.toml` would apply to it. Says whether any is new.
    pub fn follow_config_of(&mut self, path: &Path) -> bool {
        let before = self.singles.len();
        for folder in path.ancestors().skip(1) {
            self.singles.entry(folder.join(Config::FILE_NAME)).or_insert_with_key(|file| Stamp::of(file));
        }
        self.singles.len() > before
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

    /// What has changed so far.
    pub fn look(&mut self) -> Changed {
        self.advance(None).0
    }

    fn advance(&mut self, first: Option<Signal>) -> (Changed, bool) {
        let mut is_woken = false;
        for signal in first.into_iter().chain(self.signals.try_iter()) {
            match signal {
                Signal::Wake => is_woken = true,
                Signal::Touched(path, due) => drop(self.due.insert(path, due)),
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
