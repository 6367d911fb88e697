//! The unified diff that `--diff` prints, in a form that `patch` and `git apply` take.

use std::fmt::Write as _;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use similar::TextDiff;

/// After this long a diff is still right, but may not be the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn unified(path: &Path, old: &str, new: &str) -> String {
    // To those tools a carriage return ends no line.
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let mut patch = format!("--- {0}\n+++ {0}\n", quoted(&from_here(path)));
    for hunk in diff.unified_diff().iter_hunks() {
        let _ = writeln!(patch, "{}", hunk.header());
        for change in hunk.iter_changes() {
            let ending = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            let _ = write!(patch, "{}{}{ending}", change.tag(), change.value());
        }
    }
    patch
}

/// Git refuses a path that is absolute, or has a `.` in it.
fn from_here(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).components().filter(|&part| part != Component::CurDir).collect()
}

/// A name that could be misread is written as a C string, as Git does.
fn quoted(path: &Path) -> String {
    let is_plain = |name: &&str| !name.contains(|c: char| c.is_control() || matches!(c, ' ' | '"' | '\\'));
    if let Some(name) = path.to_str().filter(is_plain) {
        return name.to_owned();
    }
    let escaped = path.as_os_str().as_bytes().iter().map(|&byte| match byte {
        b'"' | b'\\' | b'\n' | b'\t' => byte.escape_ascii().to_string(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
