//! A module that is run away from the command line, and what is told of it there, as plain text.

use std::fmt::Write;

use super::party::Party;
use super::stop::{Stopped, headline};
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{CheckedModule, Origin};
use crate::mir::Printable;
use crate::read::Lines;

pub struct Loaded {
    /// What messages call it.
    pub name: String,
    pub text: String,
    pub module: CheckedModule,
    pub origin: Option<Origin>,
}

impl Loaded {
    pub fn party(&self) -> Party<'_> {
        Party { name: &self.name, module: &self.module }
    }

    /// Where a diagnostic of the module is, as `a.json:3:5`. That is in the source, if there is one.
    pub fn address(&self, there: &Diagnostic) -> String {
        let in_source = self.origin.as_ref().and_then(|origin| {
            let placed = origin.place(&self.module, there.clone());
            let file = &origin.unit.program[placed.file?];
            let name = file.path.strip_prefix(&origin.unit.setup.home).unwrap_or(&file.path);
            Some((name.display().to_string(), Lines::new(&file.text).position(placed.span.start)))
        });
        let in_mir = || (self.name.clone(), Lines::new(&self.text).position(there.span.start));
        let (name, at) = in_source.unwrap_or_else(in_mir);
        format!("{name}:{}:{}", at.line, at.column)
    }

    pub fn report(&self, found: &Diagnostic) -> String {
        let (message, address) = (Printable(&found.message), self.address(found));
        format!("error[{}]: {message}\n  at {}\n{}", found.code, Printable(&address), notes(found))
    }

    pub fn report_stop(&self, stopped: &Stopped<'_>, advice: Option<&str>) -> String {
        let found = stopped.diagnostic(|there| format!("at {}", self.address(there)));
        let found = advice.into_iter().fold(found, Diagnostic::help);
        if found.code == Code::ProgramStopped {
            format!("{}\n{}", headline(stopped.program, stopped.halt), notes(&found))
        } else {
            self.report(&found)
        }
    }
}

fn notes(found: &Diagnostic) -> String {
    let mut text = String::new();
    for note in &found.notes {
        _ = writeln!(text, "  {}", Printable(&note.to_string()));
        note.listing.iter().for_each(|line| _ = writeln!(text, "    {}", Printable(line)));
    }
    text
}
