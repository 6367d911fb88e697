//! `--check` without `--watch`.

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::baseline::Baselines;
use super::candidates::{Candidate, Search};
use super::collector::{Collector, Outcome};
use super::examine::Examiner;
use super::fix;
use crate::cli::command::Check;
use crate::cli::input::Input;
use crate::cli::report::Reporter;
use crate::cli::terminal::{Status, say};
use crate::engine::CheckedModule;
use crate::engine::discover::Claim;
use crate::interrupt;
use crate::sync::lock;

pub fn run(check: &Check) -> Result<Status> {
    let search = Search::new(check)?;
    let baselines = Baselines::new(check);
    search.candidates.iter().flatten().try_for_each(|candidate| baselines.load(&candidate.config))?;
    let reporter = if fix::takes_stdout(check) { Reporter::on_stderr } else { Reporter::on_stdout }(
        check.options.format,
    );
    let examiner = Examiner { check, baselines: &baselines, style: reporter.style() };
    let collector = Arc::new(Mutex::new(Some(Collector::new(reporter, search.candidates.len()))));
    let interrupted = Arc::clone(&collector);
    interrupt::leave_last_words(move || drop(lock(&interrupted).take().map(Collector::cut_short)));

    let examine = |(position, candidate): (usize, &Result<Candidate>)| {
        let outcome =
            candidate.as_ref().map_err(|error| anyhow!("{error}")).and_then(|it| check_file(&examiner, it));
        lock(&collector).as_mut().map_or(Ok(()), |collector| collector.put(position, outcome))
    };
    match &search.candidates[..] {
        [only] => examine((0, only))?,
        all => all.iter().enumerate().par_bridge().try_for_each(examine)?,
    }
    let unreported = lock(&collector).take();
    let Some((mut reporter, has_pending_repairs)) = unreported.map(Collector::finish) else {
        return Ok(Status::Trouble);
    };

    if reporter.files() == 0 && !reporter.has_failed() {
        reporter.fail(&search.found_nothing(check));
    }
    // The findings of a file that could not be read are not known to have gone.
    let mut remarks = String::new();
    if !reporter.has_failed() {
        let files = search.candidates.iter().flatten().map(|candidate| &*candidate.path);
        baselines.finish(files, &mut remarks).unwrap_or_else(|error| reporter.fail(&error));
    }
    let has_failed = reporter.has_failed();
    let has_errors = reporter.finish()?;
    say(&remarks);
    Ok(if has_failed { Status::Trouble } else { Status::failing_if(has_errors || has_pending_repairs) })
}

fn check_file(examiner: &Examiner<'_>, candidate: &Candidate) -> Outcome {
    let check = examiner.check;
    fix::ensure_possible(check, &candidate.path)?;
    let mut input = Input::with_config(&check.options, &candidate.path, Arc::clone(&candidate.config))?;
    let claim = if candidate.is_named { Claim::Named } else { Claim::of(&candidate.path) };
    let read = if claim == Claim::Named { Some(input.read()) } else { claim.read_source(&input.source) };
    let Some(read) = read else { return Ok(None) };
    let (module, fixed) = if check.repair.is_some() {
        fix::run(check, &candidate.path, &mut input, read)?
    } else {
        (CheckedModule::new(read, check.options.mode(&input.config)), fix::Outcome::default())
    };
    let report = examiner.report(&input, &module)?;
    // Freeing a large module takes a while, and after the last file nothing need wait for it.
    rayon::spawn(move || drop((module, input)));
    Ok(Some((report, fixed)))
}
