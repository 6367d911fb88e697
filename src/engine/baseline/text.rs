//! A baseline's file. A line is `file function code count subject`; version 0.2 wrote no subject.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Context as _, Error, Result, anyhow, bail, ensure};

use super::key::{Counts, Key, Subject, raise};
use super::known::Baseline;
use crate::diagnostic::Code;
use crate::mir::Name;
use crate::read::{Lines, Source};

/// How every version's first line starts.
const MARK: &str = "# Findings known to nyllvm-lsp:";
const HEADER: &str = "file, function, code, count, subject. `--write-baseline` writes this file.";
/// Stands for no function, or no subject.
const NONE: &str = "-";

impl Baseline {
    /// An error in the file reads `path:line: what is wrong`.
    pub fn open(path: &Path) -> Result<Self> {
        let (baseline, unreadable) = Self::parse(path, &text_of(path)?);
        unreadable.into_iter().next().map_or(Ok(baseline), Err)
    }

    /// All that can be read of a baseline that is about to be written again, and what is wrong with the other
    /// lines, such as the markers of a merge. Any other file is refused, since it would be lost.
    pub fn salvage(path: &Path) -> Result<(Self, Vec<Error>)> {
        let refusal = || format!("{} is not a baseline, and would be lost", path.display());
        let text = text_of(path).with_context(refusal)?;
        let (baseline, unreadable) = Self::parse(path, &text);
        let is_marked = Lines::new(&text).iter().any(|line| line.starts_with(MARK));
        let is_sound = unreadable.is_empty() && (!baseline.counts.is_empty() || text.trim().is_empty());
        ensure!(is_marked || is_sound, refusal());
        Ok((baseline, unreadable))
    }

    /// Each of its findings' lines.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.counts.iter().map(|(key, &count)| line(key, count))
    }

    /// Its comments, for the baseline that will have these lines. One goes when all lines of its code have gone.
    pub(super) fn comments_for(&self, counts: &Counts) -> BTreeMap<Option<Key>, Vec<String>> {
        let successor = |key: &Key| {
            let first = Key { subject: Subject::Any, ..key.clone() };
            let is_alike = |other: &&Key| Key { subject: Subject::Any, ..(*other).clone() } == first;
            let alike = counts.range(&first..).map(|(other, _)| other).take_while(is_alike);
            alike.min_by_key(|other| *other != key).cloned()
        };
        let mut kept = BTreeMap::<_, Vec<_>>::new();
        for (key, comments) in &self.comments {
            if let Some(place) = key.as_ref().map_or(Some(None), |key| successor(key).map(Some)) {
                kept.entry(place).or_default().extend_from_slice(comments);
            }
        }
        kept
    }

    fn parse(path: &Path, text: &str) -> (Self, Vec<Error>) {
        let (mut baseline, mut unreadable, mut comments) = (Self::new(path), Vec::new(), Vec::new());
        for (line, number) in Lines::new(text).iter().map(str::trim).chain([""]).zip(1..) {
            if line.starts_with('#') {
                comments.extend((!line.starts_with(MARK)).then(|| line.to_owned()));
                continue;
            }
            let entry = (!line.is_empty()).then(|| entry(line)).transpose().unwrap_or_else(|error| {
                unreadable.push(anyhow!("{}:{number}: {error}", path.display()));
                None
            });
            if !comments.is_empty() {
                baseline.comments.entry(entry.clone().map(|(key, _)| key)).or_default().append(&mut comments);
            }
            // A merge may keep both versions of a line.
            entry.into_iter().for_each(|(key, count)| raise(&mut baseline.counts, key, count));
        }
        (baseline, unreadable)
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MARK} {HEADER}")?;
        if let Some(comments) = self.comments.get(&None) {
            writeln!(f, "{}\n", comments.join("\n"))?;
        }
        for (key, &count) in &self.counts {
            let comments = self.comments.get(&Some(key.clone())).into_iter().flatten();
            comments.chain([&line(key, count)]).try_for_each(|line| writeln!(f, "{line}"))?;
        }
        Ok(())
    }
}

fn text_of(path: &Path) -> Result<String> {
    let source =
        Source::open(path).with_context(|| format!("cannot read the baseline {}", path.display()))?;
    if let Some(fault) = source.fault {
        bail!("{}: {}", path.display(), fault.message);
    }
    Ok(source.text)
}

fn entry(line: &str) -> Result<(Key, usize)> {
    let words = words(line)?;
    let (file, function, code, count, subject) = match &words[..] {
        [Some(file), function, Some(code), Some(count)] => (file, function, code, count, Subject::Any),
        [Some(file), function, Some(code), Some(count), subject] => {
            (file, function, code, count, Subject::Exactly(subject.clone()))
        }
        _ => bail!("expected a file, a function, a code, a count and a subject"),
    };
    let code = code.parse::<Code>().map_err(Error::msg)?.name();
    let count = count.parse().map_err(|_| anyhow!("expected a count, not `{count}`"))?;
    Ok((Key { file: file.clone(), function: function.clone(), code, subject }, count))
}

fn line(Key { file, function, code, subject }: &Key, count: usize) -> String {
    let line = format!("{} {} {code} {count}", word(Some(file)), word(function.as_ref()));
    match subject {
        Subject::Any => line,
        Subject::Exactly(subject) => format!("{line} {}", word(subject.as_ref())),
    }
}

fn words(mut line: &str) -> Result<Vec<Option<Name>>> {
    let mut words = Vec::new();
    while !line.is_empty() {
        let mut end = line.find(char::is_whitespace).unwrap_or(line.len());
        if line.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(line).into_iter::<String>();
            words.push(Some(
                strings.next().and_then(Result::ok).context("a quoted name is not a JSON string")?.into(),
            ));
            end = strings.byte_offset();
        } else {
            words.push((&line[..end] != NONE).then(|| line[..end].into()));
        }
        line = line[end..].trim_start();
    }
    Ok(words)
}

fn word(name: Option<&Name>) -> String {
    let Some(name) = name.map(Name::as_str) else { return NONE.to_owned() };
    let is_plain = !matches!(name, "" | NONE)
        && !name.starts_with(['"', '#'])
        && !name.contains(|c: char| c.is_whitespace() || c.is_control());
    if is_plain { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}
