//! What the test crates share.

use std::io::{self, Write};
use std::{fs, thread};

/// The example of a diagnostic, from its manual page.
pub fn faulty(code: &str) -> String {
    let path = format!("{}/fixtures/diagnostics/faulty/{code}.mir.json", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(path).unwrap()
}

/// Says why the current test checks nothing. CI installs all that the tests need, so there it is a failure.
#[allow(dead_code, reason = "not every test crate needs a tool")]
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none_or(|ci| ci != "true"), "cannot skip in CI: {reason}");
    skip_without_hakorune(reason);
}

/// The same for a test that needs Hakorune or its output, which CI cannot install.
pub fn skip_without_hakorune(reason: &str) {
    // The test runner would swallow `eprintln!`.
    let line = format!("skipped {}: {reason}\n", thread::current().name().unwrap());
    io::stderr().write_all(line.as_bytes()).unwrap();
}
