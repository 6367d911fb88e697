//! URIs as files, and back.

use std::path::{Path, PathBuf};

use tower_lsp::ls_types::Uri;

use crate::compiler::is_source;

/// That of a source's MIR, with a client that shows it as a view.
const MIR_SCHEME: &str = "nyllvm-compiled";

/// The file that a URI names, if it names one.
pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().as_str().eq_ignore_ascii_case("file");
    is_file.then(|| uri.to_file_path()).flatten().map(Into::into)
}

/// The `.hako` file that a URI names, if it names one.
pub fn source_path(uri: &Uri) -> Option<PathBuf> {
    file_path(uri).filter(|path| is_source(path))
}

/// One address for the MIR of a source, whether that is JSON or a dump.
pub fn view_of_mir(source: &Uri) -> Option<Uri> {
    format!("{MIR_SCHEME}:{}.mir", source.path()).parse().ok()
}

/// The source that a URI names, or whose MIR it names as a view.
pub fn source_behind(uri: &Uri) -> Option<Uri> {
    if uri.scheme().as_str() != MIR_SCHEME {
        return source_path(uri).map(|_| uri.clone());
    }
    let source = format!("file://{}", uri.path().as_str().strip_suffix(".mir")?).parse().ok();
    source.filter(|source| source_path(source).is_some())
}

/// The file whose settings apply to a document.
pub fn subject_path(uri: &Uri) -> Option<PathBuf> {
    file_path(source_behind(uri).as_ref().unwrap_or(uri))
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
