//! The files that the paths of a check stand for.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rustc_hash::FxHashSet;

use super::counterparts::{self, Orphan};
use crate::cli::command::Check;
use crate::cli::report::Obstacle;
use crate::compiler;
use crate::diagnostic::wording::counted;
use crate::engine::{Config, Configs, discover};

pub struct Candidate {
    pub path: PathBuf,
    /// A file named on the command line is MIR whatever it holds.
    pub is_named: bool,
    pub config: Arc<Config>,
}

pub struct Search {
    /// A folder that cannot be read is an error among them.
    pub candidates: Vec<Result<Candidate>>,
    pub orphans: Vec<Orphan>,
    /// Why, for each source that is counted as not checked.
    pub passed_over: Vec<Obstacle>,
    /// What the configuration does not select.
    left_out: Vec<PathBuf>,
}

impl Search {
    /// Fails if a configuration is faulty. A file that several paths lead to is taken under the first.
    pub fn new(check: &Check) -> Result<Self> {
        let (mut configs, mut seen) = (Configs::default(), FxHashSet::default());
        let mut search = Self {
            candidates: Vec::new(),
            orphans: Vec::new(),
            passed_over: Vec::new(),
            left_out: Vec::new(),
        };
        for path in &check.paths {
            let is_named = !path.is_dir();
            let files = if is_named { vec![Ok(path.clone())] } else { discover::candidates(path).collect() };
            for file in files {
                let path = match file {
                    Ok(path) => path,
                    Err(error) => {
                        search.candidates.push(Err(anyhow!("{error}")));
                        continue;
                    }
                };
                if !is_named && counterparts::is_reference(check, &path) {
                    continue;
                }
                let config = configs.for_file(check.options.stands_for(&path))?;
                if !is_named && !config.selects(&path) {
                    if check.against.is_none() && config.overlooks(&path) {
                        search.passed_over.push(Obstacle::NotIncluded);
                    }
                    search.left_out.push(path);
                } else if path.canonicalize().ok().is_none_or(|file| seen.insert(file)) {
                    search.candidates.push(Ok(Candidate { path, is_named, config }));
                }
            }
        }
        // One source is enough to say that there is no compiler.
        let is_source = |it: &Result<Candidate>| it.as_ref().is_ok_and(|it| compiler::is_source(&it.path));
        if let Some(first) = search.candidates.iter().position(is_source)
            && check.options.compiler.file().is_none()
        {
            let others = search.candidates.extract_if(first + 1.., |it| is_source(it));
            search.passed_over.extend(others.map(|_| Obstacle::Trouble));
        }
        for orphan in counterparts::orphans(check) {
            match orphan {
                Ok(orphan) => search.orphans.push(orphan),
                Err(error) => search.candidates.push(Err(anyhow!("{error}"))),
            }
        }
        Ok(search)
    }

    /// The error of a search in which nothing was MIR.
    pub fn found_nothing(&self, check: &Check) -> anyhow::Error {
        let reason = match self.left_out.iter().filter(|path| !compiler::is_source(path)).count() {
            0 if !self.left_out.is_empty() => {
                format!(
                    "a source is compiled only if you name it, or if `include` in {} does",
                    Config::FILE_NAME
                )
            }
            0 => {
                "one is named `*.mir.json`, is a `.json` whose `functions` have `blocks`, or is a `.mir` dump"
                    .to_owned()
            }
            others => {
                format!("the patterns in {} leave out {}", Config::FILE_NAME, counted(others, "JSON file"))
            }
        };
        let paths = Vec::from_iter(check.paths.iter().map(|path| path.display().to_string()));
        anyhow!("found no MIR file in {}: {reason}", paths.join(", "))
    }
}
