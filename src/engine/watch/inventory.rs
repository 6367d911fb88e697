//! The folders and files under the roots, as they were when last seen.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::events::{Notifier, Purpose};
use crate::engine::config::Config;
use crate::engine::discover;
use crate::engine::stamp::Stamp;

/// Files that have appeared, changed or gone.
pub type Changed = BTreeSet<PathBuf>;

#[derive(Default)]
pub struct Inventory {
    roots: BTreeSet<PathBuf>,
    found: Found,
}

#[derive(Default)]
struct Found {
    /// Whether each folder has a watch.
    folders: BTreeMap<PathBuf, bool>,
    files: BTreeMap<PathBuf, Stamp>,
    /// Links that are named as our files are, whether or not they lead to one now.
    links: BTreeMap<PathBuf, ()>,
}

impl Inventory {
    pub fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.roots.iter()
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.found.files.keys()
    }

    pub fn has_file(&self, path: &Path) -> bool {
        self.found.files.contains_key(path)
    }

    pub fn set_roots(&mut self, roots: BTreeSet<PathBuf>, notifier: &mut Notifier) -> Changed {
        let differing: Vec<_> = self.roots.symmetric_difference(&roots).cloned().collect();
        self.roots = roots;
        differing.iter().flat_map(|root| self.examine(root, notifier)).collect()
    }

    /// Examines what no event will tell of: folders without a watch, missing roots, and the targets of links.
    pub fn examine_unwatched(&mut self, notifier: &mut Notifier) -> Changed {
        let folders = &self.found.folders;
        let is_unwatched = |folder: &Path| folders.get(folder) == Some(&false);
        let topmost = folders
            .iter()
            .filter(|&(folder, &is_watched)| !is_watched && !folder.parent().is_some_and(is_unwatched));
        let missing = self.roots.iter().filter(|root| !folders.contains_key(*root));
        let folders = topmost.map(|(folder, _)| folder).chain(missing);
        let paths: Vec<_> = folders.chain(self.found.links.keys()).cloned().collect();
        paths.iter().flat_map(|path| self.examine(path, notifier)).collect()
    }

    /// Brings what is known of `path`, and of everything under it, up to date.
    pub fn examine(&mut self, path: &Path, notifier: &mut Notifier) -> Changed {
        let now = self.walk(path, notifier);
        for (folder, _) in take_under(&mut self.found.folders, path) {
            if !now.folders.contains_key(&folder) {
                notifier.unwatch(&folder, Purpose::Tree);
            }
        }
        let before = take_under(&mut self.found.files, path);
        let all = before.keys().chain(now.files.keys());
        let changed = all.filter(|file| before.get(*file) != now.files.get(*file)).cloned().collect();
        self.found.folders.extend(now.folders);
        self.found.files.extend(now.files);
        take_under(&mut self.found.links, path);
        self.found.links.extend(now.links);
        changed
    }

    /// Links to folders are not followed, so a loop does no harm. What cannot be read is passed over.
    fn walk(&self, start: &Path, notifier: &mut Notifier) -> Found {
        let mut pending: Vec<_> = self.roots.iter().filter(|root| root.starts_with(start)).cloned().collect();
        let mut found = Found::default();
        let mut meet = |path: PathBuf, kind: fs::FileType, pending: &mut Vec<PathBuf>| {
            if kind.is_dir() {
                pending.extend(Some(path).filter(|folder| !discover::is_skipped_folder(folder)));
            } else if discover::is_candidate(&path) || Config::is_config_file(&path) {
                if kind.is_symlink() {
                    found.links.insert(path.clone(), ());
                }
                found.files.extend(Stamp::of(&path).map(|stamp| (path, stamp)));
            }
        };
        if let Some(metadata) = self.is_under_root(start).then(|| fs::symlink_metadata(start).ok()).flatten()
        {
            meet(start.to_owned(), metadata.file_type(), &mut pending);
        }
        while let Some(folder) = pending.pop() {
            if found.folders.contains_key(&folder) || !folder.is_dir() {
                continue;
            }
            // The watch comes first, so that a file made meanwhile is either listed or told of.
            found.folders.insert(folder.clone(), notifier.watch(&folder, Purpose::Tree));
            for entry in fs::read_dir(&folder).into_iter().flatten().map_while(Result::ok) {
                if let Ok(kind) = entry.file_type() {
                    meet(entry.path(), kind, &mut pending);
                }
            }
        }
        found
    }

    fn is_under_root(&self, path: &Path) -> bool {
        let mut folders = path.ancestors().skip(1);
        let end = folders.find(|folder| self.roots.contains(*folder) || discover::is_skipped_folder(folder));
        end.is_some_and(|folder| self.roots.contains(folder))
    }
}

/// Paths sort by component, so everything under a folder follows it directly.
fn take_under<T>(map: &mut BTreeMap<PathBuf, T>, path: &Path) -> BTreeMap<PathBuf, T> {
    let from = map.range::<Path, _>((Bound::Included(path), Bound::Unbounded)).map(|(key, _)| key);
    let keys: Vec<_> = from.take_while(|key| key.starts_with(path)).cloned().collect();
    keys.iter().filter_map(|key| map.remove_entry(key)).collect()
}
