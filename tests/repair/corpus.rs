//! Real faults, from a corpus that is kept outside the repository.

use std::path::{Path, PathBuf};

use crate::support::File;

#[test]
fn every_broken_file_checks_clean_once_it_is_fixed() {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    let corpus = std::env::var_os("NYLLVM_CORPUS").map_or_else(beside, PathBuf::from);
    if !corpus.is_dir() {
        return eprintln!("skipped: there is no corpus at {}; set NYLLVM_CORPUS", corpus.display());
    }
    for entry in ["broken", "cases"].iter().flat_map(|folder| corpus.join(folder).read_dir().unwrap()) {
        let path = entry.unwrap().path();
        eprintln!("{}", path.display());
        File::new(std::fs::read(path).unwrap()).fix_all();
    }
}
