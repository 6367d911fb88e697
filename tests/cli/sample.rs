//! A program of two files, its MIR, and ways in which a compiler could get that wrong.

use std::fs;

use crate::support::{Project, ROOT};

pub const APP: &str = include_str!("../../fixtures/tree/app.hako");
const LIB_MIR: &str = include_str!("../../fixtures/tree/lib.mir");
const APP_MIR: &str = include_str!("../../fixtures/tree/app.mir");

/// `twice` loses its update.
pub const LOST: (&str, &str) = ("[%3, bb1]", "[%0, bb1]");
/// `wrap` pushes another number.
pub const OTHER_ITEM: (&str, &str) = ("const 1\n", "const 2\n");
/// `twice` is no valid SSA.
pub const UNDEFINED: (&str, &str) = ("ret %4", "ret %3");

pub fn mir(changes: &[(&str, &str)]) -> String {
    library(changes) + APP_MIR
}

fn library(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(LIB_MIR.to_owned(), |text, (old, new)| text.replace(old, new))
}

/// The sources, and `./compiler`, which makes these changes.
pub fn project(changes: &[(&str, &str)]) -> Project {
    let project = Project::with("lib.mir", library(changes));
    for name in ["app.hako", "lib.hako", "app.mir", "compiler"] {
        fs::copy(format!("{ROOT}/fixtures/tree/{name}"), project.path(name)).unwrap();
    }
    project
}
