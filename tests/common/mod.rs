//! What the test crates share.

use std::io::{self, Write};
use std::{fs, thread};

/// The example of a diagnostic, from its manual page.
pub fn faulty(code: &str) -> String {
    let path = format!("{}/fixtures/diagnostics/faulty/{code}.mir.json", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(path).unwrap()
}

/// Says why the current test checks nothing. The test runner would swallow `eprintln!`.
pub fn skip(reason: &str) {
    let line = format!("skipped {}: {reason}\n", thread::current().name().unwrap());
    io::stderr().write_all(line.as_bytes()).unwrap();
}
