//! The findings that a project knows of, and does not want to fail on.
//!
//! Ids and lines change with each compile, so findings are counted by file, function and code.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};

use super::config::resolved;
use crate::compiler::is_source;
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::Name;
use crate::read::{Lines, Source};

const HEADER: &str =
    "# Findings known to nyllvm-lsp: file, function, code, count. `--write-baseline` writes this file.";
/// Stands for the function of a finding that is in none.
const NO_FUNCTION: &str = "-";

/// By function and the name of the code, which is also the order of the lines.
type Counts = BTreeMap<(Option<Name>, &'static str), usize>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    /// The folder of the baseline's file. Paths count from there.
    folder: PathBuf,
    files: BTreeMap<String, Counts>,
}

/// One line of a baseline.
pub struct Entry<'a> {
    file: &'a str,
    function: Option<&'a str>,
    code: &'static str,
    pub count: usize,
}

impl Baseline {
    /// One with no findings, to be kept at `path`.
    pub fn new(path: &Path) -> Self {
        let path = resolved(path);
        Self { folder: path.parent().unwrap_or(&path).to_owned(), files: BTreeMap::new() }
    }

    /// An error in the file reads `path:line: what is wrong`.
    pub fn open(path: &Path) -> Result<Self> {
        let source =
            Source::open(path).with_context(|| format!("cannot read the baseline {}", path.display()))?;
        if let Some(fault) = source.fault {
            bail!("{}: {}", path.display(), fault.message);
        }
        let mut baseline = Self::new(path);
        for (line, number) in Lines::new(&source.text).iter().map(str::trim).zip(1..) {
            if !line.is_empty() && !line.starts_with('#') {
                baseline.add_line(line).map_err(|error| anyhow!("{}:{number}: {error}", path.display()))?;
            }
        }
        Ok(baseline)
    }

    /// Whether we wrote the file, even if a merge has spoilt it since.
    pub fn is_ours(path: &Path) -> bool {
        Source::open(path).is_ok_and(|source| Lines::new(&source.text).iter().any(|line| line == HEADER))
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        let Ok([(file, _), (function, is_quoted), (code, _), (count, _)]) = <[_; 4]>::try_from(words(line)?)
        else {
            bail!("expected a file, a function, a code and a count");
        };
        let function = (is_quoted || function != NO_FUNCTION).then(|| function.into());
        let code = code.parse::<Code>().map_err(anyhow::Error::msg)?.name();
        let count: usize = count.parse().map_err(|_| anyhow!("expected a count, not `{count}`"))?;
        // A merge may keep both versions of a line.
        let known = self.files.entry(file).or_default().entry((function, code)).or_default();
        *known = count.max(*known);
        Ok(())
    }

    /// Takes the known findings out of `found`, which are those of `file`, and gives them.
    ///
    /// Where a function has more of a code than are known there is no telling which are new, so all stay.
    pub fn take_known(&self, file: &Path, found: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
        let Some(known) = self.files.get(&self.name_of(file)) else { return Vec::new() };
        let today = counts(found);
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for finding in found.drain(..) {
            let key = key(&finding);
            match (known.get(&key), today[&key]) {
                (Some(&known), today) if today <= known => old.push(finding),
                (Some(known), today) => {
                    new.push(finding.note(format!(
                        "the baseline knows {known} of this code here, and there are now {today}"
                    )));
                }
                (None, _) => new.push(finding),
            }
        }
        *found = new;
        old
    }

    /// Makes `found` the findings of `file`.
    pub fn record(&mut self, file: &Path, found: &[Diagnostic]) {
        self.files.insert(self.name_of(file), counts(found));
    }

    /// Takes over from `older` what today's check says nothing of: the files that it did not look at, and the
    /// functions of those that it could not read.
    pub fn keep_unchecked(&mut self, older: &Self, searched: &[PathBuf]) {
        let searched: Vec<_> = searched.iter().map(|path| resolved(path)).collect();
        for (name, counts) in &older.files {
            let path = resolved(&self.folder.join(name));
            // A search passes over sources.
            let was_searched =
                !is_source(&path) && searched.iter().any(|searched| path.starts_with(searched));
            match self.files.get_mut(name) {
                Some(today) if is_unread(today) => {
                    let of_functions = counts.iter().filter(|((function, _), _)| function.is_some());
                    today.extend(of_functions.map(|(key, &count)| (key.clone(), count)));
                }
                None if path.exists() && !was_searched => _ = self.files.insert(name.clone(), counts.clone()),
                Some(_) | None => {}
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.files.iter().flat_map(|(file, counts)| {
            counts.iter().map(|((function, code), &count)| Entry {
                file,
                function: function.as_deref(),
                code,
                count,
            })
        })
    }

    /// What this has and `newer` has not.
    pub fn gone_from<'a>(&'a self, newer: &'a Self) -> impl Iterator<Item = Entry<'a>> {
        self.entries().filter_map(|entry| {
            let key = (entry.function.map(Name::from), entry.code);
            let left = newer.files.get(entry.file).and_then(|counts| counts.get(&key)).copied().unwrap_or(0);
            (left < entry.count).then(|| Entry { count: entry.count - left, ..entry })
        })
    }

    fn name_of(&self, file: &Path) -> String {
        let file = resolved(file);
        pathdiff::diff_paths(&file, &self.folder).unwrap_or(file).to_string_lossy().into_owned()
    }
}

fn key(finding: &Diagnostic) -> (Option<Name>, &'static str) {
    (finding.place.function.clone(), finding.code.name())
}

fn is_unread(counts: &Counts) -> bool {
    [Code::CompileFailed, Code::CompilerCrashed, Code::JsonSyntax]
        .iter()
        .any(|code| counts.contains_key(&(None, code.name())))
}

fn counts(found: &[Diagnostic]) -> Counts {
    let mut counts = Counts::new();
    found.iter().for_each(|finding| *counts.entry(key(finding)).or_default() += 1);
    counts
}

/// The words of a line, each with whether it was written as a JSON string.
fn words(mut line: &str) -> Result<Vec<(String, bool)>> {
    let mut words = Vec::new();
    while !line.is_empty() {
        let mut end = line.find(char::is_whitespace).unwrap_or(line.len());
        if line.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(line).into_iter();
            words.push((
                strings.next().and_then(Result::ok).context("a quoted name is not a JSON string")?,
                true,
            ));
            end = strings.byte_offset();
        } else {
            words.push((line[..end].to_owned(), false));
        }
        line = line[end..].trim_start();
    }
    Ok(words)
}

fn word(name: &str) -> String {
    let is_plain = !matches!(name, "" | NO_FUNCTION)
        && !name.starts_with(['"', '#'])
        && !name.contains(|c: char| c.is_whitespace() || c.is_control());
    if is_plain { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let function = self.function.map_or(NO_FUNCTION.to_owned(), word);
        write!(f, "{} {function} {} {}", word(self.file), self.code, self.count)
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        self.entries().try_for_each(|entry| writeln!(f, "{entry}"))
    }
}
