//! Prints diagnostics in each `--format`.

mod excerpt;
mod github;
pub mod human;
pub mod json;
mod sarif;
mod short;

use std::io::{self, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context as _, Result};
use serde::Serialize;

use crate::compiler::SourceMap;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Severity, flood};
use crate::engine::Levels;
use crate::mir::Printable;
use crate::read::Lines;

/// A person reads no more than this many diagnostics for one file. Programs get them all.
pub const MAX_SHOWN: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With source excerpts and evidence
    #[default]
    Human,
    /// One line each
    Short,
    /// One JSON document
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// What the spans of some diagnostics point into.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub compiled_from: Option<(&'a str, &'a SourceMap)>,
}

impl Format {
    pub fn is_prose(self) -> bool {
        matches!(self, Format::Human | Format::Short)
    }

    fn waits_for_all(self) -> bool {
        matches!(self, Format::Json | Format::Sarif | Format::Github)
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
    /// The findings that a baseline has taken out, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known: Option<usize>,
}

/// One file's diagnostics, rendered while its text is still in memory.
#[derive(Clone)]
pub struct FileReport {
    summary: Summary,
    rendered: Vec<Rendered>,
}

#[derive(Clone)]
struct Rendered {
    is_error: bool,
    text: String,
}

impl FileReport {
    pub fn new(
        input: Texts<'_>,
        functions: usize,
        found: Vec<Diagnostic>,
        levels: &Levels,
        style: Style,
    ) -> Self {
        let found = found.into_iter().filter_map(|diagnostic| levels.apply(diagnostic));
        let mut found: Vec<_> = found.filter(|diagnostic| diagnostic.severity > Severity::Hint).collect();
        let errors = found.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let summary = Summary { files: 1, functions, errors, warnings: found.len() - errors, known: None };
        if found.is_empty() {
            return Self { summary, rendered: Vec::new() };
        }
        let omitted = if style.format.waits_for_all() { 0 } else { flood::cap(&mut found, MAX_SHOWN).len() };
        if style.format == Format::Github {
            github::keep_shown(&mut found, Diagnostic::is_error);
        }
        let mut rendered = render(input, &found, style);
        if omitted > 0 {
            let name = Printable(input.name);
            let text = format!("{name}: {omitted} more not shown; `--format json` lists them all\n");
            rendered.push(Rendered { is_error: false, text });
        }
        Self { summary, rendered }
    }

    pub fn with_known(mut self, known: usize) -> Self {
        self.summary.known = Some(known);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.rendered.is_empty()
    }
}

/// A person is shown the MIR of a source, and told the line. A tool is given the line, since only that is in a file.
fn render(input: Texts<'_>, found: &[Diagnostic], style: Style) -> Vec<Rendered> {
    let render_all = |name: &str, text: &str, found: &[Diagnostic]| {
        let lines = Lines::new(text);
        let mut fingerprints = sarif::Fingerprints::default();
        let mut render = |diagnostic| match style.format {
            Format::Human => human::render(name, &lines, diagnostic, style.has_color),
            Format::Short => short::render(name, &lines, diagnostic),
            Format::Json => json::render(name, &lines, diagnostic),
            Format::Sarif => sarif::render(name, &lines, diagnostic, &mut fingerprints),
            Format::Github => github::render(name, &lines, diagnostic),
        };
        found.iter().map(|found| Rendered { is_error: found.is_error(), text: render(found) }).collect()
    };
    match input.compiled_from {
        None => render_all(input.name, input.text, found),
        Some((name, map)) if style.format == Format::Human => {
            let found: Vec<_> =
                found.iter().map(|diagnostic| map.with_source_line(name, diagnostic)).collect();
            render_all(input.name, input.text, &found)
        }
        Some((name, map)) => render_all(
            name,
            &map.source,
            &found.iter().map(|diagnostic| map.on_source(diagnostic)).collect::<Vec<_>>(),
        ),
    }
}

fn joined<'a>(rendered: impl IntoIterator<Item = &'a Rendered>, separator: &str) -> String {
    Vec::from_iter(rendered.into_iter().map(|rendered| rendered.text.as_str())).join(separator)
}

pub struct Reporter {
    style: Style,
    out: Box<dyn Write>,
    summary: Summary,
    /// The diagnostics of a format that cannot be written until all are known.
    held: Vec<Rendered>,
}

impl Reporter {
    pub fn on_stdout(format: Format) -> Self {
        Self::new(format, io::stdout())
    }

    pub fn on_stderr(format: Format) -> Self {
        Self::new(format, io::stderr())
    }

    fn new(format: Format, out: impl RawStream + 'static) -> Self {
        let has_color = AutoStream::choice(&out) != ColorChoice::Never;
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
        if let Some(known) = report.summary.known {
            *self.summary.known.get_or_insert(0) += known;
        }
        if self.style.format.waits_for_all() {
            self.held.extend(report.rendered);
        } else {
            self.write(&joined(&report.rendered, ""))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Summary> {
        let Summary { files, functions, errors, warnings, known } = self.summary;
        match self.style.format {
            Format::Json => self.write(&json::document(&self.held, self.summary))?,
            Format::Sarif => self.write(&sarif::document(&self.held))?,
            Format::Github => self.write(&github::document(&self.held, self.summary))?,
            Format::Human if files > 0 => {
                let known = known.map(|known| format!(", {known} known")).unwrap_or_default();
                let checked = format!("{} in {}", counted(functions, "function"), counted(files, "file"));
                self.write(&format!(
                    "Checked {checked}: {}, {}{known}\n",
                    counted(errors, "error"),
                    counted(warnings, "warning")
                ))?;
            }
            Format::Human | Format::Short => {}
        }
        Ok(self.summary)
    }

    /// Ends a report that is not the outcome of a check, where a count of errors would mislead.
    pub fn finish_without_summary(self) -> Result<()> {
        if self.style.format.waits_for_all() { self.finish().map(drop) } else { Ok(()) }
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush()).context("cannot write the report")
    }
}
