//! Prints diagnostics in each `--format`.

mod excerpt;
mod github;
pub mod human;
mod json;
mod sarif;
mod short;

use std::io::{self, IsTerminal, Write};

use anyhow::{Context as _, Result};
use serde::Serialize;

use super::args::Format;
use super::input::Input;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Severity, flood};
use crate::engine::Levels;
use crate::mir::Printable;
use crate::read::Lines;

/// A person reads no more than this many diagnostics for one file. Programs get them all.
pub const MAX_SHOWN: usize = 100;

impl Format {
    fn is_one_document(self) -> bool {
        matches!(self, Format::Json | Format::Sarif)
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    format: Format,
    has_color: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Summary {
    pub files: usize,
    pub functions: usize,
    pub errors: usize,
    pub warnings: usize,
}

/// One file's diagnostics, rendered while its text is still in memory.
#[derive(Clone)]
pub struct FileReport {
    summary: Summary,
    rendered: Vec<String>,
}

impl FileReport {
    pub fn new(
        input: &Input,
        functions: usize,
        found: Vec<Diagnostic>,
        levels: &Levels,
        style: Style,
    ) -> Self {
        let found = found.into_iter().filter_map(|diagnostic| levels.apply(diagnostic));
        let mut found: Vec<_> = found.filter(|diagnostic| diagnostic.severity > Severity::Hint).collect();
        let errors = found.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let summary = Summary { files: 1, functions, errors, warnings: found.len() - errors };
        if found.is_empty() {
            return Self { summary, rendered: Vec::new() };
        }
        let omitted =
            if style.format.is_one_document() { 0 } else { flood::cap(&mut found, MAX_SHOWN).len() };
        let mut rendered = render(input, &found, style);
        if omitted > 0 {
            let name = Printable(&input.name);
            let notice = format!("{name}: {omitted} more not shown; `--format json` lists them all");
            rendered.push(if style.format == Format::Github {
                github::notice(&notice)
            } else {
                notice + "\n"
            });
        }
        Self { summary, rendered }
    }

    pub fn is_empty(&self) -> bool {
        self.rendered.is_empty()
    }
}

/// A person is shown the MIR of a source, and told the line. A tool is given the line, since only that is in a file.
fn render(input: &Input, found: &[Diagnostic], style: Style) -> Vec<String> {
    let render_all = |name: &str, text: &str, found: &[Diagnostic]| {
        let lines = Lines::new(text);
        let render = |diagnostic| match style.format {
            Format::Human => human::render(name, &lines, diagnostic, style.has_color),
            Format::Short => short::render(name, &lines, diagnostic),
            Format::Json => json::render(name, &lines, diagnostic),
            Format::Sarif => sarif::render(name, &lines, diagnostic),
            Format::Github => github::render(name, &lines, diagnostic),
        };
        found.iter().map(render).collect()
    };
    match &input.compiled_from {
        None => render_all(&input.name, &input.source.text, found),
        Some((name, map)) if style.format == Format::Human => {
            let found: Vec<_> =
                found.iter().map(|diagnostic| map.with_source_line(name, diagnostic)).collect();
            render_all(&input.name, &input.source.text, &found)
        }
        Some((name, map)) => render_all(
            name,
            &map.source,
            &found.iter().map(|diagnostic| map.on_source(diagnostic)).collect::<Vec<_>>(),
        ),
    }
}

pub struct Reporter {
    style: Style,
    out: Box<dyn Write>,
    summary: Summary,
    /// The diagnostics of a format that is one document.
    held: Vec<String>,
}

impl Reporter {
    pub fn on_stdout(format: Format) -> Self {
        Self::new(format, io::stdout())
    }

    pub fn on_stderr(format: Format) -> Self {
        Self::new(format, io::stderr())
    }

    fn new(format: Format, out: impl Write + IsTerminal + 'static) -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let has_color = !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || out.is_terminal() && !is_dumb);
        Self {
            style: Style { format, has_color },
            out: Box::new(out),
            summary: Summary::default(),
            held: Vec::new(),
        }
    }

    pub fn style(&self) -> Style {
        self.style
    }

    pub fn add(&mut self, report: FileReport) -> Result<()> {
        self.summary.files += report.summary.files;
        self.summary.functions += report.summary.functions;
        self.summary.errors += report.summary.errors;
        self.summary.warnings += report.summary.warnings;
        match self.style.format.is_one_document() {
            true => self.held.extend(report.rendered),
            false => self.write(&report.rendered.concat())?,
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Summary> {
        let Summary { files, functions, errors, warnings } = self.summary;
        match self.style.format {
            Format::Json => self.write(&json::document(&self.held, self.summary))?,
            Format::Sarif => self.write(&sarif::document(&self.held))?,
            Format::Human if files > 0 => {
                let checked = format!("{} in {}", counted(functions, "function"), counted(files, "file"));
                self.write(&format!(
                    "Checked {checked}: {}, {}\n",
                    counted(errors, "error"),
                    counted(warnings, "warning")
                ))?;
            }
            Format::Human | Format::Short | Format::Github => {}
        }
        Ok(self.summary)
    }

    /// Ends a report that is not the outcome of a check, where a count of errors would mislead.
    pub fn finish_without_summary(self) -> Result<()> {
        if self.style.format.is_one_document() { self.finish().map(drop) } else { Ok(()) }
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush()).context("cannot write the report")
    }
}
