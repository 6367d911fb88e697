//! `--check`: files, folders and standard input.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::baseline::Baselines;
use super::command::Check;
use super::fix;
use super::input::Input;
use super::progress::Progress;
use super::report::{FileReport, Reporter, Style};
use super::terminal::{Status, complain, print, say};
use crate::compiler;
use crate::diagnostic::wording::counted;
use crate::engine::discover::{self, Claim};
use crate::engine::{CheckedModule, Config, Configs};

/// Files are checked in parallel and reported in order, this many at a time.
const BATCH: usize = 32;

struct Candidate {
    path: PathBuf,
    /// A file named on the command line is MIR whatever it holds.
    is_named: bool,
    config: Arc<Config>,
}

impl Candidate {
    fn is_selected(&self) -> bool {
        self.is_named || self.config.selects(&self.path)
    }
}

pub fn run(check: &Check) -> Result<Status> {
    let mut candidates = candidates(check)?;
    let left_out =
        candidates.extract_if(.., |candidate| candidate.as_ref().is_ok_and(|it| !it.is_selected()));
    let (sources, others): (Vec<_>, Vec<_>) =
        left_out.flatten().partition(|it| compiler::is_source(&it.path));
    drop_repeats(&mut candidates);
    let baselines = Baselines::new(check);
    candidates.iter().flatten().try_for_each(|candidate| baselines.load(&candidate.config))?;
    let mut reporter = match fix::takes_stdout(check) {
        true => Reporter::on_stderr(check.options.format),
        false => Reporter::on_stdout(check.options.format),
    };
    let mut status = Status::Clean;
    let progress = Progress::of_files(candidates.len());
    for batch in candidates.chunks(BATCH) {
        let style = reporter.style();
        let examine = |candidate: &Result<Candidate>| match candidate {
            Ok(candidate) => check_file(check, candidate, &baselines, style),
            Err(error) => Err(anyhow!("{error}")),
        };
        for outcome in
            batch.par_iter().with_max_len(1).map(examine).inspect(|_| progress.advance()).collect::<Vec<_>>()
        {
            match outcome {
                Ok(Some((report, fixed))) => {
                    if fixed.is_pending {
                        status = status.max(Status::ErrorsFound);
                    }
                    progress.suspend(|| {
                        say(&fixed.log);
                        print(&fixed.output).and_then(|()| reporter.add(report))
                    })?;
                }
                Ok(None) => {}
                Err(error) => {
                    progress.suspend(|| complain(&error));
                    status = Status::Trouble;
                }
            }
        }
    }
    drop(progress);
    let summary = reporter.finish()?;
    if summary.files == 0 && status == Status::Clean {
        let paths: Vec<_> = check.paths.iter().map(|path| path.display().to_string()).collect();
        let reason = match others.len() {
            0 if !sources.is_empty() => format!(
                "a source is compiled only if you name it, or if `include` in {} does",
                Config::FILE_NAME
            ),
            0 => {
                "one is named `*.mir.json`, is a `.json` whose `functions` have `blocks`, or is a `.mir` dump"
                    .to_owned()
            }
            left_out => {
                format!("the patterns in {} leave out {}", Config::FILE_NAME, counted(left_out, "JSON file"))
            }
        };
        bail!("found no MIR file in {}: {reason}", paths.join(", "));
    }
    // The findings of a file that could not be read are not known to have gone.
    if status != Status::Trouble {
        baselines.finish()?;
    }
    Ok(if summary.errors > 0 { status.max(Status::ErrorsFound) } else { status })
}

/// A folder that cannot be read is an error among the candidates. A faulty configuration ends the run.
fn candidates(check: &Check) -> Result<Vec<Result<Candidate>>> {
    let mut configs = Configs::default();
    let mut found = Vec::new();
    for path in &check.paths {
        let is_named = !path.is_dir();
        let files = if is_named { vec![Ok(path.clone())] } else { discover::candidates(path).collect() };
        for file in files {
            found.push(match file {
                Ok(path) => Ok(Candidate {
                    config: configs.for_file(check.options.stands_for(&path))?,
                    path,
                    is_named,
                }),
                Err(error) => Err(error.into()),
            });
        }
    }
    Ok(found)
}

/// A file that several paths lead to is checked under the first.
fn drop_repeats(candidates: &mut Vec<Result<Candidate>>) {
    let mut seen = FxHashSet::default();
    candidates.retain(|candidate| {
        let file = candidate.as_ref().ok().and_then(|it| it.path.canonicalize().ok());
        file.is_none_or(|file| seen.insert(file))
    });
}

/// Gives nothing for JSON that is not MIR.
fn check_file(
    check: &Check,
    candidate: &Candidate,
    baselines: &Baselines<'_>,
    style: Style,
) -> Result<Option<(FileReport, fix::Outcome)>> {
    fix::ensure_possible(check, &candidate.path)?;
    let mut input = Input::with_config(&check.options, &candidate.path, Arc::clone(&candidate.config))?;
    let claim = if candidate.is_named { Claim::Named } else { Claim::of(&candidate.path) };
    let Some(read) = claim.read_source(&input.source) else { return Ok(None) };
    let (module, fixed) = match check.repair.is_some() {
        true => fix::run(check, &candidate.path, &mut input, read)?,
        false => (CheckedModule::new(read, check.options.mode(&input.config)), fix::Outcome::default()),
    };
    let report = baselines.report(&input, module.functions.len(), module.compiled_diagnostics(), style)?;
    // Freeing a large module takes a while, and after the last file nothing need wait for it.
    rayon::spawn(move || drop((module, input)));
    Ok(Some((report, fixed)))
}
