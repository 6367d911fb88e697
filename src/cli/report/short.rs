//! `--format short`: `file:line:column: severity[code]: message`.

use super::texts::Sheets;
use crate::diagnostic::Diagnostic;
use crate::mir::Printable;
use crate::read::Position;

pub fn render(sheets: &Sheets<'_>, diagnostic: &Diagnostic) -> String {
    let (Position { line, column }, _) = sheets.ends(diagnostic.file, diagnostic.span);
    let file = sheets.name(diagnostic.file);
    let (severity, code) = (diagnostic.severity.name(), diagnostic.code);
    format!("{}:{line}:{column}: {severity}[{code}]: {}\n", Printable(file), Printable(&diagnostic.message))
}
