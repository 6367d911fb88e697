//! `--baseline` and `--write-baseline`: the baselines of one check, and today's findings beside them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, ensure};

use crate::cli::command::{BaselineUse, Check};
use crate::cli::report::Findings;
use crate::cli::terminal::say;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::counted;
use crate::engine::Config;
use crate::engine::baseline::{Baseline, Extent, Files, Tally};
use crate::mir::Printable;
use crate::output::{self, Guard};
use crate::sync::lock;

pub struct Baselines<'a> {
    check: &'a Check,
    /// Each `nyllvm.toml` may name its own.
    by_path: Mutex<BTreeMap<PathBuf, (Baseline, Tally)>>,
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

    /// Reads that baseline, unless it has been read.
    pub fn load(&self, config: &Config) -> Result<()> {
        let Some(path) = Self::path(self.check, config) else { return Ok(()) };
        if let Entry::Vacant(place) = lock(&self.by_path).entry(path.to_owned()) {
            place.insert((
                if self.is_writing() { to_replace(path)? } else { Baseline::open(path)? },
                Tally::new(path),
            ));
        }
        Ok(())
    }

    /// Notes a file's findings, and sets those apart that are known, or are about to be.
    pub fn take_known(
        &self,
        config: &Config,
        files: Files<'_>,
        extent: Extent,
        findings: &mut Findings,
        mut hidden: Vec<Diagnostic>,
    ) -> Result<()> {
        let Some(path) = Self::path(self.check, config) else { return Ok(()) };
        self.load(config)?;
        hidden.extend_from_slice(&findings.hints);
        findings.known = lock(&self.by_path).get_mut(path).map(|(recorded, today)| {
            today.record(files, extent, &findings.shown, &hidden);
            if self.is_writing() {
                std::mem::take(&mut findings.shown)
            } else {
                recorded.take_known(files, &mut findings.shown)
            }
        });
        Ok(())
    }

    /// After a check of all its `inputs`: writes the baseline, or lists the findings that have gone from it.
    pub fn finish<'p>(&self, inputs: impl Iterator<Item = &'p Path>, remarks: &mut String) -> Result<()> {
        let guard = Guard::default().sparing(inputs);
        for (path, (recorded, today)) in &*lock(&self.by_path) {
            let name = path.to_string_lossy();
            let name = Printable(&name);
            if self.is_writing() {
                let baseline = today.baseline(recorded);
                guard.write(path, baseline.to_string().as_bytes())?;
                writeln!(remarks, "Wrote {name}: {}", counted(baseline.total(), "known finding"))?;
                continue;
            }
            let gone = today.gone_from(recorded);
            if gone.total() > 0 {
                let count = counted(gone.total(), "known finding");
                writeln!(remarks, "note: {count} gone; `--write-baseline {name}` drops:")?;
                gone.lines().try_for_each(|line| writeln!(remarks, "  {line}"))?;
            }
            if let loose @ 1.. = today.known_loosely_by(recorded) {
                let count = counted(loose, "finding");
                writeln!(
                    remarks,
                    "note: {name} knows {count} by code alone, so a new one could take an old one's place; `--write-baseline {name}` adds the subjects"
                )?;
            }
        }
        Ok(())
    }

    fn is_writing(&self) -> bool {
        matches!(self.check.baseline, BaselineUse::Write(_))
    }
}

/// What is at `path` now. It is easy to forget the flag's value, and so to name a file of MIR.
fn to_replace(path: &Path) -> Result<Baseline> {
    ensure!(!output::is_stdout(path), "a baseline's paths count from its folder, so it must be a file");
    let file = output::once_made(path);
    if !file.is_file() {
        return Ok(Baseline::new(path));
    }
    let (baseline, unreadable) = Baseline::salvage(&file)?;
    unreadable.iter().for_each(|error| say(&format!("warning: {error}; the line is left out")));
    Ok(baseline)
}
