//! Joins the reports of files into that of a run.

use std::io::{self, Write};
use std::path::PathBuf;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context as _, Result};
use rustc_hash::FxHashSet;

use super::file::{FileReport, Item, Mark, Standing};
use super::format::{Format, Rendered, Style};
use super::summary::{Obstacle, Summary};
use super::verdicts::Verdicts;
use super::{github, json, sarif};
use crate::cli::terminal::say;
use crate::mir::Printable;

pub struct Reporter {
    style: Style,
    out: Box<dyn Write + Send>,
    summary: Summary,
    /// The diagnostics of a format that cannot be written until all are known.
    held: Vec<Rendered>,
    /// A finding in a file that many import is reported once.
    seen: FxHashSet<(Mark, usize)>,
    verdicts: Option<Verdicts>,
    unchecked_functions: FxHashSet<(PathBuf, String)>,
    /// Why the run is not complete.
    failures: Vec<String>,
}

impl Reporter {
    pub fn on_stdout(format: Format) -> Self {
        Self::new(format, io::stdout())
    }

    pub fn on_stderr(format: Format) -> Self {
        Self::new(format, io::stderr())
    }

    fn new(format: Format, out: impl RawStream + Send + 'static) -> Self {
        let style = Style { format, has_color: AutoStream::choice(&out) != ColorChoice::Never };
        let (summary, held, seen, verdicts, unchecked_functions, failures) = Default::default();
        Self { style, out: Box::new(out), summary, held, seen, verdicts, unchecked_functions, failures }
    }

    pub fn style(&self) -> Style {
        self.style
    }

    pub fn has_verdicts(&self) -> bool {
        self.verdicts.as_ref().is_some_and(|verdicts| !verdicts.rows.is_empty())
    }

    /// So far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn add(&mut self, report: FileReport) -> Result<()> {
        self.summary.files += 1;
        self.summary.functions += report.functions;
        if report.has_baseline {
            self.summary.known.get_or_insert(0);
        }
        if let Some(rows) = report.verdicts {
            let verdicts = self.verdicts.get_or_insert_default();
            rows.into_iter().for_each(|row| verdicts.add(row));
        }
        if let Some((obstacle, functions)) = report.obstacle {
            self.leave_out(obstacle, 1);
            self.unchecked_functions.extend(functions);
        }
        let (mut prose, mut omitted) = (String::new(), 0);
        for Item { standing, code, route, identity, text } in report.items {
            if identity.is_some_and(|identity| !self.seen.insert(identity)) {
                continue;
            }
            *match standing {
                Standing::Error => &mut self.summary.errors,
                Standing::Warning => &mut self.summary.warnings,
                Standing::Hint => self.summary.hints.entry(code.name()).or_default(),
                Standing::Known => self.summary.known.get_or_insert(0),
            } += 1;
            if let Some(route) = route.filter(|_| standing != Standing::Known) {
                *self.summary.routes.entry(route.to_string()).or_default() += 1;
            }
            match text {
                Some(text) if self.style.format.is_prose() => prose += &text,
                Some(text) => self.held.push(Rendered { is_error: standing == Standing::Error, text }),
                None => omitted += usize::from(matches!(standing, Standing::Error | Standing::Warning)),
            }
        }
        if omitted > 0 {
            prose += &format!(
                "{}: {omitted} more not shown; `--format json` lists them all\n",
                Printable(&report.name)
            );
        }
        self.write(&prose)
    }

    pub fn leave_out(&mut self, obstacle: Obstacle, files: usize) {
        *self.summary.unchecked.files.entry(obstacle).or_default() += files;
    }

    /// Says why on standard error, once, and marks the report as incomplete.
    pub fn fail(&mut self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        if !self.failures.contains(&message) {
            say(&format!("error: {message}"));
            self.failures.push(message);
        }
    }

    pub fn has_failed(&self) -> bool {
        !self.failures.is_empty()
    }

    /// Says whether there were errors.
    pub fn finish(mut self) -> Result<bool> {
        let mut summary = std::mem::take(&mut self.summary);
        summary.complete = !self.has_failed();
        summary.verdicts = self.verdicts.as_ref().map(Verdicts::counts);
        let verdicts = self.verdicts.take().unwrap_or_default();
        summary.unchecked.functions = self.unchecked_functions.iter().filter(|it| !verdicts.has(it)).count();
        let text = match self.style.format {
            Format::Json => json::document(&self.held, &verdicts.rows, &summary),
            Format::Sarif => sarif::document(&self.held, &summary, &self.failures),
            Format::Github => github::document(&self.held, &summary, &self.failures),
            Format::Human if summary.files > 0 => {
                let lines = [
                    summary.hidden_hints(),
                    summary.omissions(),
                    summary.by_route(),
                    summary.proofs(),
                    Some(summary.tally()),
                ];
                lines.into_iter().flatten().map(|line| line + "\n").collect()
            }
            Format::Human => String::new(),
            Format::Short => {
                let has_unknown = summary.verdicts.is_some_and(|counts| counts.unknown > 0);
                summary.omissions().into_iter().for_each(|line| say(&line));
                has_unknown.then(|| summary.proofs()).flatten().into_iter().for_each(|line| say(&line));
                String::new()
            }
        };
        self.write(&text).map(|()| summary.errors > 0)
    }

    /// Ends a report that is not the outcome of a check, where a count of errors would mislead.
    pub fn finish_without_summary(self) -> Result<()> {
        if self.style.format.is_prose() { Ok(()) } else { self.finish().map(drop) }
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush()).context("cannot write the report")
    }
}
