use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::diagnostic::{Code, Diagnostic, FileId};
use crate::mir::Span;

/// A folder with the sources `a`, `b` and `lib`, and a baseline with these lines.
fn folder(lines: &str) -> (TempDir, Baseline, Tally) {
    let folder = TempDir::new().unwrap();
    for (name, text) in [("a", ""), ("b", ""), ("lib", ""), ("known", lines)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let path = folder.path().join("known");
    (folder, Baseline::open(&path).unwrap(), Tally::new(&path))
}

/// In the function `f` of the first imported file.
fn imported(code: Code) -> Diagnostic {
    let mut found = Diagnostic::in_source(code, FileId(0).at(Span::default()), "").with_subject("sum");
    found.place.function = Some("f".into());
    found
}

fn importing<T>(folder: &Path, name: &str, work: impl FnOnce(Files<'_>) -> T) -> T {
    work(Files { checked: &folder.join(name), imported: &[&folder.join("lib")] })
}

#[test]
fn a_finding_in_an_imported_file_has_one_line_under_that_file() {
    let (folder, older, mut tally) = folder("");
    for name in ["a", "b"] {
        let found = [imported(Code::NotDominated)];
        importing(folder.path(), name, |files| tally.record(files, Extent::Checked, &found, &[]));
    }
    assert_eq!(Vec::from_iter(tally.baseline(&older).lines()), ["lib f not-dominated 1 sum"]);
}

#[test]
fn a_line_without_a_subject_knows_the_findings_of_imported_files_and_is_replaced() {
    let (folder, older, mut tally) = folder("# why\na f not-dominated 1\nb f not-dominated 1");
    let mut found = vec![imported(Code::NotDominated)];
    importing(folder.path(), "a", |files| {
        tally.record(files, Extent::Checked, &found, &[]);
        assert_eq!(older.take_known(files, &mut found).len(), 1);
    });
    assert_eq!((tally.gone_from(&older).total(), tally.known_loosely_by(&older)), (0, 1));
    assert_eq!(
        Vec::from_iter(tally.baseline(&older).lines()),
        ["b f not-dominated 1", "lib f not-dominated 1 sum"]
    );
}

#[test]
fn a_line_goes_only_if_the_check_got_far_enough_to_find_it() {
    let lines = "a - compile-failed 1 -\nlib - compile-failed 1 -\nlib f miscompiled 1 sum\nlib f not-dominated 1 sum";
    for (extent, gone) in [(Extent::Unread, 1), (Extent::Checked, 2), (Extent::Validated, 3)] {
        let (folder, older, mut tally) = folder(lines);
        importing(folder.path(), "a", |files| tally.record(files, extent, &[], &[]));
        assert_eq!(
            (tally.gone_from(&older).total(), tally.baseline(&older).total()),
            (gone, 4 - gone),
            "{extent:?}"
        );
    }
}
