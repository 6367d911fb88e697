//! What the test crates share.

use std::io::{self, Write};
use std::thread;

/// Says why the current test checks nothing. The test runner would swallow `eprintln!`.
pub fn skip(reason: &str) {
    let line = format!("skipped {}: {reason}\n", thread::current().name().unwrap());
    io::stderr().write_all(line.as_bytes()).unwrap();
}
