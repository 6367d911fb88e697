//! `--check`: files, folders and standard input.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use rayon::prelude::*;

use super::args::Args;
use super::input::Input;
use super::report::{FileReport, Reporter, Style};
use super::{Status, complain};
use crate::engine::{CheckedModule, discover};

/// Files are checked in parallel and reported in order, this many at a time.
const BATCH: usize = 32;

struct Candidate {
    path: PathBuf,
    /// A file named on the command line is MIR whatever it holds.
    is_named: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let candidates = candidates(&args.paths);
    let mut reporter = Reporter::on_stdout(args.format);
    let mut status = Status::Clean;
    for batch in candidates.chunks(BATCH) {
        let style = reporter.style();
        let check = |candidate: &Result<Candidate>| match candidate {
            Ok(candidate) => check_file(args, candidate, style),
            Err(error) => Err(anyhow!("{error}")),
        };
        for outcome in batch.par_iter().with_max_len(1).map(check).collect::<Vec<_>>() {
            match outcome {
                Ok(Some(report)) => reporter.add(report)?,
                Ok(None) => {}
                Err(error) => {
                    complain(&error);
                    status = Status::Trouble;
                }
            }
        }
    }
    let summary = reporter.finish()?;
    if summary.files == 0 && status == Status::Clean {
        let paths: Vec<_> = args.paths.iter().map(|path| path.display().to_string()).collect();
        bail!(
            "found no MIR file in {}: one is named `*.mir.json`, or is a `.json` whose `functions` have `blocks`",
            paths.join(", ")
        );
    }
    Ok(if summary.errors > 0 { status.max(Status::ErrorsFound) } else { status })
}

fn candidates(paths: &[PathBuf]) -> Vec<Result<Candidate>> {
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            found.extend(
                discover::json_files(path).map(|path| Ok(Candidate { path: path?, is_named: false })),
            );
        } else {
            found.push(Ok(Candidate { path: path.clone(), is_named: true }));
        }
    }
    found
}

/// Gives nothing for JSON that is not MIR.
fn check_file(args: &Args, candidate: &Candidate, style: Style) -> Result<Option<FileReport>> {
    let input = Input::open(&candidate.path)?;
    let read = match candidate.is_named {
        true => Some(discover::read_source(&input.source)),
        false => discover::read_if_mir(&candidate.path, &input.source),
    };
    Ok(read.map(|read| {
        let module = CheckedModule::new(read, args.mode());
        FileReport::new(&input, module.units.len(), module.compiled_diagnostics(), &args.levels(), style)
    }))
}
