//! The destinations that are not files.

use std::fs;
use std::path::Path;

/// Whether `path` stands for standard output. If that is a file, opening it again would lose what it holds.
pub fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

/// Whether `path` is a device, a pipe or a socket.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}
