//! `--check --watch`: reports again whenever a file changes, and checks again only what depends on it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use rayon::prelude::*;

use super::baseline::Baselines;
use super::counterparts::{self, counterpart};
use super::examine::Examiner;
use super::watched::Watched;
use crate::cli::command::{Against, Check, is_stdin};
use crate::cli::progress::Progress;
use crate::cli::report::{Obstacle, Reporter};
use crate::cli::terminal::{Status, print, say};
use crate::diagnostic::wording::counted;
use crate::engine::watch::{Changed, Watcher};
use crate::engine::{Config, Configs};
use crate::prove::Cache;

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

struct Watch<'a> {
    check: &'a Check,
    watcher: Watcher,
    /// Each argument's absolute path, and how it was written.
    arguments: BTreeMap<PathBuf, &'a Path>,
    named: BTreeSet<PathBuf>,
    /// The folder of `--against`.
    references: Option<PathBuf>,
    /// The absolute paths of the baselines that have been needed.
    baselines: BTreeSet<PathBuf>,
    files: BTreeMap<PathBuf, Watched>,
    proofs: Cache,
}

/// Returns only with an error.
pub fn run(check: &Check) -> Result<Status> {
    let (arguments, named, references, baselines, files, proofs) = Default::default();
    let mut watch =
        Watch { check, watcher: Watcher::new(), arguments, named, references, baselines, files, proofs };
    let first = watch.start()?;
    let mut news = watch.settle(first).or(Some(0));
    loop {
        news.map_or(Ok(()), |recompiled| watch.report(recompiled))?;
        let changed = watch.watcher.wait();
        let has_new_references =
            watch.references.iter().any(|folder| changed.iter().any(|it| it.starts_with(folder)));
        let due = watch.due_after(changed);
        news = watch.settle(due).or(has_new_references.then_some(0));
    }
}

impl Watch<'_> {
    /// Starts watching, and gives every file.
    fn start(&mut self) -> Result<Changed> {
        let reference = self.check.against.as_ref().map(Against::path);
        ensure!(
            !self.check.paths.iter().map(PathBuf::as_path).chain(reference).any(is_stdin),
            "--watch needs files or folders; it cannot watch standard input"
        );
        for path in &self.check.paths {
            let cannot_read = || format!("cannot read {}", path.display());
            let mut absolute = path.canonicalize().with_context(cannot_read)?;
            if let (false, Some(name)) = (absolute.is_dir(), path.file_name()) {
                // A link is followed anew each time, since it may be pointed elsewhere.
                absolute = Path::new(".").join(path).with_file_name("").canonicalize()?.join(name);
                self.named.insert(absolute.clone());
            }
            self.arguments.insert(absolute, path);
        }
        if let Some(Against::Folder(folder)) = &self.check.against {
            self.references = Some(folder.canonicalize()?);
        }
        self.watcher.set_followed(self.named.clone());
        let folders =
            self.arguments.keys().filter(|path| !self.named.contains(*path)).chain(&self.references);
        Ok(&self.watcher.set_roots(folders.cloned().collect()) | &self.named)
    }

    fn due_after(&self, mut changed: Changed) -> Changed {
        if changed.iter().any(|path| Config::is_config_file(path) || self.baselines.contains(path)) {
            return self.watcher.files().chain(&self.named).chain(&changed).cloned().collect();
        }
        changed.retain(|path| self.files.get(path).is_none_or(|file| !file.is_compiled()));
        let has_new_counterpart =
            |path, file: &Watched| file.counterpart != counterpart(self.check, &self.as_written(path));
        let due = self
            .files
            .iter()
            .filter(|(path, file)| file.has_failed() || file.is_stale() || has_new_counterpart(path, file));
        changed.into_iter().chain(due.map(|(path, _)| path.clone())).collect()
    }

    /// Checks until nothing is stale: what a file depends on can be watched only once it has been read.
    ///
    /// Says how many functions were recompiled, unless none of the files is or was MIR.
    fn settle(&mut self, mut due: Changed) -> Option<usize> {
        let mut news = None;
        while !due.is_empty() {
            news = self.recheck(due).map(|count| count + news.unwrap_or(0)).or(news);
            let read = self.files.values().flat_map(|file| file.followed(self.check));
            self.watcher
                .set_followed(self.named.iter().chain(&self.baselines).cloned().chain(read).collect());
            due =
                self.files.iter().filter(|(_, file)| file.is_stale()).map(|(path, _)| path.clone()).collect();
        }
        news
    }

    fn recheck(&mut self, due: Changed) -> Option<usize> {
        let (mut configs, mut was_any_mir, mut batch) = (Configs::default(), false, Vec::new());
        for path in due.into_iter().filter(|path| !Config::is_config_file(path)) {
            let (file, written) = (self.files.remove(&path), self.as_written(&path));
            was_any_mir |= file.is_some();
            let is_found = self.watcher.has_file(&path)
                && self.arguments.keys().any(|argument| path.starts_with(argument))
                && !counterparts::is_reference(self.check, &written);
            if self.named.contains(&path) || is_found {
                batch.push((configs.for_file(&path), path, written, file.unwrap_or_default()));
            }
        }
        let configs = batch.iter().filter_map(|(config, ..)| config.as_ref().ok());
        self.baselines.extend(
            configs.filter_map(|config| std::path::absolute(Baselines::path(self.check, config)?).ok()),
        );
        let (baselines, named, progress) =
            (Baselines::new(self.check), &self.named, Progress::of_files(batch.len()));
        let examiner = self.examiner(&baselines);
        let check = |(config, path, written, mut file): (Result<Arc<Config>>, PathBuf, PathBuf, Watched)| {
            let is_mir = file.check(&examiner, &written, named.contains(&path), config);
            progress.advance();
            is_mir.then_some((path, file))
        };
        let checked: Vec<_> = batch.into_iter().par_bridge().filter_map(check).collect();
        let news = (was_any_mir || !checked.is_empty())
            .then(|| checked.iter().map(|(_, file)| file.recompiled).sum());
        self.files.extend(checked);
        news
    }

    /// Prints the state of all files, so that the last report is always the whole truth.
    fn report(&mut self, recompiled: usize) -> Result<()> {
        if io::stdout().is_terminal() {
            print(CLEAR_SCREEN)?;
        }
        let (mut reporter, baselines) =
            (Reporter::on_stdout(self.check.options.format), Baselines::new(self.check));
        let examiner = self.examiner(&baselines);
        let orphans = counterparts::orphans(self.check).into_iter().filter_map(|orphan| {
            orphan.map_err(Into::into).and_then(|orphan| examiner.report_orphan(&orphan)).transpose()
        });
        let orphans = Vec::from_iter(orphans);
        self.files.values().for_each(|file| say(&file.remark));
        for outcome in self.files.values().filter_map(|file| file.outcome.as_ref()).chain(&orphans) {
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

    fn examiner<'e>(&'e self, baselines: &'e Baselines<'e>) -> Examiner<'e> {
        let style = Reporter::on_stdout(self.check.options.format).style();
        Examiner { check: self.check, baselines, proofs: &self.proofs, routes: Default::default(), style }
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
