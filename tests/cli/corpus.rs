//! Real compiler output with its expected results, where a copy is present.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use crate::common::skip_without_hakorune;
use crate::repair::File;
use crate::support::{Project, ROOT};

/// The corpus's folder, and what `expected.json` says of each file.
fn corpus() -> Option<(PathBuf, BTreeMap<String, Value>)> {
    let folder =
        std::env::var_os("NYLLVM_CORPUS").map_or(Path::new(ROOT).join("../shared/corpus"), PathBuf::from);
    let Ok(expected) = std::fs::read(folder.join("expected.json")) else {
        skip_without_hakorune("there is no corpus; NYLLVM_CORPUS can name one");
        return None;
    };
    Some((folder, serde_json::from_slice(&expected).unwrap()))
}

#[test]
fn errors_are_exactly_where_expected() {
    let Some((folder, expected)) = corpus() else { return };
    let place = |file: &str, fault: &Value| {
        format!("{file} {} {} {}", fault["function"], fault["block"], fault["index"])
    };
    let errors = expected
        .iter()
        .flat_map(|(file, entry)| entry["errors"].as_array().unwrap().iter().map(|fault| place(file, fault)));
    let prefix = format!("{}/", folder.display());
    let report: Value =
        serde_json::from_str(&Project::empty().run_args(&["--check", "--format", "json", &prefix]).stdout)
            .unwrap();
    let found = report["diagnostics"].as_array().unwrap().iter().filter(|fault| fault["severity"] == "error");
    let found = found.map(|fault| place(fault["file"].as_str().unwrap().trim_start_matches(&prefix), fault));
    assert_eq!(found.collect::<BTreeSet<_>>(), errors.collect());
    assert_eq!(report["summary"]["files"], expected.len());
}

#[test]
fn programs_give_the_expected_output() {
    let Some((folder, expected)) = corpus() else { return };
    let project = Project::empty();
    expected.par_iter().filter(|(_, entry)| entry["run"].is_object()).for_each(|(file, entry)| {
        let found = project.run_args(&["--run", folder.join(file).to_str().unwrap()]);
        assert!(
            entry["run"]["stdout"] == found.stdout && entry["run"]["exit"] == found.status,
            "{file}: {found:?}"
        );
    });
}

#[test]
fn every_broken_file_checks_clean_once_it_is_fixed() {
    let Some((folder, _)) = corpus() else { return };
    for entry in ["broken", "cases"].iter().flat_map(|part| folder.join(part).read_dir().unwrap()) {
        let path = entry.unwrap().path();
        eprintln!("{}", path.display());
        File::new(std::fs::read(path).unwrap()).fix_all();
    }
}

#[test]
fn the_schema_accepts_every_file() {
    let Some((folder, expected)) = corpus() else { return };
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    let schema = compiler.compile(&format!("{ROOT}/schema/mir.schema.json"), &mut schemas).unwrap();
    for file in expected.keys() {
        let module = serde_json::from_slice(&std::fs::read(folder.join(file)).unwrap()).unwrap();
        schemas.validate(&module, schema).unwrap_or_else(|error| panic!("{file}: {error:#}"));
    }
}

#[test]
fn the_right_programs_that_have_a_source_are_proved() {
    let Some((folder, expected)) = corpus() else { return };
    let project = Project::empty();
    let of_may = expected
        .keys()
        .filter_map(|file| Some((file, file.strip_prefix("programs/")?.strip_suffix(".may.json")?)));
    let verdicts = of_may.par_bridge().map(|(file, name)| {
        let [mir, source] =
            [file, &format!("programs/{name}.hako")].map(|it| folder.join(it).display().to_string());
        let report = project.run_args(&["--check", &mir, "--against", &source, "--format", "json"]).json();
        assert_eq!([&report["summary"]["differs"], &report["summary"]["unknown"]], [0, 0], "{file}");
        report["summary"]["proved"].as_u64().unwrap()
    });
    assert!(verdicts.sum::<u64>() > 0);
}
