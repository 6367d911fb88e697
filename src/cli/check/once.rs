//! `--check` without `--watch`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::baseline::Baselines;
use super::candidates::{Candidate, Search};
use super::collector::{Collector, Outcome};
use super::examine::Examiner;
use super::fix;
use super::reference::Reference;
use crate::cli::command::Check;
use crate::cli::input::Input;
use crate::cli::report::{Obstacle, Reporter};
use crate::cli::terminal::{Status, say};
use crate::engine::CheckedModule;
use crate::engine::discover::Claim;
use crate::interrupt;
use crate::prove::Cache;
use crate::sync::lock;

pub fn run(check: &Check) -> Result<Status> {
    let search = Search::new(check)?;
    let baselines = Baselines::new(check);
    search.candidates.iter().flatten().try_for_each(|candidate| baselines.load(&candidate.config))?;
    let mut reporter = if fix::takes_stdout(check) { Reporter::on_stderr } else { Reporter::on_stdout }(
        check.options.format,
    );
    search.passed_over.iter().for_each(|&obstacle| reporter.leave_out(obstacle, 1));
    let examiner = Examiner {
        check,
        baselines: &baselines,
        proofs: &Cache::default(),
        routes: Default::default(),
        style: reporter.style(),
    };
    let total = search.candidates.len() + search.orphans.len();
    let collector = Arc::new(Mutex::new(Some(Collector::new(reporter, total))));
    let interrupted = Arc::clone(&collector);
    interrupt::leave_last_words(move || drop(lock(&interrupted).take().map(Collector::cut_short)));

    let put = |position, outcome| {
        lock(&collector).as_mut().map_or(Ok(()), |collector| collector.put(position, outcome))
    };
    let is_alone = total == 1;
    let examine = |(position, candidate): (usize, &Result<Candidate>)| {
        let outcome = candidate
            .as_ref()
            .map_err(|error| anyhow!("{error}"))
            .and_then(|it| check_file_or_survive(&examiner, it, is_alone));
        put(position, outcome)
    };
    match &search.candidates[..] {
        [only] => examine((0, only))?,
        all => all.iter().enumerate().par_bridge().try_for_each(examine)?,
    }
    for (orphan, position) in search.orphans.iter().zip(search.candidates.len()..) {
        put(position, examiner.report_orphan(orphan).map(|report| Some((report?, fix::Outcome::default()))))?;
    }
    let unreported = lock(&collector).take();
    let Some((mut reporter, has_pending_repairs)) = unreported.map(Collector::finish) else {
        return Ok(Status::Trouble);
    };

    if !reporter.has_failed()
        && let Some(error) = in_vain(check, &search, &reporter)
    {
        reporter.fail(&error);
    }
    // The findings of a file that could not be read are not known to have gone.
    let mut remarks = String::new();
    if !reporter.has_failed() && check.function.is_none() {
        let files = search.candidates.iter().flatten().map(|candidate| &*candidate.path);
        baselines.finish(files, &mut remarks).unwrap_or_else(|error| reporter.fail(&error));
    }
    let has_failed = reporter.has_failed();
    let has_errors = reporter.finish()?;
    say(&remarks);
    Ok(if has_failed { Status::Trouble } else { Status::failing_if(has_errors || has_pending_repairs) })
}

/// A job must not pass by checking nothing.
fn in_vain(check: &Check, search: &Search, reporter: &Reporter) -> Option<anyhow::Error> {
    let summary = reporter.summary();
    if summary.files == 0 {
        Some(search.found_nothing(check))
    } else if summary.unchecked.files.contains_key(&Obstacle::Trouble) {
        Some(anyhow!("cannot find Hakorune's compiler, `{}`", check.options.compiler.program.display()))
    } else if let Some(against) = &check.against
        && summary.unchecked.files.get(&Obstacle::NoReference) == Some(&summary.files)
    {
        Some(anyhow!(
            "nothing was proved: no file in {} has the path and stem of one that was checked",
            against.path().display()
        ))
    } else if let (Some(against), 1.., 0) = (&check.against, summary.functions, summary.errors)
        && !reporter.has_verdicts()
    {
        Some(anyhow!(
            "nothing was proved: {} has none of the functions that were checked",
            against.path().display()
        ))
    } else if let (Some(wanted), 0, 0) = (&check.function, summary.functions, summary.errors) {
        Some(anyhow!("no file has a function `{wanted}`; give its whole name, or a glob"))
    } else {
        None
    }
}

/// A fault of ours on one file must not cost the report of all others.
fn check_file_or_survive(examiner: &Examiner<'_>, candidate: &Candidate, is_alone: bool) -> Outcome {
    catch_unwind(AssertUnwindSafe(|| check_file(examiner, candidate, is_alone))).unwrap_or_else(|_| {
        Err(anyhow!(
            "cannot check {}: this is a bug in nyllvm-lsp, please report it",
            candidate.path.display()
        ))
    })
}

fn check_file(examiner: &Examiner<'_>, candidate: &Candidate, is_alone: bool) -> Outcome {
    let check = examiner.check;
    fix::ensure_possible(check, &candidate.path)?;
    let mut input = Input::with_config(&check.options, &candidate.path, Arc::clone(&candidate.config))?;
    let claim = if candidate.is_named { Claim::Named } else { Claim::of(&candidate.path) };
    let read = if claim == Claim::Named { Some(input.read()) } else { claim.read_source(&input.source) };
    let Some(read) = read else { return Ok(None) };
    let (module, mut fixed) = if check.repair.is_some() {
        fix::run(check, &candidate.path, &mut input, read)?
    } else {
        (CheckedModule::new(read, check.options.mode(&input.config)), fix::Outcome::default())
    };
    fixed.log.insert_str(0, &input.remark(&check.options));
    let reference = Reference::of(check, &candidate.path, &input)?;
    let report = examiner.report(&candidate.path, &input, &module, reference.as_ref())?;
    // Freeing a large module takes a while, and the process is about to end.
    if is_alone {
        std::mem::forget(module);
    }
    Ok(Some((report, fixed)))
}
