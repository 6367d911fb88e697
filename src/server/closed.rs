//! The diagnostics of one file that is not open.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Instant;

use ropey::Rope;
use tower_lsp::ls_types::Uri;

use super::abilities::Abilities;
use super::diagnostics::{self, Converter};
use super::positions::Positions;
use super::publish::Report;
use super::settings::Options;
use crate::engine::DiskFile;
use crate::engine::discover::Claim;
use crate::read::Source;

#[derive(Default)]
pub struct ClosedFile {
    /// The URI under which the client has diagnostics for the file, if it has.
    pub shown_as: Option<Uri>,
    disk: DiskFile,
}

impl ClosedFile {
    /// What to tell the client now. Without `options` the file is not, or no longer, ours to check.
    pub fn refresh(
        &mut self,
        path: &Path,
        options: Option<&Options>,
        abilities: &Abilities,
    ) -> Option<Report> {
        let shown_as = self.shown_as.take();
        let uri = shown_as.clone().or_else(|| Uri::from_file_path(path))?;
        let report = options.and_then(|options| {
            let check = AssertUnwindSafe(|| self.check(path, &uri, options, abilities));
            let bug = || {
                "this file could not be checked, which is a bug in nyllvm-lsp; please report it".to_owned()
            };
            catch_unwind(check).unwrap_or_else(|_| Some(failure(&uri, bug())))
        });
        self.shown_as = report.is_some().then_some(uri);
        report.or_else(|| shown_as.map(Report::empty))
    }

    fn check(&mut self, path: &Path, uri: &Uri, options: &Options, abilities: &Abilities) -> Option<Report> {
        let started = Instant::now();
        let source = match Source::open(path) {
            Ok(source) => source,
            Err(error) if error.kind() == ErrorKind::NotFound || self.disk.claim(path) == Claim::Nothing => {
                return None;
            }
            Err(error) => return Some(failure(uri, format!("cannot read this file: {error}"))),
        };
        let read = self.disk.read_if_mir(path, &source)?;
        let (module, recompiled) = self.disk.check(read, options.mode);
        let (diagnostics, functions) = (module.diagnostics(), module.functions.len());
        let text = if diagnostics.is_empty() { Rope::new() } else { Rope::from_str(&source.text) };
        let converter = Converter { uri, positions: Positions::new(&text, abilities.encoding), abilities };
        let diagnostics = converter.convert_all(diagnostics, &options.levels);
        Some(Report {
            diagnostics,
            functions,
            recompiled,
            mode: options.mode,
            started,
            ..Report::empty(uri.clone())
        })
    }
}

fn failure(uri: &Uri, message: String) -> Report {
    Report { diagnostics: vec![diagnostics::failure(message)], ..Report::empty(uri.clone()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unreadable_file_is_reported_if_it_is_named_as_mir() {
        let root = tempfile::TempDir::new().unwrap();
        let refresh = |name| {
            // Permissions would not stop root, but nobody can read a folder as a file.
            std::fs::create_dir(root.path().join(name)).unwrap();
            ClosedFile::default().refresh(
                &root.path().join(name),
                Some(&Options::default()),
                &Abilities::default(),
            )
        };
        assert!(refresh("a.mir.json").unwrap().diagnostics[0].message.starts_with("cannot read this file: "));
        assert!(refresh("other.json").is_none());
    }
}
