//! `--baseline` and `--write-baseline`: the baselines of one check, and today's findings beside them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, ensure};

use super::command::{BaselineUse, Check};
use super::input::Input;
use super::report::{FileReport, Style};
use super::terminal::say;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::{Baseline, Config, Levels};
use crate::mir::Printable;
use crate::output;
use crate::sync::lock;

pub struct Baselines<'a> {
    check: &'a Check,
    /// Each `nyllvm.toml` may name its own.
    by_path: Mutex<BTreeMap<PathBuf, Versions>>,
}

struct Versions {
    recorded: Baseline,
    today: Baseline,
}

impl<'a> Baselines<'a> {
    pub fn new(check: &'a Check) -> Self {
        Self { check, by_path: Mutex::default() }
    }

    /// The baseline for files with this configuration. A flag wins over it.
    pub fn path<'c>(check: &'c Check, config: &'c Config) -> Option<&'c Path> {
        match &check.baseline {
            BaselineUse::Read(path) | BaselineUse::Write(path) => Some(path),
            BaselineUse::Configured => config.baseline.as_deref(),
        }
    }

    fn is_writing(&self) -> bool {
        matches!(self.check.baseline, BaselineUse::Write(_))
    }

    /// Reads that baseline, unless it has been read.
    pub fn load(&self, config: &Config) -> Result<()> {
        let Some(path) = Self::path(self.check, config) else { return Ok(()) };
        if let Entry::Vacant(place) = lock(&self.by_path).entry(path.to_owned()) {
            let recorded = if self.is_writing() { to_replace(path)? } else { Baseline::open(path)? };
            place.insert(Versions { recorded, today: Baseline::new(path) });
        }
        Ok(())
    }

    /// The report of a file, without the findings that are known.
    pub fn report(
        &self,
        input: &Input,
        functions: usize,
        found: Vec<Diagnostic>,
        style: Style,
    ) -> Result<FileReport> {
        let levels = self.check.options.levels(&input.config);
        let Some(path) = Self::path(self.check, &input.config) else {
            return Ok(FileReport::new(input.texts(), functions, found, &levels, style));
        };
        self.load(&input.config)?;
        let found = found.into_iter().filter_map(|finding| levels.apply(finding));
        let mut found: Vec<_> = found.filter(|finding| finding.severity > Severity::Hint).collect();
        let known = lock(&self.by_path).get_mut(path).map_or(0, |Versions { recorded, today }| {
            today.record(&input.path, &found);
            let baseline = if self.is_writing() { today } else { recorded };
            baseline.take_known(&input.path, &mut found).len()
        });
        Ok(FileReport::new(input.texts(), functions, found, &Levels::default(), style).with_known(known))
    }

    /// After a check of every file: writes the baseline, or lists the findings that have gone from it.
    pub fn finish(self) -> Result<()> {
        for (path, Versions { recorded, mut today }) in std::mem::take(&mut *lock(&self.by_path)) {
            today.keep_unchecked(&recorded, &self.check.paths);
            let name = path.to_string_lossy();
            let name = Printable(&name);
            if self.is_writing() {
                output::write(&path, today.to_string().as_bytes())?;
                let count = today.entries().map(|entry| entry.count).sum();
                say(&format!("Wrote {name}: {}", counted(count, "known finding")));
                continue;
            }
            let gone: Vec<_> = recorded.gone_from(&today).collect();
            if !gone.is_empty() {
                let count = gone.iter().fold(0, |sum: usize, entry| sum.saturating_add(entry.count));
                let lines: String = gone.iter().map(|entry| format!("\n  {entry}")).collect();
                say(&format!(
                    "note: {} gone; `--write-baseline {name}` drops:{lines}",
                    counted(count, "known finding")
                ));
            }
        }
        Ok(())
    }
}

/// What is at `path` now. It is easy to forget the flag's value, and so to name a file of MIR.
fn to_replace(path: &Path) -> Result<Baseline> {
    ensure!(!output::is_stdout(path), "a baseline's paths count from its folder, so it must be a file");
    if !path.is_file() {
        return Ok(Baseline::new(path));
    }
    Baseline::open(path).or_else(|_| {
        ensure!(Baseline::is_ours(path), "{} is not a baseline, and would be lost", path.display());
        Ok(Baseline::new(path))
    })
}
