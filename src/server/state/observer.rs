//! The thread that watches the disk. It only tells what it sees.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};

use crate::engine::discover::real_path;
use crate::engine::watch::{Waker, Watcher};

pub enum Order {
    /// Watch the trees under these folders, and no others.
    Roots(BTreeSet<PathBuf>),
    /// Watch these files besides, and no others.
    Files(BTreeSet<PathBuf>),
}

pub struct Sighting {
    pub changes: Vec<Change>,
    /// Whether new roots have brought new files.
    pub is_scan: bool,
    pub warning: Option<String>,
}

/// A file that has appeared, changed or gone, or that has begun or ceased to be watched.
pub struct Change {
    pub path: PathBuf,
    pub real_path: PathBuf,
    /// Whether a search of the roots finds it.
    pub is_listed: bool,
    pub is_watched: bool,
}

pub struct Observer {
    orders: Sender<Order>,
    waker: Waker,
}

impl Observer {
    pub fn start(tell: impl Fn(Sighting) + Send + 'static) -> Self {
        let ((orders, inbox), mut watcher) = (mpsc::channel(), Watcher::new());
        let waker = watcher.waker();
        std::thread::spawn(move || {
            loop {
                let (mut changed, mut is_scan) = (watcher.wait(), false);
                for order in inbox.try_iter() {
                    match order {
                        Order::Roots(roots) => {
                            let found = watcher.set_roots(roots);
                            is_scan |= found.iter().any(|path| watcher.has_file(path));
                            changed.extend(found);
                        }
                        Order::Files(files) => changed.extend(watcher.set_followed(files)),
                    }
                }
                let change = |path: PathBuf| Change {
                    real_path: real_path(&path),
                    is_listed: watcher.has_file(&path),
                    is_watched: watcher.is_watching(&path),
                    path,
                };
                let changes = changed.into_iter().map(change).collect();
                tell(Sighting { changes, is_scan, warning: watcher.take_warning() });
            }
        });
        Self { orders, waker }
    }

    pub fn order(&self, order: Order) {
        if self.orders.send(order).is_ok() {
            self.waker.wake();
        }
    }
}
