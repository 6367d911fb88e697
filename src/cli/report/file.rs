//! One file's part of a report, rendered while its text is still in memory.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::format::{Format, Style};
use super::summary::Obstacle;
use super::texts::{Sheets, Texts};
use super::verdicts::Row;
use super::{github, human, json, sarif, short};
use crate::diagnostic::{Code, Diagnostic, Severity, flood};
use crate::engine::{Levels, Validation};
use crate::mir::{Name, Span};

/// A person reads no more than this many diagnostics for one file. Programs get them all.
pub const MAX_SHOWN: usize = 100;

#[derive(Default)]
pub struct Findings {
    /// How many were checked.
    pub functions: usize,
    /// Errors and warnings.
    pub shown: Vec<Diagnostic>,
    pub hints: Vec<Diagnostic>,
    /// What a baseline has taken out, if there is one.
    pub known: Option<Vec<Diagnostic>>,
    /// If there was a reference.
    pub verdicts: Option<Vec<Validation>>,
    /// What kept the check from its functions, and the names of those.
    pub obstacle: Option<(Obstacle, Vec<Name>)>,
}

#[derive(Clone)]
pub struct FileReport {
    pub(super) name: String,
    pub(super) functions: usize,
    pub(super) has_baseline: bool,
    pub(super) items: Vec<Item>,
    pub(super) verdicts: Option<Vec<Row>>,
    pub(super) obstacle: Option<(Obstacle, Vec<(PathBuf, String)>)>,
}

#[derive(Clone)]
pub(super) struct Item {
    pub standing: Standing,
    pub code: Code,
    pub route: Option<Name>,
    /// For one that lies in a source, which other programs may import: its place, and its number among those there.
    pub identity: Option<(Mark, usize)>,
    /// `None` if it is only counted.
    pub text: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Standing {
    Error,
    Warning,
    Hint,
    Known,
}

/// All that two compiles agree on. Messages name ids, and so are no part of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Mark(PathBuf, Span, Code, Standing, Option<Name>, Option<Name>);

impl Findings {
    /// Gives what is allowed too.
    pub fn at_levels(functions: usize, found: Vec<Diagnostic>, levels: &Levels) -> (Self, Vec<Diagnostic>) {
        let (allowed, found): (Vec<_>, Vec<_>) = found.into_iter().partition(|found| levels.hides(found));
        let found = found.into_iter().filter_map(|found| levels.apply(found));
        let (hints, shown) = found.partition(|found| found.severity == Severity::Hint);
        (Self { functions, shown, hints, ..Self::default() }, allowed)
    }
}

impl FileReport {
    pub fn new(
        texts: &Texts<'_>,
        functions: usize,
        found: Vec<Diagnostic>,
        levels: &Levels,
        style: Style,
    ) -> Self {
        Self::of(texts, Findings::at_levels(functions, found, levels).0, style)
    }

    pub fn of(texts: &Texts<'_>, findings: Findings, style: Style) -> Self {
        let Findings { functions, mut shown, hints, known, verdicts, obstacle } = findings;
        let omitted = if style.format.is_prose() { flood::cap(&mut shown, MAX_SHOWN) } else { Vec::new() };
        let mut seen = FxHashMap::default();
        let mut item = |found: &Diagnostic, standing, text| {
            let identity = found.file.map(|file| {
                let (path, function) =
                    (texts.sources[file.index()].path.to_owned(), found.place.function.clone());
                let mark = Mark(path, found.span, found.code, standing, function, found.subject.clone());
                (mark.clone(), *seen.entry(mark).and_modify(|number| *number += 1).or_default())
            });
            Item { standing, code: found.code, route: found.route.clone(), identity, text }
        };
        let loud = |found: &Diagnostic| if found.is_error() { Standing::Error } else { Standing::Warning };
        let rendered = shown.iter().zip(render(texts, &shown, style));
        let mut items: Vec<_> = rendered.map(|(found, text)| item(found, loud(found), Some(text))).collect();
        items.extend(omitted.iter().map(|found| item(found, loud(found), None)));
        items.extend(hints.iter().map(|found| item(found, Standing::Hint, None)));
        items.extend(known.iter().flatten().map(|found| item(found, Standing::Known, None)));
        let row = |Validation { function, place, verdict, reason, .. }| Row {
            file: texts.name_of(place.map(|place| place.file).or(texts.main_if_transient())).to_owned(),
            path: place.map(|place| texts.sources[place.file.index()].path.to_owned()),
            function: function.to_string(),
            verdict,
            reason,
        };
        let main = texts.sources.last().map(|main| main.path.to_owned()).unwrap_or_default();
        let in_main = |names: Vec<Name>| names.iter().map(|name| (main.clone(), name.to_string())).collect();
        Self {
            name: texts.name.to_owned(),
            functions,
            has_baseline: known.is_some(),
            items,
            verdicts: verdicts.map(|verdicts| verdicts.into_iter().map(row).collect()),
            obstacle: obstacle.map(|(obstacle, names)| (obstacle, in_main(names))),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items.iter().all(|item| item.text.is_none())
    }
}

/// A person is shown the MIR of a source too. A tool is given only what is in a file.
fn render(texts: &Texts<'_>, found: &[Diagnostic], style: Style) -> Vec<String> {
    let (sheets, mut fingerprints) = (Sheets::new(texts), sarif::Fingerprints::default());
    let render = |found| match style.format {
        Format::Human => human::render(&sheets, found, style.has_color),
        Format::Short => short::render(&sheets, &texts.in_files(found)),
        Format::Json => json::render(&sheets, &texts.in_files(found)),
        Format::Sarif => sarif::render(&sheets, &texts.in_files(found), &mut fingerprints),
        Format::Github => github::render(&sheets, &texts.in_files(found)),
    };
    found.iter().map(render).collect()
}
