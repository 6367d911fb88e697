//! Finds the MIR files in a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::read::{ReadModule, Source, looks_like_mir, read_module};

/// Ignore files are not consulted, because the compiler writes its MIR into ignored folders.
const SKIPPED_FOLDERS: [&str; 3] = [".git", "target", "node_modules"];

pub fn is_skipped_folder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped))
}

pub fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

/// Whether a file is MIR by its name alone.
pub fn is_named_as_mir(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".mir.json")
}

/// The JSON files under `folder`, sorted. Links to folders are not followed, so a loop does no harm.
pub fn json_files(folder: &Path) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> + use<> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() == 0 || !is_skipped_folder(entry.path()));
    let paths = entries.map(|entry| entry.map(walkdir::DirEntry::into_path));
    paths.filter(|path| path.as_ref().map_or(true, |path| is_json(path) && path.is_file()))
}

pub fn read_source(source: &Source) -> ReadModule {
    match &source.fault {
        Some(fault) => ReadModule::failed(fault.clone()),
        None => read_module(&source.text),
    }
}

/// Reads a file that nobody has named as MIR, unless it is some other JSON.
pub fn read_if_mir(path: &Path, source: &Source) -> Option<ReadModule> {
    if is_named_as_mir(path) {
        return Some(read_source(source));
    }
    looks_like_mir(&source.text)
        .then(|| read_source(source))
        .filter(|module| module.is_mir || source.fault.is_some())
}
