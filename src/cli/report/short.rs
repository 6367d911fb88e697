//! `--format short`: `file:line:column: severity[code]: message`.

use crate::diagnostic::Diagnostic;
use crate::mir::Printable;
use crate::read::{Lines, Position};

pub fn render(file: &str, lines: &Lines<'_>, diagnostic: &Diagnostic) -> String {
    let Position { line, column } = lines.position(diagnostic.span.start);
    let (severity, code) = (diagnostic.severity.name(), diagnostic.code);
    format!("{}:{line}:{column}: {severity}[{code}]: {}\n", Printable(file), Printable(&diagnostic.message))
}
