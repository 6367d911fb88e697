//! `--check --watch`: reports again whenever a file changes, recompiling only what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use rayon::prelude::*;

use super::baseline::Baselines;
use super::examine::Examiner;
use crate::cli::command::{Check, is_stdin};
use crate::cli::input::Input;
use crate::cli::report::{FileReport, Obstacle, Reporter};
use crate::cli::terminal::{Status, print, say};
use crate::diagnostic::wording::counted;
use crate::engine::watch::{Changed, Watcher};
use crate::engine::{Config, Configs, DiskFile};

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

struct Watch<'a> {
    check: &'a Check,
    watcher: Watcher,
    /// Each argument's absolute path, and how it was written.
    arguments: BTreeMap<PathBuf, &'a Path>,
    named: BTreeSet<PathBuf>,
    /// The absolute paths of the baselines that have been needed.
    baselines: BTreeSet<PathBuf>,
    files: BTreeMap<PathBuf, File>,
}

#[derive(Default)]
struct File {
    disk: DiskFile,
    /// `None` for a file that is not MIR, is left out, or has gone.
    outcome: Option<Result<FileReport>>,
    recompiled: usize,
}

/// Returns only with an error.
pub fn run(check: &Check) -> Result<Status> {
    let (arguments, named, baselines, files) = Default::default();
    let mut watch = Watch { check, watcher: Watcher::new(), arguments, named, baselines, files };
    let first = watch.start()?;
    let recompiled = watch.recheck(first).unwrap_or(0);
    watch.report(recompiled)?;
    loop {
        let mut changed = watch.watcher.wait();
        if changed.iter().any(|path| Config::is_config_file(path) || watch.baselines.contains(path)) {
            changed.extend(watch.watcher.files().chain(&watch.named).cloned());
        }
        if let Some(recompiled) = watch.recheck(changed) {
            watch.report(recompiled)?;
        }
    }
}

impl Watch<'_> {
    /// Starts watching, and gives every file.
    fn start(&mut self) -> Result<Changed> {
        for path in &self.check.paths {
            if is_stdin(path) {
                bail!("--watch needs files or folders; it cannot watch standard input");
            }
            let cannot_read = || format!("cannot read {}", path.display());
            let mut absolute = path.canonicalize().with_context(cannot_read)?;
            if let (false, Some(name)) = (absolute.is_dir(), path.file_name()) {
                // A link is followed anew each time, since it may be pointed elsewhere.
                absolute = Path::new(".").join(path).with_file_name("").canonicalize()?.join(name);
                self.named.insert(absolute.clone());
            }
            self.arguments.insert(absolute, path);
        }
        self.watcher.set_followed(self.named.clone());
        let folders = self.arguments.keys().filter(|path| !self.named.contains(*path));
        Ok(&self.watcher.set_roots(folders.cloned().collect()) | &self.named)
    }

    /// Says how many functions were recompiled, unless none of the files is or was MIR.
    fn recheck(&mut self, changed: Changed) -> Option<usize> {
        let mut configs = Configs::default();
        let mut was_any_mir = false;
        let mut batch = Vec::new();
        for path in changed.into_iter().filter(|path| !Config::is_config_file(path)) {
            let file = self.files.remove(&path);
            was_any_mir |= file.is_some();
            if self.named.contains(&path) || self.watcher.has_file(&path) {
                batch.push((configs.for_file(&path), path, file.unwrap_or_default()));
            }
        }
        let configs = batch.iter().filter_map(|(config, ..)| config.as_ref().ok());
        let needed =
            configs.filter_map(|config| std::path::absolute(Baselines::path(self.check, config)?).ok());
        let known = self.baselines.len();
        self.baselines.extend(needed);
        if self.baselines.len() > known {
            self.watcher.set_followed(&self.named | &self.baselines);
        }
        let baselines = &Baselines::new(self.check);
        let style = Reporter::on_stdout(self.check.options.format).style();
        let checker = Checker {
            check: self.check,
            arguments: &self.arguments,
            named: &self.named,
            examiner: Examiner { check: self.check, baselines, style },
        };
        let checked = batch.into_par_iter().with_max_len(1).filter_map(|(config, path, mut file)| {
            file.recompiled = 0;
            file.outcome =
                Some(config.and_then(|config| checker.check(&path, config, &mut file)).transpose()?);
            Some((path, file))
        });
        let checked: Vec<_> = checked.collect();
        let recompiled = checked.iter().map(|(_, file)| file.recompiled).sum();
        let is_news = was_any_mir || !checked.is_empty();
        self.files.extend(checked);
        is_news.then_some(recompiled)
    }

    /// Prints the state of all files, so that the last report is always the whole truth.
    fn report(&mut self, recompiled: usize) -> Result<()> {
        if io::stdout().is_terminal() {
            print(CLEAR_SCREEN)?;
        }
        let mut reporter = Reporter::on_stdout(self.check.options.format);
        for outcome in self.files.values().filter_map(|file| file.outcome.as_ref()) {
            match outcome {
                Ok(report) => reporter.add(report.clone())?,
                Err(error) => {
                    reporter.fail(error);
                    reporter.leave_out(Obstacle::Trouble, 1);
                }
            }
        }
        reporter.finish()?;
        if let Some(warning) = self.watcher.take_warning() {
            say(&format!("warning: {warning}"));
        }
        say(&format!("Compiled {}. Watching for changes; Ctrl-C stops.", counted(recompiled, "function")));
        Ok(())
    }
}

/// The part of a `Watch` that threads can share.
struct Checker<'a> {
    check: &'a Check,
    arguments: &'a BTreeMap<PathBuf, &'a Path>,
    named: &'a BTreeSet<PathBuf>,
    examiner: Examiner<'a>,
}

impl Checker<'_> {
    fn check(&self, path: &Path, config: Arc<Config>, file: &mut File) -> Result<Option<FileReport>> {
        let is_named = self.named.contains(path);
        if !is_named && !config.selects(path) {
            return Ok(None);
        }
        let input = Input::with_config(&self.check.options, &self.as_written(path), config)?;
        let read = match is_named {
            true => Some(input.read()),
            false => file.disk.read_if_mir(path, &input.source),
        };
        let Some(read) = read else { return Ok(None) };
        let (module, recompiled) = file.disk.check(read, self.check.options.mode(&input.config));
        file.recompiled = recompiled.len();
        self.examiner.report(&input, &module).map(Some)
    }

    /// The path as a plain `--check` with the same arguments would show it.
    fn as_written(&self, path: &Path) -> PathBuf {
        let under =
            |argument: &Path| Some((*self.arguments.get(argument)?, path.strip_prefix(argument).ok()?));
        match path.ancestors().find_map(under) {
            Some((written, rest)) => written.iter().chain(rest).collect(),
            None => path.to_owned(),
        }
    }
}
