//! One look at a file on disk, made on a background thread.

use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use tower_lsp::ls_types::{Range, Uri};

use crate::engine::DiskFile;
use crate::engine::discover::Claim;
use crate::mir::Name;
use crate::read::Source;
use crate::server::abilities::Abilities;
use crate::server::diagnostics::Converter;
use crate::server::report::Report;
use crate::server::settings::Options;

/// Under which of its names a file is checked, and how.
#[derive(Clone, PartialEq)]
pub struct Plan {
    pub path: PathBuf,
    pub uri: Uri,
    pub options: Arc<Options>,
}

/// Where the name of each function is.
pub type FunctionPlaces = Arc<[(Name, Range)]>;

pub struct Visit {
    pub real_path: PathBuf,
    /// Without one the file is only read, to be compared with its buffer.
    pub plan: Option<Plan>,
    pub disk: DiskFile,
    pub found: Found,
}

#[derive(Default)]
pub struct Found {
    /// Nothing if the file has gone, or is not MIR.
    pub report: Option<Report>,
    /// Nothing if the file was caught half written.
    pub text: Option<Rope>,
    pub functions: FunctionPlaces,
}

impl Visit {
    pub fn make(&mut self, abilities: Abilities) {
        let Some(plan) = &self.plan else {
            self.found.text = read_regular(&self.real_path).ok().map(|source| source.text.into());
            return;
        };
        let report = || Report::empty(plan.uri.clone(), Arc::clone(&plan.options));
        let failure = |message| Found { report: Some(report().of_failure(message)), ..Found::default() };
        let outcome = catch_unwind(AssertUnwindSafe(|| check(plan, &mut self.disk, report(), abilities)));
        self.found = match outcome {
            Ok(Ok(found)) => found,
            Ok(Err(error)) if error.kind() == ErrorKind::NotFound => Found::default(),
            Ok(Err(_)) if self.disk.claim(&plan.path) == Claim::Nothing => Found::default(),
            Ok(Err(error)) => failure(format!("cannot read this file: {error}")),
            Err(_) => failure(
                "this file could not be checked, which is a bug in nyllvm-lsp; please report it".into(),
            ),
        };
    }
}

fn check(plan: &Plan, disk: &mut DiskFile, report: Report, abilities: Abilities) -> io::Result<Found> {
    let source = read_regular(&plan.path)?;
    let Some(read) = disk.read_if_mir(&plan.path, &source) else { return Ok(Found::default()) };
    let (module, recompiled) = disk.check(read, plan.options.mode);
    let text = Rope::from(source.text);
    let converter = Converter::new(&plan.uri, &text, abilities);
    let functions = (module.functions.iter())
        .map(|entry| (entry.function().name.node.clone(), converter.positions.range(entry.name_span())));
    Ok(Found {
        report: Some(Report { recompiled, ..report }.of_module(
            &module,
            &plan.options.shown(&module, &text),
            &converter,
        )),
        functions: functions.collect(),
        text: (!module.root.is_unparsed()).then_some(text),
    })
}

/// Reading a pipe or a device might never end.
pub fn read_regular(path: &Path) -> io::Result<Source> {
    if path.metadata()?.is_file() {
        Source::open(path)
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unreadable_file_is_reported_if_it_is_named_as_mir() {
        let root = tempfile::TempDir::new().unwrap();
        let report = |name| {
            // Permissions would not stop root, but nobody can read a folder as a file.
            let path = root.path().join(name);
            std::fs::create_dir(&path).unwrap();
            let plan = Plan {
                uri: Uri::from_file_path(&path).unwrap(),
                path: path.clone(),
                options: Arc::default(),
            };
            let (disk, found) = Default::default();
            let mut visit = Visit { real_path: path, plan: Some(plan), disk, found };
            visit.make(Abilities::default());
            visit.found.report
        };
        assert!(report("a.mir.json").unwrap().diagnostics[0].message.starts_with("cannot read this file: "));
        assert!(report("other.json").is_none());
    }
}
