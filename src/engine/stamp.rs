//! What the system tells of a file's last change.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

/// No file system keeps coarser times.
const TICK_SECONDS: i64 = 2;

/// Differs after a file has been written or replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    /// Only a regular file has one: reading a pipe or a device might never end.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self {
            inode: metadata.ino(),
            size: metadata.len(),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        })
    }

    /// Two writes within one tick of the clock may leave the same stamp. This one's tick was over by `then`.
    pub fn was_settled(self, then: SystemTime) -> bool {
        then.duration_since(UNIX_EPOCH)
            .is_ok_and(|then| then.as_secs() as i64 > self.changed.0 + TICK_SECONDS)
    }
}
