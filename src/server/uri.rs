//! URIs as files, and back.

use std::path::{Path, PathBuf};

use tower_lsp::ls_types::Uri;

use crate::compiler::is_source;

/// The file that a URI names, if it names one.
pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().as_str().eq_ignore_ascii_case("file");
    is_file.then(|| uri.to_file_path()).flatten().map(Into::into)
}

/// The `.hako` file that a URI names, if it names one.
pub fn source_path(uri: &Uri) -> Option<PathBuf> {
    file_path(uri).filter(|path| is_source(path))
}

/// The last part of the path, which is what messages call a document.
pub fn file_name(uri: &Uri) -> String {
    let path = uri.path().decode().to_string_lossy().into_owned();
    Path::new(&path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's name without its extensions: `a` for `a.mir.json`.
pub fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".mir").unwrap_or(&stem).to_owned()
}
