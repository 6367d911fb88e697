use std::fs;

use notify::{RecursiveMode, WatcherKind};
use tempfile::TempDir;

use super::*;

/// A system that has run out of watches.
struct Exhausted;

impl notify::Watcher for Exhausted {
    fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Self> {
        Ok(Self)
    }

    fn watch(&mut self, _: &Path, _: RecursiveMode) -> notify::Result<()> {
        Err(notify::Error::new(notify::ErrorKind::MaxFilesWatch))
    }

    fn unwatch(&mut self, _: &Path) -> notify::Result<()> {
        Err(notify::Error::watch_not_found())
    }

    fn kind() -> WatcherKind {
        WatcherKind::NullWatcher
    }
}

#[track_caller]
fn expect_change(watcher: &mut Watcher, file: &Path) {
    let (waker, patience) = (watcher.waker(), Duration::from_secs(120));
    std::thread::spawn(move || {
        std::thread::sleep(patience);
        waker.wake();
    });
    assert_eq!(watcher.wait(), Changed::from([file.to_owned()]));
}

#[test]
fn without_watches_it_warns_once_and_polls() {
    let root = TempDir::new().unwrap();
    let mut watcher = Watcher { notifier: Notifier::on(Ok(Box::new(Exhausted))), ..Watcher::new() };
    assert_eq!(watcher.set_roots([root.path().to_owned()].into()), Changed::new());
    assert!(watcher.take_warning().unwrap().contains("max_user_watches"));

    let file = root.path().join("new/a.json");
    fs::create_dir(root.path().join("new")).unwrap();
    fs::write(&file, "1").unwrap();
    expect_change(&mut watcher, &file);
    fs::write(&file, "12").unwrap();
    expect_change(&mut watcher, &file);
    fs::remove_dir_all(root.path().join("new")).unwrap();
    expect_change(&mut watcher, &file);
    assert_eq!(watcher.take_warning(), None);
}

#[test]
fn after_lost_events_it_looks_at_everything() {
    let root = TempDir::new().unwrap();
    let deaf = Notifier::on(Ok(Box::new(notify::NullWatcher)));
    let mut watcher = Watcher { notifier: deaf, ..Watcher::new() };
    fs::write(root.path().join("same.json"), "1").unwrap();
    watcher.set_roots([root.path().to_owned()].into());
    fs::write(root.path().join("a.json"), "1").unwrap();
    watcher.waker.0.send(Signal::Overflow).unwrap();
    expect_change(&mut watcher, &root.path().join("a.json"));
}

#[test]
fn a_root_may_be_removed_and_made_again() {
    let parent = TempDir::new().unwrap();
    let (root, file) = (parent.path().join("out"), parent.path().join("out/a.json"));
    let make = || fs::create_dir(&root).and_then(|()| fs::write(&file, "1")).unwrap();
    make();
    let mut watcher = Watcher::new();
    assert_eq!(watcher.set_roots([root.clone()].into()), Changed::from([file.clone()]));
    fs::remove_dir_all(&root).unwrap();
    expect_change(&mut watcher, &file);
    make();
    expect_change(&mut watcher, &file);
    assert!(watcher.has_file(&file));
}
