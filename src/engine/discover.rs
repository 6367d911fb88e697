//! Finds the MIR files in a folder, and tells them from files that only resemble them.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::compiler::is_source;
use crate::read::{ReadModule, Source, looks_like_mir, read_module};

/// Ignore files are not consulted, because the compiler writes its MIR into ignored folders.
const SKIPPED_FOLDERS: [&str; 3] = [".git", "target", "node_modules"];

pub fn is_skipped_folder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped))
}

/// Whether a file's name allows that it is MIR, or a source of MIR.
pub fn is_candidate(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json" || extension == "mir") || is_source(path)
}

/// What tells a file from all others, by whatever links it is reached. The file need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let real = |start: &Path| {
        let (mut real, rest) = (start.canonicalize().ok()?, path.strip_prefix(start).ok()?);
        real.extend(rest);
        Some(real)
    };
    path.ancestors().find_map(real).unwrap_or_else(|| path.to_owned())
}

/// The candidates under `folder`, sorted. Links to folders are not followed, so a loop does no harm.
pub fn candidates(folder: &Path) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> + use<> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() == 0 || !is_skipped_folder(entry.path()));
    let paths = entries.map(|entry| entry.map(walkdir::DirEntry::into_path));
    paths.filter(|path| path.as_ref().map_or(true, |path| is_candidate(path) && path.is_file()))
}

pub fn read_source(source: &Source) -> ReadModule {
    match &source.fault {
        Some(fault) => ReadModule::failed(fault.clone()),
        None => read_module(&source.text),
    }
}

/// What speaks for a file's being ours, before its content is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Nothing,
    /// Its last version was MIR, and MIR that is caught half written is still MIR.
    WasMir,
    /// It is MIR whatever it holds.
    Named,
}

impl Claim {
    pub fn of(path: &Path) -> Self {
        // What is read for a source is the compiler's answer.
        if path.as_os_str().as_encoded_bytes().ends_with(b".mir.json") || is_source(path) {
            Self::Named
        } else {
            Self::Nothing
        }
    }

    /// Whether a file that was read as `read` is ours.
    fn covers(self, read: &ReadModule) -> bool {
        read.is_mir || self == Self::Named || self == Self::WasMir && read.is_unparsed()
    }

    /// Reads a file's text, unless it is not ours.
    pub fn read(self, text: &str) -> Option<ReadModule> {
        self.is_worth_reading(text).then(|| read_module(text)).filter(|read| self.covers(read))
    }

    /// The same for a file that may be too large, or wrongly encoded.
    pub fn read_source(self, source: &Source) -> Option<ReadModule> {
        match &source.fault {
            Some(_) => self.is_worth_reading(&source.text).then(|| read_source(source)),
            None => self.read(&source.text),
        }
    }

    fn is_worth_reading(self, text: &str) -> bool {
        self > Self::Nothing || looks_like_mir(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(function: &str, count: usize) -> String {
        format!(r#"{{"functions": [{}]}}"#, vec![function; count].join(",\n"))
    }

    #[test]
    fn another_tools_functions_and_blocks_are_not_ours() {
        for function in [r#"{"name": "f", "blocks": 12}"#, r#"{"blocks": [{"id": 1, "hits": 3}]}"#] {
            for count in [1, 1000] {
                assert!(Claim::Nothing.read(&report(function, count)).is_none());
                assert!(Claim::WasMir.read(&report(function, count)).is_none());
            }
        }
        assert!(Claim::Nothing.read(&report(r#"{"blocks": [{"instructions": 5}]}"#, 1000)).is_some());
    }

    #[test]
    fn a_large_one_that_is_named_gets_one_error() {
        let read = Claim::Named.read(&report(r#"{"name": "f", "blocks": 12}"#, 1000)).unwrap();
        assert_eq!((read.functions.len(), read.faults.len()), (0, 1));
        assert!(read.faults[0].message.starts_with("this is not MIR"));
    }
}
