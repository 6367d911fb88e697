//! Keeps `docs/diagnostics.md` the same as the pages that `--explain` prints.

use std::fs;

use super::Code;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/diagnostics.md");

const INTRODUCTION: &str = "\
<!-- Generated from src/diagnostic/explain and fixtures/diagnostics by `UPDATE_DOCS=1 cargo test manual`. -->

# Diagnostics

`nyllvm-lsp --explain CODE` prints any section of this page.

An **error** means that the MIR has no meaning, so nothing is built from it. A **warning** marks code that
compiles, but will fail or surprise when it runs. A **hint** is shown only in an editor, unless it is denied.
Every independent fault is reported, and one cause gives one diagnostic. A `STRICT:` note says what
Hakorune's llvmlite backend of February or May 2026 does with such a fault.

Messages call value 12 `v12` and block 5 `bb5`.

| Code | Severity | Meaning |
|---|---|---|
";

fn manual() -> String {
    let row = |code: &Code| {
        format!("| [`{code}`](#{code}) | {} | {} |\n", code.default_severity().name(), code.summary())
    };
    let section = |code: &Code| format!("\n#{}", code.explanation().replace("\n## ", "\n### "));
    let parts = Code::ALL.iter().map(row).chain(Code::ALL.iter().map(section));
    INTRODUCTION.to_owned() + &parts.collect::<String>()
}

#[test]
fn the_manual_is_current() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PATH, manual()).unwrap();
    }
    let is_current = fs::read_to_string(PATH).is_ok_and(|text| text == manual());
    assert!(is_current, "docs/diagnostics.md is stale; run `UPDATE_DOCS=1 cargo test manual`");
}

#[test]
fn every_page_opens_with_one_sentence() {
    for code in Code::ALL {
        assert!(code.summary().ends_with('.') && !code.summary().contains(". "), "{code}");
    }
}
